"""Gathers what git and the registry know of a pinned image. It runs no image."""

import contextlib
import json
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.config.settings import Signing
from pinbot.core.oci.manifest import Image, PlatformImage
from pinbot.core.oci.reference import Reference
from pinbot.core.provenance import Provenance
from pinbot.core.validation.evidence import Summary
from pinbot.errors import PinbotError, ServiceError
from pinbot.pipeline.lookup import pinned_image
from pinbot.project.project import Project
from pinbot.services.git.repository import Commit
from pinbot.store.signatures import Signatures
from pinbot.store.summaries import Summaries
from pinbot.util.parallel import run_both

VERIFIED, UNTRUSTED, UNVERIFIED, UNSIGNED, UNKNOWN = "verified", "untrusted", "unverified", "unsigned", "unknown"


class Signature(NamedTuple):
    state: str
    signer: str = ""  # for one that is verified
    error: str = ""  # for one that is unknown


class AuditRecord(NamedTuple):
    name: str
    pin: Reference
    image: Image
    pinned_by: Commit | None
    summary: Summary | None
    signature: Signature


def record_of(project: Project, name: str, revision: str | None) -> AuditRecord:
    """Return what is known of the image that is pinned today, or was at a revision."""
    pin, image = pinned_image(project, name, revision)
    commit, replaced = _commit_that_pinned(project, name, pin, revision)
    exact = pin.at(image.digest)
    signatures, signing = Signatures(project.root, project.settings, project.registry), project.settings.signing
    summary, signature = run_both(
        lambda: Summaries(project.clone, project.images).latest(name, exact, replaced),
        lambda: _signature(signatures, signing, exact),
    )
    return AuditRecord(name, pin, image, commit, summary, signature)


def builder_of(image: PlatformImage) -> Provenance:
    """Return who built an image, where and when. One that has no such label has at most a time."""
    try:
        builder = Provenance.from_json(json.loads(image.labels.get(formats.PROVENANCE_LABEL, "{}")))
    except (ValueError, RecursionError):
        builder = Provenance()
    return builder.at(image.created) if image.created else builder


def _commit_that_pinned(project: Project, name: str, pin: Reference, revision: str | None) -> tuple[Commit | None, str]:
    """Return the commit on this branch that set the pin, and the digest that it replaced, if any."""
    git = project.git
    changes = project.history.of(name) if git.has_commits() else []
    for index in reversed(range(len(changes))):
        commit, value = changes[index]
        if value == pin and git.is_ancestor(commit.id, git.find(revision or "HEAD") or ""):
            # The digest only chooses among summaries, so a registry that has shut down since is no reason to stop.
            with contextlib.suppress(ServiceError):
                if index and (earlier := changes[index - 1].pin):
                    return commit, earlier.digest or project.images.digest(earlier) or ""
            return commit, ""
    return None, ""


def _signature(signatures: Signatures, signing: Signing, image: Reference) -> Signature:
    try:
        if not signatures.has_signature(image):
            return Signature(UNSIGNED)
        if not signing.trusted:
            return Signature(UNVERIFIED)
        signatures.require_verifier()
        signer = signatures.trusted_signer(image)
    except PinbotError as error:  # the rest is still worth showing
        return Signature(UNKNOWN, error=error.message)
    return Signature(VERIFIED, str(signer)) if signer else Signature(UNTRUSTED)
