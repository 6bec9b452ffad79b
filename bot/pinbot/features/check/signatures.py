"""With `verify`: the pins that are unsigned, or signed by another."""

from __future__ import annotations

from functools import partial

from pinbot.errors import Refusal, ServiceError
from pinbot.features.check.finding import ERROR, UNKNOWN, Finding
from pinbot.project.project import Project
from pinbot.store.signatures import Signatures
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few

_AT_ONCE = 4  # each starts cosign


def signature_findings(project: Project) -> list[Finding]:
    signing = project.settings.signing
    names = [name for name in project.config.pinned if project.config.recipes[name].verify]
    if not signing.trusted or not names:
        return []
    signatures = Signatures(project.root, project.settings, project.registry)
    try:
        signatures.require_verifier()
    except ServiceError as error:
        return [Finding(UNKNOWN, "", signing.verify_place, error.message, error.help)]
    return list(filter(None, parallel_map(partial(_finding, project, signatures), names, _AT_ONCE)))


def _finding(project: Project, signatures: Signatures, name: str) -> Finding | None:
    signing, pin, place = project.settings.signing, project.config.pinned[name], project.config.place(name)
    try:
        image = project.image(pin)
    except (Refusal, ServiceError):
        image = None
    if not image:  # that is a finding already
        return None
    signed = pin.at(image.digest)
    try:
        if signatures.trusted_signer(signed):
            return None
        is_anothers = signatures.has_signature(signed)
    except ServiceError as error:
        return Finding(UNKNOWN, name, place, f"{name}: cannot verify its signature: {error.message}", error.help)

    trusted = first_few([str(signer) for signer in signing.trusted])
    message = f"{name}: it is signed, but not by {trusted}" if is_anothers else f"{name}: it is not signed"
    if project.config.recipes[name].follow:
        help = f"add its publisher's key or identity to 'verify', or write 'verify: no' under [image {name}]"
        return Finding(ERROR, name, place, message, help)
    help = f"sign it with 'cosign sign {signed}', add its signer to 'verify', or with 'sign' set, 'pinbot bump --force'"
    return Finding(ERROR, name, place, message, help)
