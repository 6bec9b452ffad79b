"""One registry host as one account sees it: its scheme, its challenge and its tokens."""

import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any
from urllib.parse import urlencode, urljoin

from pinbot.core.oci.reference import DOCKER_HUB
from pinbot.services.registry.credentials import Credentials, find_credentials, help_for_denial
from pinbot.services.registry.errors import Denied, NoTls, RegistryError, Transient, retrying
from pinbot.services.registry.transport import Reply, TransientReply, Transport, is_loopback, origin, with_query
from pinbot.util.parallel import Once, once_method
from pinbot.util.secrets import conceal

_DENIALS = (401, 403)
_TOKEN_TRIES = 3
_PACE = 1.1  # seconds between anonymous requests, once a host has found them too many; public ECR allows one a second
_CHALLENGE_PART = re.compile(r'([\w-]+)(\s*=\s*(?:"([^"]*)"|([^,\s]*)))?')  # a scheme, or one of its fields


class Host:
    def __init__(self, transport: Transport, name: str, config_folder: str, *, insecure: bool) -> None:
        self.name = name
        self._transport = transport
        self._config_folder = config_folder
        self._may_use_http = insecure or is_loopback(name)
        self._challenge = ""
        self._is_paced = False
        self._turn = threading.Lock()
        # A run can last for hours, and outlive an outage of a helper or a token server.
        self._credentials: Once[Credentials] = Once(keeps_failures=False)
        self._tokens: Once[str] = Once(keeps_failures=False)

    def attempt(
        self, method: str, path: str, scopes: Sequence[str], headers: Mapping[str, str] | None = None, **options: Any
    ) -> Reply:
        """Make one authorised attempt at `Transport.send`. A token or password that has run out is renewed."""
        base = self._api()
        url = urljoin(base, path)
        plain = dict(headers or {})
        if origin(url) != origin(base):  # such as an upload that goes straight to blob storage
            return self._transport.send(method, url, plain, **options)

        def send(authorization: str) -> Reply:
            authorized = plain | {"Authorization": authorization} if authorization else plain
            reply = self._paced(lambda: self._transport.send(method, url, authorized, **options))
            if reply.status in _DENIALS and reply.is_redirected:
                raise TransientReply(reply)  # a signed link ran out; ask for another
            return reply

        if not self._challenge:  # some registries greet anyone, and guard only their repositories
            reply = send("")
            if reply.status not in _DENIALS:
                return reply
            challenge = reply.headers.get("WWW-Authenticate")
            if not challenge:
                raise self._denied(reply, self._login())
            self._challenge = challenge
        login = self._login()
        try:
            return self._send_as(login, scopes, send)
        except Denied:
            self._credentials.forget(None, login)  # a helper's password may not last as long as a build
            if self._login() == login:
                raise
        return self._send_as(self._login(), scopes, send)

    def _paced(self, send: Callable[[], Reply]) -> Reply:
        """Send a request. Anonymous ones go side by side until the host finds them too many, and then in turn."""
        if self._is_paced:
            with self._turn:
                time.sleep(_PACE)
        try:
            return send()
        except TransientReply as error:
            if error.status == 429 and not error.reply.is_redirected and error.pause is None and not any(self._login()):
                self._is_paced = True
            raise

    @once_method
    def _api(self) -> str:
        return retrying(self._greet)

    def _login(self) -> Credentials:
        return self._credentials.get(None, lambda: find_credentials(self.name, self._config_folder))

    def _send_as(self, login: Credentials, scopes: Sequence[str], send: Callable[[str], Reply]) -> Reply:
        """Send a request with a login's password, or with a token for it if the host wants one."""
        if _bearer_fields(self._challenge) is None:
            reply = send(login.basic)
            if reply.status in _DENIALS:
                raise self._denied(reply, login)
            return reply
        for _ in range(_TOKEN_TRIES):
            key = (login, *scopes)
            token = self._tokens.get(key, partial(self._token, login, scopes))
            reply = send(token)
            if reply.status not in _DENIALS:
                return reply
            self._tokens.forget(key, token)
            # Registries have actions of their own, such as ACR's metadata_read for listing tags.
            needed = (_bearer_fields(reply.headers.get("WWW-Authenticate", "")) or {}).get("scope", "").split()
            scopes = list(dict.fromkeys([*scopes, *needed]))
        raise self._denied(reply, login)

    def _token(self, login: Credentials, scopes: Sequence[str]) -> str:
        """Return an Authorization header, from the token server that the host's challenge names."""
        challenge = _bearer_fields(self._challenge) or {}
        realm = challenge.get("realm", "")
        own_scheme, _ = origin(self._api())
        if not realm.startswith(("https://", f"{own_scheme}://")):
            help = "check the registry's token settings"
            raise RegistryError(f"{self.name} wants credentials sent to '{realm}', which is not HTTPS", help)
        reply = retrying(lambda: self._ask_for_token(realm, challenge.get("service", ""), login, scopes))
        if reply.status != 200:
            raise self._denied(reply, login)
        granted = reply.json()
        token = str(granted.get("token") or granted.get("access_token") or "")
        conceal(token)
        if not re.fullmatch(r"[!-~]+", token):  # which a header can hold
            raise RegistryError(f"{reply.request} gave no token", "check the registry's token settings")
        return f"Bearer {token}"

    def _ask_for_token(self, realm: str, service: str, login: Credentials, scopes: Sequence[str]) -> Reply:
        fields = [("service", service)] if service else []
        if login.identity_token:
            fields += [("grant_type", "refresh_token"), ("refresh_token", login.identity_token)]
            fields += [("client_id", "pinbot"), ("scope", " ".join(scopes))]
            headers = {"Content-Type": "application/x-www-form-urlencoded"}
            return self._transport.send("POST", realm, headers, urlencode(fields).encode(), is_secret=True)
        fields += [("scope", scope) for scope in scopes]
        headers = {"Authorization": login.basic} if login.basic else {}
        return self._transport.send("GET", with_query(realm, fields), headers)

    def _greet(self) -> str:
        """Return the API's base URL, and note its challenge. One request serves all threads."""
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
            except NoTls:
                if self._may_use_http:
                    raise Transient(f"{api} hung up") from None
                raise
        reply.expect(200, *_DENIALS, help=f"check that {self.name} is a container registry")
        self._challenge = reply.headers.get("WWW-Authenticate", "")
        scheme = origin(reply.url)[0] if self._may_use_http else "https"
        return f"{scheme}://{api}/v2/"

    def _denied(self, reply: Reply, login: Credentials) -> Denied:
        return Denied(reply.failure(), help_for_denial(self.name, self._config_folder, login), reply.status)


@cache
def _bearer_fields(challenge: str) -> dict[str, str] | None:
    """Return the Bearer scheme's fields in WWW-Authenticate, which may offer several, with commas in their values."""
    schemes: dict[str, dict[str, str]] = {}
    fields: dict[str, str] = {}
    for name, is_field, quoted, bare in _CHALLENGE_PART.findall(challenge):
        if is_field:
            fields[name.lower()] = quoted or bare
        else:
            fields = schemes.setdefault(name.lower(), {})
    return schemes.get("bearer")
