"""A token server whose JWTs the real registry verifies."""

import base64
import json
import secrets
import time
from urllib.parse import parse_qs

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

from support import oci
from support.messages import json_response
from support.server import Server

SERVICE = "test-registry"
ISSUER = "test-tokens"
LIFETIME = 300
EVERYTHING = {"pull", "push", "delete", "*"}


class TokenServer(Server):
    def __init__(self, certificate, tls, writer, reader, identity_token):
        super().__init__(certificate.server_context() if tls else None)
        self._certificate = certificate
        self._accounts = {None: set(), writer: EVERYTHING, reader: {"pull"}}
        self._identity_token = identity_token

    def handle(self, request):
        if request.method == "POST":
            form = parse_qs(request.body.decode())
            if form.get("grant_type") != ["refresh_token"] or "client_id" not in form:
                return json_response(400, {"error": "invalid_request"})
            allowed = EVERYTHING if form.get("refresh_token") == [self._identity_token] else None
            field, scopes = "access_token", form.get("scope", [])[:1]
        else:
            form = parse_qs(request.query_string)
            allowed = self._accounts.get(request.basic)
            field, scopes = "token", form.get("scope", [])
        if allowed is None:
            return oci.error(401, "UNAUTHORIZED", "incorrect username or password")
        access = [
            {"type": "repository", "name": name, "actions": sorted(actions & allowed)}
            for name, actions in oci.parse_scopes(scopes).items()
        ]
        token = self._issue(form.get("service", [""])[0], access)
        return json_response(200, {field: token, "expires_in": LIFETIME})

    def _issue(self, service, access):
        now = int(time.time())
        header = {"typ": "JWT", "alg": "ES256", "x5c": [base64.b64encode(self._certificate.der).decode()]}
        claims = {"iss": ISSUER, "aud": service, "jti": secrets.token_hex(8), "access": access}
        claims |= {"iat": now, "nbf": now, "exp": now + LIFETIME}
        signed = b".".join(_encode(json.dumps(part).encode()) for part in (header, claims))
        r, s = utils.decode_dss_signature(self._certificate.key.sign(signed, ec.ECDSA(hashes.SHA256())))
        return (signed + b"." + _encode(r.to_bytes(32) + s.to_bytes(32))).decode()


def _encode(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=")
