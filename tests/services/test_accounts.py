import json

import pytest
from typer.testing import CliRunner

from termloom.cli.main import app
from termloom.config.home import Home
from termloom.errors import UsageError
from termloom.services.accounts import Accounts


@pytest.fixture
def accounts(tmp_path, monkeypatch):
    monkeypatch.setenv("TERMLOOM_HOME", str(tmp_path))
    return Accounts(Home(tmp_path))


def user(*arguments):
    return CliRunner().invoke(app, ["user", *arguments], catch_exceptions=False).stdout.split()


def test_users_are_managed_while_the_platform_is_down(accounts):
    [password] = user("add", "réviseur", "--role", "editor")
    user("remove", "viewer")
    assert user("list") == ["admin", "admin", "réviseur", "editor"]
    passwords = json.loads(accounts.passwords_file.read_bytes())
    assert passwords == {"admin": accounts.require("admin").password, "réviseur": password}
    files = [file for file in accounts.home.path.rglob("*") if file.is_file()]
    assert [file for file in files if file.stat().st_mode & 0o077] == []


def test_a_home_of_the_first_release_keeps_its_users(accounts):
    state = {"format_version": 1, "airflow_admin_password": "a", "airflow_viewer_password": "v"}
    (accounts.home.path / "platform.json").write_text(json.dumps(state))
    accounts.add("editor", "editor")
    assert [accounts.require(name).password for name in ("admin", "viewer")] == ["a", "v"]
    accounts.remove("viewer")
    assert accounts.add("viewer", "viewer").password == accounts.require("viewer").password != "v"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "Admin", "--role", "viewer"], "already a user 'admin'"),
        (["add", "a b", "--role", "viewer"], "cannot be a user's name"),
        (["add", "", "--role", "viewer"], "cannot be a user's name"),
        (["remove", "admin"], "must stay"),
        (["remove", "nobody"], "no user 'nobody'"),
    ],
)
def test_a_mistake_changes_nothing(accounts, arguments, cause):
    with pytest.raises(UsageError, match=cause):
        user(*arguments)
    assert accounts.roles() == {"admin": "admin", "viewer": "viewer"}
