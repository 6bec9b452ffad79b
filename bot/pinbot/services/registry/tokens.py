"""Bearer tokens: reading a registry's challenge, and asking its token server."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from pinbot.services.registry.credentials import Credentials
from pinbot.services.registry.transport import Reply, Transport, with_query

_PART = re.compile(r'([\w-]+)(\s*=\s*(?:"([^"]*)"|([^,\s]*)))?')  # a scheme, or one of its fields


class TokenServer(NamedTuple):
    realm: str
    service: str

    @staticmethod
    @functools.cache
    def named_by(challenge: str) -> TokenServer | None:
        """From WWW-Authenticate, which may offer several schemes, and whose values may hold commas."""
        schemes: dict[str, dict[str, str]] = {}
        fields: dict[str, str] = {}
        for name, is_field, quoted, bare in _PART.findall(challenge):
            if is_field:
                fields[name.lower()] = quoted or bare
            else:
                fields = schemes.setdefault(name.lower(), {})
        bearer = schemes.get("bearer")
        return None if bearer is None else TokenServer(bearer.get("realm", ""), bearer.get("service", ""))

    def ask(self, transport: Transport, credentials: Credentials, scopes: Sequence[str]) -> Reply:
        service = [("service", self.service)] if self.service else []
        if token := credentials.identity_token:
            grant = [("grant_type", "refresh_token"), ("refresh_token", token), ("client_id", "pinbot")]
            form = urlencode([*grant, *service, ("scope", " ".join(scopes))]).encode()
            headers = {"Content-Type": "application/x-www-form-urlencoded"}
            return transport.send("POST", self.realm, headers, form, is_secret=True)
        url = with_query(self.realm, [*service, *(("scope", scope) for scope in scopes)])
        return transport.send("GET", url, {"Authorization": credentials.basic} if credentials.basic else {})
