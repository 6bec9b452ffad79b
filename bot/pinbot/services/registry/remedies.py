"""What to do when a registry denies access."""

from __future__ import annotations

from pinbot.services.registry.credentials import (
    Credentials,
    docker_config,
    fault_of_variable,
    find_credentials,
    from_variable,
)

_GHCRS_WORDS = ("read_package", "write_package", "organization package")


def for_denial(host: str, folder: str, login: Credentials, said: str) -> str:
    is_usual = folder == docker_config()
    if not any(login):
        docker = "docker" if is_usual else f"docker --config {folder}"
        help = f"run '{docker} login {host}'; {folder} has no credentials for it"
    elif host == "ghcr.io" or any(word in said for word in _GHCRS_WORDS):
        help = _for_ghcr(login)
    else:
        source = "$DOCKER_AUTH_CONFIG" if is_usual and from_variable(host) else folder
        help = f"check the login for {host} in {source}, and its access to the repository"

    if is_usual and fault_of_variable():
        return f"{help}; $DOCKER_AUTH_CONFIG is ignored, as by Docker: {fault_of_variable()}"
    if not is_usual and any(login) and login == find_credentials(host, docker_config()):
        return f"{help}; both folders give the same login, as they do if they share a keychain"
    return help


def _for_ghcr(login: Credentials) -> str:
    if login.password.startswith("ghs_"):  # a job's own token
        return (
            "in the package's settings on GitHub, under 'Manage Actions access', give this repository the role Write; "
            "the job needs 'packages: write' too"
        )
    return "check that the login's token has the scope write:packages, and that its owner has access to the package"
