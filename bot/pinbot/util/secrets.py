"""The credentials that this process has seen, so that no output shows them."""

from __future__ import annotations

import os
import re

# Hiding every "a" or "yes" would garble the output, and give such a secret away in the process.
_SHORTEST = 6

_secrets: set[str] = set()


def conceal(secret: str | None) -> None:
    """Keep a credential out of everything that passes through `masked` from now on."""
    lines = [line.strip() for line in (secret or "").splitlines()]
    _secrets.update(line for line in lines if len(line) >= _SHORTEST)


def conceal_environment() -> None:
    """For text of unknown origin, which may quote a credential that nothing has used yet."""
    for name, value in os.environ.items():
        if re.search("TOKEN|PASSWORD|SECRET", name, re.IGNORECASE):
            conceal(value)


def without_logins(text: str) -> str:
    """The text without the `user:password@` of its URLs, such as a remote's or a proxy's."""
    return re.sub(r"://[^/\s]+@", "://***@", text)


def masked(text: str) -> str:
    for secret in sorted(_secrets.copy(), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text
