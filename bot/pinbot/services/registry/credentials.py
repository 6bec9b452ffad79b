"""Registry credentials, from Docker's own config and helpers."""

import base64
import contextlib
import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from pinbot.core.oci.reference import DOCKER_HUB
from pinbot.errors import ServiceError
from pinbot.services.programs import run_program
from pinbot.util import limits
from pinbot.util.secrets import conceal

_HUB_SERVER = "https://index.docker.io/v1/"  # the name under which `docker login` files Docker Hub
_NOT_FOUND = "credentials not found in native keychain"
_TOKEN_USER = "<token>"  # a helper's way to say that the secret is an identity token
_MALFORMED = ValueError, KeyError, TypeError, AttributeError, RecursionError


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
    """Return a host's login from $DOCKER_AUTH_CONFIG, or else from a Docker config folder."""
    file = Path(folder, "config.json")
    try:
        found = _from_variable(host, folder)
        if not found:
            config = json.loads(file.read_bytes().strip() or b"{}") if os.path.exists(file) else {}
            found = _from_helper(config, host) or _from_file(config, host)
        for secret in (found.password, found.identity_token, found.basic.removeprefix("Basic ")):
            conceal(secret)
    except (*_MALFORMED, OSError) as error:
        # Only the error's type is shown: its text may quote a credential.
        help = f"check {file} and the credential helper that it names, or run 'docker login {host}'"
        raise ServiceError(f"cannot read the credentials for {host} ({type(error).__name__})", help) from None
    return found


def help_for_denial(host: str, folder: str, login: Credentials) -> str:
    """Return what to do about a registry that denied this login, from this config folder."""
    if not any(login):
        docker = "docker" if folder == docker_config() else f"docker --config {folder}"
        return f"run '{docker} login {host}'; {folder} has no credentials for it"
    if login.password.startswith("ghs_"):  # the token of a job on GitHub
        return (
            "in the package's settings on GitHub, under 'Manage Actions access', give this repository the role Write; "
            "the job needs 'packages: write' too"
        )
    if host == "ghcr.io":
        return "check that the login's token has the scope write:packages, and that its owner has access to the package"
    source = "$DOCKER_AUTH_CONFIG" if _from_variable(host, folder) else folder
    return f"check the login for {host} in {source}, and its access to the repository"


def _from_variable(host: str, folder: str) -> Credentials | None:
    """Return a host's login in $DOCKER_AUTH_CONFIG, which overrides only the usual folder.

    As Docker does, it ignores a value that holds anything but plain `auths`.
    """
    with contextlib.suppress(*_MALFORMED):
        text = os.environ["DOCKER_AUTH_CONFIG"]
        config = json.loads(text, object_hook=lambda fields: {key.lower(): value for key, value in fields.items()})
        is_plain = set(config) == {"auths"} and all(set(entry) == {"auth"} for entry in config["auths"].values())
        if is_plain and folder == docker_config():
            return _decode(config["auths"][_server_of(host)]["auth"])
    return None


def _from_helper(config: dict[str, Any], host: str) -> Credentials | None:
    """Return what the config's credential helper has for a host, if it names one and that has anything."""
    server = _server_of(host)
    helper = (config.get("credHelpers") or {}).get(server, config.get("credsStore"))  # "" stands for the file
    if not helper:
        return None
    program = f"docker-credential-{helper}"
    help = f"Docker's config.json names this helper; see what 'echo {server} | {program} get' says"
    done = run_program([program, "get"], limits.HELPER_SECONDS, help, input=server)
    if done.returncode and _NOT_FOUND in done.stdout:
        return None
    if done.returncode:
        raise ServiceError(f"cannot read the credentials for {server}: {program} exited with {done.returncode}", help)
    answer = json.loads(done.stdout)
    username, secret = answer["Username"] or "", answer["Secret"] or ""
    if username == _TOKEN_USER:
        return Credentials(identity_token=secret)
    return Credentials(username, secret) if username or secret else None


def _from_file(config: dict[str, Any], host: str) -> Credentials:
    entries = config.get("auths", config) or {}  # the oldest files hold nothing but the entries
    servers = [host] if host in entries else [server for server in entries if _host_of(server) == host]
    entry = entries[servers[0]] if servers else {}
    if entry.get("identitytoken"):
        return Credentials(identity_token=entry["identitytoken"])
    return _decode(entry["auth"]) if entry.get("auth") else Credentials()


def _decode(auth: str) -> Credentials:
    username, password = base64.b64decode(auth).decode().split(":", 1)
    return Credentials(username, password)


def _server_of(host: str) -> str:
    """Return the name under which Docker files a host's login."""
    return _HUB_SERVER if host == DOCKER_HUB else host


def _host_of(server: str) -> str:
    """Return the host of an entry in config.json, which may be filed under a whole URL."""
    host = server.removeprefix("https://").removeprefix("http://").partition("/")[0]
    return DOCKER_HUB if host == "index.docker.io" else host
