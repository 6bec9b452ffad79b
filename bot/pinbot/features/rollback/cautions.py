"""What a rollback leaves for a person to do."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import partial

from pinbot.core.inputs.fingerprint import stored_bases
from pinbot.core.trailers import Move
from pinbot.errors import Refusal, ServiceError
from pinbot.project.project import Project
from pinbot.store.signatures import Signatures
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few


def cautions(project: Project, moves: list[Move]) -> list[str]:
    return [*_upgrades_that_stay(project, moves), *_unsigned(project, moves)]


def _upgrades_that_stay(project: Project, moves: list[Move]) -> Iterator[str]:
    """A rollback moves pins, and leaves the files as they are."""
    newer = set().union(*parallel_map(partial(_newer_bases, project), moves))
    if newer:
        yield (
            f"the files still name {first_few(sorted(newer))}, which the next rebuild would use again; "
            "to stay on the earlier base image, revert the upgrade too"
        )


def _newer_bases(project: Project, move: Move) -> set[str]:
    with contextlib.suppress(Refusal, ServiceError):  # a pin that is broken is a reason to roll back
        earlier = stored_bases(project.image(move.new))
        return stored_bases(project.image(project.config.pin(move.name))) - earlier if earlier else set()
    return set()


def _unsigned(project: Project, moves: list[Move]) -> Iterator[str]:
    if not project.settings.signing.trusted:
        return
    signatures = Signatures(project.root, project.settings, project.registry)
    with contextlib.suppress(ServiceError):  # a rollback does not wait for cosign
        signatures.require_verifier()
        for move in moves:
            image = move.new.at(move.new.digest)
            if project.config.recipes[move.name].verify and not signatures.trusted_signer(image):
                yield f"{move.name} has no trusted signature, so 'pinbot check' fails until you 'cosign sign {image}'"
