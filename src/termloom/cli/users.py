"""`termloom user add`, `user list` and `user remove`."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from termloom.cli.options import Command
from termloom.cli.platform import find_endpoints
from termloom.cli.running import say

if TYPE_CHECKING:
    from termloom.services.airflow import Airflow

UserName = Annotated[str, Argument(metavar="NAME", help="The name that decisions will carry.")]


def add_user(
    name: UserName,
    role: Annotated[
        Literal["viewer", "editor", "admin"],
        Option(help="A viewer reads, an editor also reviews and refreshes, an admin may do all."),
    ],
) -> None:
    """Add a user, and print their password."""
    airflow = _airflow()
    account = airflow.accounts.add(name, role)
    say(f"Added {account.name} as {role}. The password, kept in {airflow.accounts.passwords_file}:")
    print(account.password)
    _warn_if_outdated(airflow)


def list_users() -> None:
    """Show each user and their role."""
    roles = _airflow().accounts.roles()
    width = max(map(len, roles))
    for name, role in roles.items():
        print(f"{name:{width}}  {role}")


def remove_user(name: UserName) -> None:
    """Remove a user, who is logged out at once. Their decisions are kept."""
    airflow = _airflow()
    airflow.accounts.remove(name)
    print(f"Removed {name}. Their decisions are kept.")
    _warn_if_outdated(airflow)


USER_COMMANDS: dict[str, Command] = {"add": add_user, "list": list_users, "remove": remove_user}


def _airflow() -> "Airflow":
    return find_endpoints().platform.airflow


def _warn_if_outdated(airflow: "Airflow") -> None:
    """An Airflow that an earlier release started knows only the users that it had then."""
    from termloom.services.platform import is_running

    if is_running(airflow) and airflow.outdated:
        say("Airflow was started by another release or with other settings; run `termloom up`.")
