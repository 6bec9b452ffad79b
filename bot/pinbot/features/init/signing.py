"""The lines that a workflow needs where the project signs. Elsewhere it gets none of them."""

from __future__ import annotations

from pinbot.core.config.settings import Signing
from pinbot.services.cosign import PASSWORD

_INSTALLER = "sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2"


def signing_lines(signing: Signing) -> dict[str, str]:
    """By slot: a job's permission, its step that installs cosign, and the `env` of its step that signs."""
    lines = dict.fromkeys(("id_token", "cosign", "signing_env"), "")
    if not signing.is_on:
        return lines
    lines["cosign"] = f"      - uses: {_INSTALLER}"
    key = signing.key
    if not key:
        lines["id_token"] = "      id-token: write # keyless signing"
    elif key.is_file or key.variable:
        names = filter(None, (PASSWORD, key.variable))
        lines["signing_env"] = "        env:" + "".join(
            f"\n          {name}: ${{{{ secrets.{name} }}}}" for name in names
        )
    return lines
