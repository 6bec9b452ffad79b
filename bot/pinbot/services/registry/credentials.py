"""Registry credentials, from Docker's own config and helpers."""

from __future__ import annotations

import base64
import json
import os
import warnings
from typing import NamedTuple

from pinbot.core.oci.reference import DOCKER_HUB
from pinbot.errors import ServiceError
from pinbot.util.secrets import conceal


class Credentials(NamedTuple):
    username: str = ""
    password: str = ""
    identity_token: str = ""

    @property
    def basic(self) -> str:
        """The value of an Authorization header, or "" without a password."""
        encoded = base64.b64encode(f"{self.username}:{self.password}".encode()).decode()
        return f"Basic {encoded}" if self.password else ""


def docker_config() -> str:
    return os.environ.get("DOCKER_CONFIG") or os.path.expanduser("~/.docker")


def find_credentials(host: str, folder: str) -> Credentials:
    file = os.path.join(folder, "config.json")
    if not os.path.exists(file):
        return Credentials()
    from docker import auth, errors  # slow to import, and open registries never need it

    warnings.filterwarnings("ignore", module="docker.credentials")  # of a missing helper, which is an error below
    try:
        with open(file, "rb") as stream:  # the SDK would take a malformed file for an empty one
            config = json.loads(stream.read().strip() or b"{}")
        entry = auth.load_config(file, config).resolve_authconfig(None if host == DOCKER_HUB else host) or {}
        found = {key.lower(): value or "" for key, value in entry.items()}
        credentials = Credentials(found.get("username", ""), found.get("password", ""), found.get("identitytoken", ""))
        for secret in (credentials.password, credentials.identity_token, credentials.basic.removeprefix("Basic ")):
            conceal(secret)
    except (errors.DockerException, ValueError, KeyError, TypeError, AttributeError, OSError) as error:
        raise ServiceError(
            f"cannot read the credentials for {host} ({type(error).__name__})",
            f"check {file} and the credential helper that it names, or run 'docker login {host}'",
        ) from None
    return credentials
