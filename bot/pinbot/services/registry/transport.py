"""One attempt at a request: follows redirects, and keeps credentials at home."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pinbot.services.registry.errors import RegistryError, Transient
from pinbot.services.registry.messages import Reply, Upload
from pinbot.services.registry.urls import origin
from pinbot.util import limits
from pinbot.util.parallel import once_property

if TYPE_CHECKING:
    from pinbot.services.registry.connections import Connections

_REDIRECTS = (301, 302, 303, 307, 308)


class Transport:
    def send(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes | Upload | None = None,
        limit: int | None = limits.MANIFEST_BYTES,
        *,
        is_secret: bool = False,
    ) -> Reply:
        """With no limit, the body of a good reply is left for the caller to stream.

        A body that `is_secret` follows no redirect to another host.
        """
        home = origin(url)
        for _ in range(limits.REDIRECTS + 1):
            reply = self._connections.exchange(method, url, headers, body)
            reply.is_redirected = origin(url) != home
            if limit or reply.status != 200:
                reply.read(limit or limits.MANIFEST_BYTES)
            if _is_transient(reply.status):
                raise Transient(reply.failure(), reply)
            if reply.status not in _REDIRECTS:
                return reply
            target = reply.location()
            if origin(target) != origin(url):
                if is_secret:
                    return reply
                headers = {name: value for name, value in headers.items() if name != "Authorization"}
            url = target
        raise RegistryError(f"{reply.request} redirects without end", "check the registry and any proxy")

    @once_property
    def _connections(self) -> Connections:
        """Made at the first request, so that a command that stays offline never loads `requests`."""
        from pinbot.services.registry.connections import Connections

        return Connections()


def _is_transient(status: int) -> bool:
    return status in (408, 429) or (status >= 500 and status != 501)
