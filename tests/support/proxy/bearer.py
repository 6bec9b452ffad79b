"""Token authentication with opaque tokens, which can be made to expire."""

import itertools
import re
import secrets
from urllib.parse import parse_qs

from support import oci
from support.messages import json_response

_QUAYS_SCOPE = re.compile(r"repository:[^:]+:(push|pull|\*)(,(push|pull|\*))*")


class Bearer:
    def __init__(self, realm):
        self._realm = realm
        self._grants = {}
        self._uses = {}
        self.dialect = None  # Quay knows no action `delete`, and ACR has one for listing tags

    def issue(self, request, accounts):
        """`accounts` maps each user and password to a regex of the repositories that it may use."""
        if request.basic and request.basic not in accounts:
            return oci.error(401, "UNAUTHORIZED", "incorrect username or password")
        token = "bearer-" + secrets.token_hex(16)
        scopes = parse_qs(request.query_string).get("scope", [])
        if self.dialect == "Quay" and not all(map(_QUAYS_SCOPE.fullmatch, scopes)):
            return oci.error(400, "INVALID_REQUEST", f"Unable to decode repository and actions: {scopes[0]}")
        wanted = oci.parse_scopes(scopes) if request.basic else {}
        self._grants[token] = {name: wanted[name] for name in wanted if re.search(accounts[request.basic], name)}
        self._uses[token] = itertools.count()
        return json_response(200, {"token": token, "expires_in": 300})

    def expire(self):
        self._grants.clear()

    def allows(self, request, repository, action):
        return action in self._grants.get(request.credential("bearer"), {}).get(repository, ())

    def refusal(self, request, repository, max_uses):
        """The 401 that this request earns, or None."""
        token, needs = request.credential("bearer"), _needs(request, repository, self.dialect)
        if token is None:
            return self.challenge(request, repository)
        if token not in self._grants or (max_uses is not None and next(self._uses[token]) >= max_uses):
            return self.challenge(request, repository, "invalid_token")
        if not all(self.allows(request, name, action) for name, actions in needs for action in actions):
            return self.challenge(request, repository, "insufficient_scope")
        return None

    def challenge(self, request, repository, error=None):
        needs = _needs(request, repository, self.dialect)
        scope = " ".join(f"repository:{name}:{','.join(actions)}" for name, actions in needs)
        fields = {"realm": self._realm, "service": "test-proxy", "scope": scope, "error": error}
        challenge = "Bearer " + ",".join(f'{name}="{value}"' for name, value in fields.items() if value)
        headers = {"WWW-Authenticate": challenge, "Docker-Distribution-Api-Version": "registry/2.0"}
        return oci.error(401, "UNAUTHORIZED", "authentication required", headers)


def _needs(request, repository, dialect):
    if repository is None:
        return []
    if dialect == "ACR" and request.path.endswith("/tags/list"):
        return [(repository, ["metadata_read"])]
    if dialect == "Quay" and request.method == "DELETE":
        return [(repository, ["pull", "push"])]
    if "/blobs/uploads/" in request.path or request.method == "PUT":
        source = request.query.get("from")
        return [(repository, ["pull", "push"])] + ([(source, ["pull"])] if source else [])
    return [(repository, ["delete" if request.method == "DELETE" else "pull"])]
