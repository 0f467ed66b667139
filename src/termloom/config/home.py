"""The folder that holds the embedded platform: its ports, credentials, data and logs."""

import json
import os
import secrets
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from termloom.errors import TermloomError

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT_VERSION = 1
# The only address that any server of ours listens on.
LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def default(cls) -> "Home":
        return cls(Path(os.environ.get("TERMLOOM_HOME") or "~/.termloom").expanduser().resolve())

    @property
    def corpora(self) -> Path:
        return self.path / "corpora"

    def folder(self, name: str) -> Path:
        """A folder of the home, made if need be, that only its owner can enter."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.path / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise TermloomError(
                f"cannot write to {self.path} ({error.strerror}); "
                "set TERMLOOM_HOME to a folder of your own"
            ) from None
        return self.path / name

    def locked(self) -> AbstractContextManager[object]:
        """Make whoever else would start or stop a service wait."""
        return self.lock("lock")

    def refresh_lock(self, corpus: str) -> "BaseFileLock":
        """Held while `termloom review` refreshes the corpus, and while it is being removed."""
        return self.lock(f"refresh-{corpus}.lock")

    def lock(self, name: str) -> "BaseFileLock":
        """A lock between processes. The system releases it if its holder is killed."""
        from filelock import FileLock

        return FileLock(self.folder("run") / name, mode=0o600)

    def recall(self, key: str) -> Any:
        return self._state().get(key)

    def remember(self, key: str, value: Any) -> None:
        state = self._state() | {key: value}
        write_private(self.folder(".") / "platform.json", json.dumps(state, indent=2))

    def secret(self, name: str) -> str:
        """A credential, generated on first use."""
        if self.recall(name) is None:
            self.remember(name, secrets.token_hex(32))
        return str(self.recall(name))

    def _state(self) -> dict[str, Any]:
        path = self.path / "platform.json"
        try:
            state: dict[str, Any] = json.loads(path.read_bytes())
        except FileNotFoundError:
            return {"format_version": FORMAT_VERSION}
        except (OSError, ValueError) as error:
            raise TermloomError(
                f"cannot read {path} ({error}); restore it, or set TERMLOOM_HOME to a new folder"
            ) from None
        if state["format_version"] > FORMAT_VERSION:
            raise TermloomError(f"{path} was written by a newer Termloom; upgrade this one")
        return state


def private(path: str, flags: int) -> int:
    """An `opener` of files that only their owner can read."""
    return os.open(path, flags, 0o600)


def write_private(path: Path, content: str | bytes) -> None:
    """Replace a file atomically, readable only by its owner. A crash never leaves half of it."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with open(draft, "wb", opener=private) as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None
    draft.replace(path)
