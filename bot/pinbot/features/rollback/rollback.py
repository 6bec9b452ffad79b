"""Rollback: propose the earlier values of pins, and of the children that were built on them."""

import contextlib
from collections.abc import Iterator

from pinbot.core import formats
from pinbot.core.config.config import Config
from pinbot.core.inputs.fingerprint import hash_of, stored_bases
from pinbot.core.inputs.globs import is_glob
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import is_same, previous
from pinbot.core.trailers import Move
from pinbot.errors import Refusal, ServiceError, UsageError
from pinbot.features.rollback.family import Family
from pinbot.pipeline.propose.change import Change, Published, Text
from pinbot.pipeline.propose.publish import publish
from pinbot.project.history import History
from pinbot.project.images import ImageReader
from pinbot.project.project import Project
from pinbot.proposal.base_tip import require_proposable
from pinbot.proposal.bot_branch import read_proposal
from pinbot.report import progress, pull_request
from pinbot.store.signatures import Signatures
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few


def rollback(
    project: Project, patterns: list[str], revision: str | None
) -> tuple[list[Move], dict[str, str], Published]:
    """Propose the earlier pins of the images that match, or those at `revision`, on a branch of their own.

    Return the moves, the children that are left behind with the reasons, and the pull request.
    """
    config = project.config
    names = _one_of_each_group(config, patterns)
    project.require_committed_ini()
    family = Family(config, project.history, project.images)
    for name, target in _targets(config, project.history, patterns, names, revision).items():
        if not revision:  # a child that is named beside its parent goes as far back as the parent needs
            family.take_children_along()
        if name not in family.moves:
            family.send_back(name, target, revision)
    family.take_children_along()
    moves = [family.moves[name] for name in config.recipes if name in family.moves]  # parents first

    left_behind = family.left_behind()
    for name, reason in left_behind.items():
        progress.warn(f"{name} is left behind: {reason}")
    notes = list(_upgrades_that_stay(config, project.images, moves))
    if config.settings.signing.trusted:
        notes += _signature_warnings(config, Signatures(project.root, project.settings, project.registry), moves)
    for note in notes:
        progress.warn(note)

    text = Text(
        pull_request.title(moves, "Roll back"),
        "",
        lambda _: pull_request.rollback_body(moves, left_behind, notes),
        "\n".join(f"{formats.ROLLBACK_TRAILER}: {name}" for name in names if name in family.moves),
    )
    proposal = read_proposal(project.clone, _branch_name(names))
    require_proposable(project.clone, proposal, [move.name for move in moves])
    return moves, left_behind, publish(project.clone, proposal, Change(moves, lambda: text))


def _one_of_each_group(config: Config, patterns: list[str]) -> list[str]:
    """Return the names that match, parents first, with only the first of each group."""
    first: dict[str, str] = {}
    for name in config.select(patterns):
        first.setdefault(config.graph.group(name)[0], name)
    return list(first.values())


def _targets(
    config: Config, history: History, patterns: list[str], names: list[str], revision: str | None
) -> dict[str, Reference]:
    """Return the pin that each image goes back to. A glob passes over those that have none; a name does not."""
    outright = {name for pattern in patterns if not is_glob(pattern) for name in config.select([pattern])}
    if revision:
        history.pins_at(revision)  # a revision that does not exist is no one image's fault
    targets = {}
    for name in names:
        try:
            targets[name] = _target(history, name, config.pin(name), revision)
        except (Refusal, UsageError) as error:
            if outright.intersection(config.graph.group(name)) or len(names) == 1:
                raise
            progress.say(f"passed over: {error.message}")
    if not targets:
        raise Refusal(f"none of {first_few(names)} has a pin to go back to", "see 'pinbot history NAME'")
    return targets


def _target(history: History, name: str, pin: Reference, revision: str | None) -> Reference:
    """Return the pin at the revision, or else the previous one. Refuse if that is no change."""
    target = history.pin_at(name, revision) if revision else previous([change.pin for change in history.of(name)])
    if not target:
        raise Refusal(f"{name} has no earlier pin", f"see 'pinbot history {name}'")
    if is_same(target, pin):
        raise Refusal(f"{name} was already {pin.label} at {revision}", f"choose from 'pinbot history {name}'")
    return target


def _branch_name(names: list[str]) -> str:
    branch = formats.JOINT_ROLLBACK_BRANCH if names[1:] else formats.ROLLBACK_BRANCH
    return branch.format(name=names[0], hash=hash_of(names))


def _upgrades_that_stay(config: Config, images: ImageReader, moves: list[Move]) -> Iterator[str]:
    """Yield a warning if the files name newer base images than the earlier pins have: a rollback edits only pins."""

    def newer_base_images(move: Move) -> set[str]:
        with contextlib.suppress(Refusal, ServiceError):  # a pin that is broken is a reason to roll back
            if earlier := stored_bases(images.get(move.new)):
                return stored_bases(images.get(config.pin(move.name))) - earlier
        return set()

    if newer := set().union(*parallel_map(newer_base_images, moves)):
        yield (
            f"the files still name {first_few(sorted(newer))}, which the next rebuild would use again; "
            "to stay on the earlier base image, revert the upgrade too"
        )


def _signature_warnings(config: Config, signatures: Signatures, moves: list[Move]) -> Iterator[str]:
    """Yield a warning for each earlier image that lacks a trusted signature."""
    with contextlib.suppress(ServiceError):  # a rollback does not wait for cosign
        signatures.require_verifier()
        for move in moves:
            image = move.new.at(move.new.digest)
            if config.recipes[move.name].verify and not signatures.trusted_signer(image):
                yield f"{move.name} has no trusted signature, so 'pinbot check' fails until you 'cosign sign {image}'"
