"""The credentials that this process has seen, so that no output shows them."""

from __future__ import annotations

# Hiding every "a" or "yes" would garble the output, and give such a secret away in the process.
_SHORTEST = 6

_secrets: set[str] = set()


def conceal(secret: str | None) -> None:
    """Keep a credential out of everything that passes through `masked` from now on."""
    lines = [line.strip() for line in (secret or "").splitlines()]
    _secrets.update(line for line in lines if len(line) >= _SHORTEST)


def masked(text: str) -> str:
    for secret in sorted(_secrets.copy(), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text
