"""Who may log in to the embedded platform. The accounts are kept in the home's platform.json."""

import json
import re
import secrets
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from termloom.config.home import Home, write_private
from termloom.errors import UsageError

Role = Literal["viewer", "editor", "admin"]

ADMIN = "admin"  # the account with which the `termloom` command itself logs in
# Every home starts with these. Their passwords are among the home's generated secrets.
_FIRST_ACCOUNTS = {ADMIN: {"role": "admin"}, "viewer": {"role": "viewer"}}
_NAME = re.compile(r"\w[\w.@-]{0,63}")


@dataclass(frozen=True)
class Account:
    name: str
    role: Role
    password: str = field(repr=False)


@dataclass(frozen=True)
class Accounts:
    home: Home

    @property
    def passwords_file(self) -> Path:
        return self.home.folder("airflow") / "passwords.json"

    def roles(self) -> dict[str, str]:
        return {name: stored["role"] for name, stored in sorted(self._stored().items())}

    def find(self, name: str) -> Account | None:
        name = unicodedata.normalize("NFC", name)
        if (stored := self._stored().get(name)) is None:
            return None
        password = stored.get("password") or self.home.secret(f"airflow_{name}_password")
        return Account(name, stored["role"], password)

    def require(self, name: str) -> Account:
        if account := self.find(name):
            return account
        raise UsageError(f"there is no user {name!r}; `termloom user list` shows the users")

    def add(self, name: str, role: Role) -> Account:
        name = unicodedata.normalize("NFC", name)
        if not _NAME.fullmatch(name):
            raise UsageError(
                f"{name!r} cannot be a user's name; use up to 64 letters, digits and . _ - @"
            )
        account = Account(name, role, secrets.token_hex(16))
        with self.home.locked():
            stored = self._stored()
            # Decisions show their author's name, and names that differ only in case look alike.
            if taken := [other for other in stored if other.casefold() == name.casefold()]:
                raise UsageError(
                    f"there is already a user {taken[0]!r}; choose another name, or remove that "
                    "user first to give them a new role or password"
                )
            self._save(stored | {name: {"role": role, "password": account.password}})
        return account

    def remove(self, name: str) -> None:
        if name == ADMIN:
            raise UsageError(f"`termloom refresh` logs in as {ADMIN}, so that user must stay")
        with self.home.locked():
            removed = self.require(name).name
            self._save({other: kept for other, kept in self._stored().items() if other != removed})

    def write_passwords(self) -> None:
        """Writes the file in which the home's owner can look a password up."""
        passwords = {name: self.require(name).password for name in self._stored()}
        write_private(self.passwords_file, json.dumps(passwords, ensure_ascii=False, indent=2))

    def _stored(self) -> dict[str, Any]:
        return dict(self.home.recall("accounts") or _FIRST_ACCOUNTS)

    def _save(self, stored: dict[str, Any]) -> None:
        self.home.remember("accounts", stored)
        self.write_passwords()
