"""The embedded Airflow's login.

Airflow's simple auth manager learns its users when it starts, and trusts a token until it expires.
This one looks the account up on every request, so adding or removing a user takes effect at once.
"""

import hashlib
import hmac
from typing import Annotated, Any

from airflow.api_fastapi.auth.managers.simple.datamodels.login import LoginBody, LoginResponse
from airflow.api_fastapi.auth.managers.simple.simple_auth_manager import SimpleAuthManager
from airflow.api_fastapi.auth.managers.simple.user import SimpleAuthManagerUser
from airflow.api_fastapi.auth.managers.simple.utils import parse_login_body
from airflow.configuration import conf
from fastapi import Depends, FastAPI, HTTPException

from termloom.config.home import Home
from termloom.services.accounts import Account, Accounts

# Airflow's USER may run and edit DAGs, but may not see connections or change variables or pools.
AIRFLOW_ROLES = {"viewer": "VIEWER", "editor": "USER", "admin": "ADMIN"}


class AccountsAuthManager(SimpleAuthManager):
    def init(self) -> None:
        """Do nothing. The base class would generate passwords for users in Airflow's settings."""

    def serialize_user(self, user: SimpleAuthManagerUser) -> dict[str, Any]:
        account = _accounts().require(user.username)
        return super().serialize_user(user) | {"account": _fingerprint(account)}

    def deserialize_user(self, token: dict[str, Any]) -> SimpleAuthManagerUser:
        account = _accounts().find(token["sub"])
        if account is None or token.get("account") != _fingerprint(account):
            raise ValueError("the token's account has been removed")  # Airflow then refuses it
        return _user(account)

    def is_authorized_dag(self, *, method: Any, user: SimpleAuthManagerUser, **what: Any) -> bool:
        """Deleting a DAG or its runs erases history, which is for an admin to do."""
        if method == "DELETE" and user.role != AIRFLOW_ROLES["admin"]:
            return False
        return super().is_authorized_dag(method=method, user=user, **what)

    def get_fastapi_app(self) -> FastAPI:
        """Airflow's own login page, behind routes that check a password against the accounts."""
        app = FastAPI(openapi_url=None)

        @app.post("/token", status_code=201)
        def token(body: Annotated[LoginBody, Depends(parse_login_body)]) -> LoginResponse:
            return self._log_in(body, conf.getint("api_auth", "jwt_expiration_time"))

        @app.post("/token/cli", status_code=201)
        def cli_token(body: LoginBody) -> LoginResponse:
            return self._log_in(body, conf.getint("api_auth", "jwt_cli_expiration_time"))

        if login_page := super().get_fastapi_app():
            app.mount("/", login_page)
        return app

    def _log_in(self, body: LoginBody, seconds: int) -> LoginResponse:
        account = _accounts().find(body.username)
        given = body.password.encode(errors="replace")
        if account is None or not hmac.compare_digest(account.password.encode(), given):
            raise HTTPException(401, "Invalid credentials")
        token = self.generate_jwt(_user(account), expiration_time_in_seconds=seconds)
        return LoginResponse(access_token=token)


def _accounts() -> Accounts:
    return Accounts(Home.default())


def _user(account: Account) -> SimpleAuthManagerUser:
    return SimpleAuthManagerUser(username=account.name, role=AIRFLOW_ROLES[account.role])


def _fingerprint(account: Account) -> str:
    """Distinguishes an account from a removed one of the same name.

    The hash is safe to put in a token, because generated passwords are too long to guess.
    """
    return hashlib.sha256(account.password.encode()).hexdigest()
