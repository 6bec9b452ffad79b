"""What a rollback leaves for a person to do."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from pinbot.core import formats
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import is_same, undone
from pinbot.core.trailers import Move, moves_in
from pinbot.core.upgrade.upgrade import trailers_in
from pinbot.errors import ServiceError
from pinbot.project.project import Project
from pinbot.project.signatures import Signatures
from pinbot.util.text import some


def cautions(project: Project, moves: list[Move]) -> list[str]:
    return [*_upgrades_that_stay(project, moves), *_unsigned(project, moves)]


def _upgrades_that_stay(project: Project, moves: list[Move]) -> Iterator[str]:
    """A rollback moves pins. The new version stays in the files, and comes back with their next change."""
    left = {move.name: _left_by(project, move) for move in moves}
    for commit in project.git.log(f"--grep=^{formats.UPGRADE_TRAILER}: "):
        if any(is_same(made.new, pin) for made in moves_in(commit.message) for pin in left.get(made.name, ())):
            versions = some([f"{each.subject} {each.new}" for each in trailers_in(commit.message)])
            yield (
                f"the upgrade to {versions} stays in the files, and the image's next change would bring it back; "
                f"to decline it, revert the pull request or the merge that brought {commit.id[:9]}"
            )


def _left_by(project: Project, move: Move) -> list[Reference]:
    past = [change.pin for change in project.history.of(move.name)]
    earlier = undone(past)
    return [pin for pin in undone([*past, move.new]) if pin not in earlier]


def _unsigned(project: Project, moves: list[Move]) -> Iterator[str]:
    if not project.settings.signing.trusted:
        return
    signatures = Signatures(project)
    with contextlib.suppress(ServiceError):  # a rollback does not wait for cosign
        signatures.require_verifier()
        for move in moves:
            image = move.new.at(move.new.digest)
            if not signatures.trusted_signer(image):
                yield f"{move.name} has no trusted signature, so 'pinbot check' fails until you 'cosign sign {image}'"
