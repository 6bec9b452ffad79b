"""Asks about a repository: at its host, as its account, with the right scope, and with retries."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Mapping
from functools import partial

from pinbot.core.oci.manifest import MEDIA_TYPES
from pinbot.core.oci.reference import Reference, Repository
from pinbot.services.registry.errors import RegistryError, retrying
from pinbot.services.registry.host import Denied, Host
from pinbot.services.registry.messages import Reply
from pinbot.services.registry.transport import Transport
from pinbot.util import limits
from pinbot.util.parallel import Once

_ACCEPT = {"Accept": ", ".join(MEDIA_TYPES)}


class Session:
    def __init__(self, config_folder: Callable[[Repository], str], insecure: Collection[str]) -> None:
        self._config_folder = config_folder
        self._insecure = insecure
        self._transport = Transport()
        self._hosts: Once[Host] = Once()
        self._writable: Once[None] = Once()

    def host(self, reference: Reference) -> Host:
        name = reference.repository.host
        folder = self._config_folder(reference.repository)
        connect = partial(Host, self._transport, name, folder, insecure=name in self._insecure)
        return self._hosts.get((name, folder), connect)

    def request(
        self,
        method: str,
        reference: Reference,
        path: str,
        *,
        push: bool = False,
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
        limit: int = limits.MANIFEST_BYTES,
    ) -> Reply:
        """The path starts below the repository."""
        host = self.host(reference)
        url = f"{reference.repository.path}/{path}"
        scopes = [scope(reference, push=push)]
        return retrying(lambda: host.attempt(method, url, scopes, headers, body, limit))

    def look_up(
        self,
        method: str,
        reference: Reference,
        path: str,
        *,
        ours: bool = False,
        limit: int = limits.MANIFEST_BYTES,
    ) -> Reply | None:
        """None if the thing is confirmed missing.

        Docker Hub and others deny a repository that does not exist yet, as they do a forbidden one.
        For one of `ours`, an account that may push there and still sees nothing has found it empty.
        That is enough to build and copy on, but not to write a production tag.
        """
        ask = partial(self.request, method, reference, path, headers=_ACCEPT, limit=limit)
        try:
            reply = ask()
        except Denied:
            if not ours:
                raise
            try:
                reply = ask(push=True)
            except Denied:
                self.require_push(reference)
                return None
        return None if reply.status == 404 else reply.expect(200)

    def require_push(self, repository: Reference) -> None:
        """Open an upload and cancel it. A token proves nothing: servers grant less in silence."""

        def probe() -> None:
            try:
                opened = retrying(partial(self.open_upload, repository))
            except Denied as error:
                raise Denied(f"cannot push to {repository.name}: {error.message}", error.help) from None
            self.cancel_upload(repository, opened)

        self._writable.get(repository.repository, probe)

    def open_upload(self, target: Reference) -> Reply:
        """One attempt."""
        url = f"{target.repository.path}/blobs/uploads/"
        return self.host(target).attempt("POST", url, [scope(target, push=True)]).expect(202)

    def cancel_upload(self, target: Reference, opened: Reply) -> None:
        with contextlib.suppress(RegistryError):  # registries that cannot cancel let it expire
            self.host(target).attempt("DELETE", opened.location(), [scope(target, push=True)])


def scope(reference: Reference, *, push: bool = False) -> str:
    actions = "pull,push" if push else "pull"
    return f"repository:{reference.repository.path}:{actions}"
