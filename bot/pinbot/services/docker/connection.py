"""Connects the Docker SDK to the engine that the docker command uses."""

import contextlib
import os
import socket
import subprocess
from collections.abc import Iterator
from typing import Any

import docker
import requests
import urllib3
from docker.constants import MINIMUM_DOCKER_API_VERSION
from docker.context.api import ContextAPI
from docker.errors import APIError, DockerException
from docker.transport.unixconn import UnixHTTPAdapter

from pinbot.errors import ServiceError
from pinbot.services.docker.cli import START_DOCKER, engine_error, starting_docker

FAULTS = DockerException, requests.RequestException, urllib3.exceptions.HTTPError, ConnectionError

_TIMEOUT = 600
_CONNECTIONS = 32


@contextlib.contextmanager
def engine_errors(action: str) -> Iterator[None]:
    """Turn the SDK's errors into a ServiceError, which says that the engine could not do the action."""
    try:
        yield
    except FAULTS as error:
        raise engine_error(action, str(error.explanation if isinstance(error, APIError) else error)) from None


def address() -> str:
    """Return the address in $DOCKER_HOST or the current context. It is empty for a context that the SDK cannot find."""
    found = os.environ.get("DOCKER_HOST") or ContextAPI.kwargs_from_context().get("base_url", "")
    return str(found).removeprefix("http+")


def connect() -> tuple[Any, dict[str, Any]]:
    """Return a client of the engine's API, and what the engine says of its version."""
    where = ""
    try:
        where = address()
        if where and not where.startswith("ssh://"):
            api = docker.from_env(timeout=_TIMEOUT, max_pool_size=_CONNECTIONS).api
        else:
            api = _through_command()
        return api, api.version()
    except FAULTS:
        raise ServiceError(f"no Docker engine answers at {where or 'its context'}", START_DOCKER) from None


def _through_command() -> Any:
    """Return a client whose connections the docker command makes.

    The SDK's own SSH needs paramiko, and it takes a context that it cannot find for the default one.
    """
    adapter = _DialAdapter()

    def client(version: str) -> Any:
        api = docker.APIClient("unix://unused", version=version, timeout=_TIMEOUT)
        api.mount("http+docker://", adapter)
        return api

    return client(client(MINIMUM_DOCKER_API_VERSION).version(api_version=False)["ApiVersion"])


class _DialAdapter(UnixHTTPAdapter):
    def __init__(self) -> None:
        super().__init__("unused")
        self._pool = _DialPool("localhost", maxsize=_CONNECTIONS)

    def get_connection(self, url: object, proxies: object = None) -> Any:
        return self._pool


class _DialConnection(urllib3.connection.HTTPConnection):
    """A connection that the docker command carries to the engine. That ends when the connection closes."""

    def connect(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs, starting_docker():
            subprocess.Popen(["docker", "system", "dial-stdio"], stdin=theirs.fileno(), stdout=theirs.fileno())
        ours.settimeout(_TIMEOUT)
        self.sock = ours


class _DialPool(urllib3.HTTPConnectionPool):
    ConnectionCls = _DialConnection
