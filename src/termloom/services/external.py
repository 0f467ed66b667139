"""A MongoDB or a Spark that runs elsewhere, named in the home's connections.yaml."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import yaml
from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from termloom.config.home import Home
from termloom.errors import TermloomError
from termloom.services.processes import Daemon

FILE = "connections.yaml"
CONNECT = "sc://"
EXPECTED = {
    "mongodb": "a mongodb:// or mongodb+srv:// URI",
    "spark": "an sc:// URI, a spark:// master or yarn",
    "spark_conf": "the folder of spark-defaults.conf",
}


class Connections(BaseModel):
    model_config = ConfigDict(extra="forbid")

    mongodb: Annotated[str, StringConstraints(pattern=r"^mongodb(\+srv)?://")] | None = None
    spark: Annotated[str, StringConstraints(pattern=r"^(sc://|spark://|yarn$)")] | None = None
    spark_conf: Path | None = None

    @classmethod
    def of(cls, home: Home) -> "Connections":
        file = home.path / FILE
        # The parsers' own messages would quote the file, and so its passwords.
        try:
            return cls.model_validate(yaml.safe_load(file.read_bytes()) or {})
        except FileNotFoundError:
            return cls()
        except (yaml.YAMLError, ValidationError):
            wanted = "; ".join(f"`{key}:` and {value}" for key, value in EXPECTED.items())
            raise TermloomError(f"{file} is not valid; its lines may be {wanted}") from None


@dataclass(frozen=True)
class External:
    """A service that runs elsewhere, in place of an embedded one. We never start or stop it."""

    title: str
    uri: str = field(repr=False)

    @property
    def daemons(self) -> list[Daemon]:
        return []

    @property
    def address(self) -> str:
        return without_secrets(self.uri)


def without_secrets(uri: str) -> str:
    """A URI's scheme and hosts."""
    scheme, separator, rest = uri.partition("://")
    hosts = rest.partition(";")[0] if uri.startswith(CONNECT) else rest.rpartition("@")[2]
    if "@" in uri.partition("?")[2]:  # this @ may be in an option or a password, so show nothing
        hosts = "..."
    return scheme + separator + re.split("[/?]", hosts)[0]
