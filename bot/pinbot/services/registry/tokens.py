"""Bearer tokens: reading a registry's challenge, and asking its token server."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from pinbot.services.registry.credentials import Credentials
from pinbot.services.registry.messages import Reply
from pinbot.services.registry.transport import Transport
from pinbot.services.registry.urls import with_query

_PART = re.compile(r'([\w-]+)(\s*=\s*(?:"([^"]*)"|([^,\s]*)))?')  # a scheme, or one of its fields


class TokenServer(NamedTuple):
    realm: str
    service: str

    @staticmethod
    @functools.cache
    def named_by(challenge: str) -> TokenServer | None:
        bearer = _bearer_fields(challenge)
        return None if bearer is None else TokenServer(bearer.get("realm", ""), bearer.get("service", ""))

    def ask(self, transport: Transport, credentials: Credentials, scopes: Sequence[str]) -> Reply:
        service = [("service", self.service)] if self.service else []
        if credentials.identity_token:
            fields = [
                ("grant_type", "refresh_token"),
                ("refresh_token", credentials.identity_token),
                ("client_id", "pinbot"),
                *service,
                ("scope", " ".join(scopes)),
            ]
            headers = {"Content-Type": "application/x-www-form-urlencoded"}
            form = urlencode(fields).encode()
            return transport.send("POST", self.realm, headers, form, is_secret=True)
        query = service + [("scope", scope) for scope in scopes]
        headers = {"Authorization": credentials.basic} if credentials.basic else {}
        return transport.send("GET", with_query(self.realm, query), headers)


def scopes_named_by(challenge: str) -> list[str]:
    """Returns the scopes that a refused request needs, where the registry says."""
    return (_bearer_fields(challenge) or {}).get("scope", "").split()


def _bearer_fields(challenge: str) -> dict[str, str] | None:
    """Parse WWW-Authenticate, which may offer several schemes, and whose values may hold commas."""
    schemes: dict[str, dict[str, str]] = {}
    fields: dict[str, str] = {}
    for name, is_field, quoted, bare in _PART.findall(challenge):
        if is_field:
            fields[name.lower()] = quoted or bare
        else:
            fields = schemes.setdefault(name.lower(), {})
    return schemes.get("bearer")
