"""One registry host as one account sees it: its scheme, its challenge and its tokens."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from urllib.parse import urlencode, urljoin, urlsplit

from pinbot.core import limits
from pinbot.core.parallel import Once
from pinbot.core.reference import DOCKER_HUB
from pinbot.core.text import conceal
from pinbot.services.registry.credentials import Credentials, find_credentials
from pinbot.services.registry.transport import RegistryError, Reply, Transient, Transport, Upload, origin, retrying


class Denied(RegistryError):
    """401 or 403. Some registries say the same of a repository that does not exist yet."""


class Host:
    def __init__(self, transport: Transport, name: str, config_folder: str, *, insecure: bool) -> None:
        self.name = name
        self._transport = transport
        self._config_folder = config_folder
        self._may_use_http = insecure or _is_loopback(name)
        self._challenge = ""
        self._base: Once[str] = Once()
        self._credentials: Once[Credentials] = Once()
        self._tokens: Once[str] = Once()
        self._renewals: Counter[tuple[str, ...]] = Counter()

    @property
    def credentials(self) -> Credentials:
        return self._credentials.get(None, lambda: find_credentials(self.name, self._config_folder))

    def attempt(
        self,
        method: str,
        path: str,
        scopes: Sequence[str],
        headers: Mapping[str, str] | None = None,
        body: bytes | Upload | None = None,
        limit: int | None = limits.MANIFEST_BYTES,
    ) -> Reply:
        """One authorised exchange. A token that the registry no longer takes is renewed."""
        base = self._base.get(None, lambda: retrying(self._greet))
        url, key = urljoin(base, path), tuple(scopes)
        if origin(url) != origin(base):  # such as an upload that goes straight to blob storage
            return self._transport.send(method, url, headers or {}, body, limit)
        for _ in range(3):
            renewal, challenge = self._renewals[key], self._challenge
            token = self._tokens.get((key, challenge, renewal), lambda: retrying(lambda: self._authorize(key)))
            authorized = {**(headers or {}), **({"Authorization": token} if token else {})}
            reply = self._transport.send(method, url, authorized, body, limit)
            if origin(reply.url) != origin(base) and reply.status in (401, 403):
                raise Transient(reply.failure(), reply.status)  # a signed link ran out; ask for another
            if reply.status != 401:
                break
            self._challenge = self._challenge or reply.headers.get("WWW-Authenticate", "")
            self._renewals[key] = max(self._renewals[key], renewal + 1)
            if isinstance(body, Upload):
                raise Transient(reply.failure(), reply.status)
            if challenge and not token.startswith("Bearer"):
                break
        if reply.status in (401, 403):
            raise self._denied(reply)
        return reply

    def _greet(self) -> str:
        """Learn, in one request for all threads, where the API is and how it wants to be asked."""
        api = "registry-1.docker.io" if self.name == DOCKER_HUB else self.name
        reply = None
        if self._may_use_http:
            try:
                reply = self._transport.send("GET", f"http://{api}/v2/", {})
            except Transient as error:
                # A server that wants TLS hangs up or answers 400; one that is down or busy is just that.
                if error.status or "refused" in error.message:
                    raise
        if not reply or reply.status == 400:
            try:
                reply = self._transport.send("GET", f"https://{api}/v2/", {})
            except RegistryError as error:
                is_plain = self._may_use_http and "WRONG_VERSION_NUMBER" in error.message
                raise Transient(f"{api} hung up") if is_plain else error from None
        if reply.status not in (200, 401, 403):
            raise RegistryError(reply.failure(), f"check that {self.name} is a container registry", reply.status)
        self._challenge = reply.headers.get("WWW-Authenticate", "")
        return f"{urlsplit(reply.url).scheme}://{api}/v2/"

    def _authorize(self, scopes: Sequence[str]) -> str:
        if not self._challenge.lower().startswith("bearer"):
            return self.credentials.basic if self._challenge else ""
        fields = {
            name.lower(): quoted or bare
            for name, quoted, bare in re.findall(r'(\w+)=(?:"([^"]*)"|([^,\s]*))', self._challenge)
        }
        realm, service = (fields.get("realm", ""), [("service", fields["service"])] if "service" in fields else [])
        if not realm.startswith("https://") and not (self._may_use_http and realm.startswith("http://")):
            raise RegistryError(
                f"{self.name} wants credentials sent to '{realm}', which is not HTTPS",
                "check the registry's token settings",
            )
        if token := self.credentials.identity_token:
            grant = [("grant_type", "refresh_token"), ("refresh_token", token), ("client_id", "pinbot")]
            form = urlencode([*grant, *service, ("scope", " ".join(scopes))]).encode()
            reply = self._transport.send("POST", realm, {"Content-Type": "application/x-www-form-urlencoded"}, form)
        else:
            query = urlencode([*service, *(("scope", scope) for scope in scopes)])
            headers = {"Authorization": self.credentials.basic} if self.credentials.basic else {}
            reply = self._transport.send("GET", f"{realm}{'&' if '?' in realm else '?'}{query}", headers)
        if reply.status != 200:
            raise self._denied(reply)
        granted = str(reply.json().get("token") or reply.json().get("access_token") or "")
        conceal(granted)
        return f"Bearer {granted}"

    def _denied(self, reply: Reply) -> Denied:
        if any(self.credentials):
            help = f"check the login for {self.name} in {self._config_folder}, and its access to the repository"
        else:
            help = f"run 'docker login {self.name}'; {self._config_folder} has no credentials for it"
        return Denied(reply.failure(), help, reply.status)


def _is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", host))
