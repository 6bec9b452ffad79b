"""The settings `sign` and `verify`."""

from __future__ import annotations

import re
from typing import NamedTuple

from pinbot.core.config.fields import Fields
from pinbot.errors import Place

ACTIONS_ISSUER = "https://token.actions.githubusercontent.com"

_OFF = ("", "no", "false", "off")
_ON = ("yes", "true", "on")
_IDENTITY = re.compile(r"(?:https?|spiffe)://\S+|[^\s/@]+@[^\s/@]+(?<!\.pub)(?<!\.pem)", re.IGNORECASE)
_KEY_HELP = "name a file, a variable as env://NAME, or a key in a KMS"
_IDENTITY_HELP = "write an identity and then its issuer, as in 'ci@example.com https://accounts.google.com'"


class Key(NamedTuple):
    """As cosign's --key takes it. A file's path starts at the repository's root."""

    address: str

    def __str__(self) -> str:
        return self.address

    @property
    def is_file(self) -> bool:
        return "://" not in self.address and not self.address.startswith("pkcs11:")

    @property
    def variable(self) -> str:
        """The one that holds the key, if any."""
        return self.address.removeprefix("env://") if self.address.startswith("env://") else ""


class Identity(NamedTuple):
    """Whom a keyless signature's certificate names. In both parts, `*` stands for any text."""

    subject: str
    issuer: str

    def __str__(self) -> str:
        return self.subject


Signer = Key | Identity


class Signing(NamedTuple):
    is_on: bool  # whether promotion signs
    key: Key | None  # without one, it signs keyless
    trusted: list[Signer]  # `check` wants a signature of one of these
    sign_place: Place
    verify_place: Place


def read_signing(fields: Fields) -> Signing:
    for name in ("sign", "verify"):
        if "-----BEGIN" in fields.expanded(name):
            raise fields.error(name, "it holds a key itself", _KEY_HELP)
        if name in fields.entries and not fields.expanded(name).strip(" \n,\"'"):
            raise fields.error(name, "it is empty", f"{_KEY_HELP}; to turn it off, write '{name}: no'")
    sign = fields.text("sign")
    if sign.lower() in _ON:
        raise fields.error("sign", "it does not say with what", f"write 'keyless'; or {_KEY_HELP}")
    is_on = sign.lower() not in _OFF
    key = _key(fields, "sign", sign) if is_on and sign.lower() != "keyless" else None
    trusted = [_signer(fields, item) for item in fields.items("verify") if item.lower() not in _OFF]
    return Signing(is_on, key, trusted, fields.place("sign"), fields.place("verify"))


def _signer(fields: Fields, item: str) -> Signer:
    if item.lower() in (*_ON, "keyless"):
        example = "https://github.com/OWNER/REPOSITORY/.github/workflows/*@refs/heads/main"
        raise fields.error("verify", "it does not say whom to trust", f"name a public key, or an identity: {example}")
    subject, *rest = item.split()
    if not _IDENTITY.fullmatch(subject):
        return _key(fields, "verify", item)
    if not rest and subject.startswith("https://github.com/"):
        return Identity(subject, ACTIONS_ISSUER)
    if len(rest) != 1 or not rest[0].startswith(("https://", "http://")):
        raise fields.error("verify", f"'{subject}' needs one issuer after it", _IDENTITY_HELP)
    return Identity(subject, rest[0])


def _key(fields: Fields, name: str, text: str) -> Key:
    if "pin-value=" in text:
        raise fields.error(name, "its PIN would be on a command line", "put that in $COSIGN_PKCS11_PIN")
    if re.search(r"\s[#;]", text) or (text.startswith("env://") and not re.fullmatch(r"env://[A-Za-z_]\w*", text)):
        raise fields.error(name, f"cannot use '{text}'", _KEY_HELP)
    return Key(text)
