"""Rollback: propose the earlier values of pins, and of the children that were built on them."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.inputs.globs import is_glob
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import is_same, previous
from pinbot.core.trailers import Move
from pinbot.errors import Refusal, UsageError
from pinbot.features.rollback.cautions import cautions
from pinbot.features.rollback.family import Family
from pinbot.pipeline.propose.change import Change, Published, Text
from pinbot.pipeline.propose.pin_edits import pin_edits
from pinbot.pipeline.propose.publish import publish
from pinbot.project.project import Project
from pinbot.proposal.base_tip import require_newest_pins, require_proposable
from pinbot.proposal.bot_branch import read_proposal, require_current
from pinbot.report import progress, pull_request
from pinbot.util.text import first_few


class RolledBack(NamedTuple):
    moves: list[Move]
    left_behind: dict[str, str]  # by child: why it does not go along
    published: Published


def rollback(project: Project, patterns: list[str], revision: str | None) -> RolledBack:
    names = _one_of_each_group(project, patterns)
    project.require_committed_ini()
    family = _family(project, _targets(project, patterns, names, revision), revision)
    moves, left_behind = family.moves, family.left_behind()
    for name, reason in left_behind.items():
        progress.warn(f"{name} is left behind: {reason}")
    notes = cautions(project, moves)
    for note in notes:
        progress.warn(note)

    text = Text(
        pull_request.title(moves, "Roll back"),
        "",
        lambda _: pull_request.rollback_body(moves, left_behind, notes),
        "\n".join(f"{formats.ROLLBACK_TRAILER}: {name}" for name in names if family.has(name)),
    )
    proposal = read_proposal(project, _branch(names))
    require_current(proposal)
    require_proposable(project, proposal)
    require_newest_pins(project, proposal, [move.name for move in moves])
    change = Change(moves, partial(pin_edits, project, proposal, moves), lambda: text)
    return RolledBack(moves, left_behind, publish(project, proposal, change))


def _one_of_each_group(project: Project, patterns: list[str]) -> list[str]:
    """Parents first."""
    first: dict[str, str] = {}
    for name in project.config.select(patterns):
        first.setdefault(project.config.graph.group(name)[0], name)
    return list(first.values())


def _targets(project: Project, patterns: list[str], names: list[str], revision: str | None) -> dict[str, Reference]:
    """A glob passes over the pins that have nothing to go back to. A name does not."""
    outright = {name for pattern in patterns if not is_glob(pattern) for name in project.config.select([pattern])}
    if revision:
        project.history.pins_at(revision)  # a revision that does not exist is no one image's fault
    targets = {}
    for name in names:
        try:
            targets[name] = _target(project, name, revision)
        except (Refusal, UsageError) as error:
            if outright.intersection(project.config.graph.group(name)) or len(names) == 1:
                raise
            progress.say(f"passed over: {error.message}")
    if not targets:
        raise Refusal(f"none of {first_few(names)} has a pin to go back to", "see 'pinbot history NAME'")
    return targets


def _target(project: Project, name: str, revision: str | None) -> Reference:
    pin, history = project.config.pin(name), project.history
    target = history.pin_at(name, revision) if revision else previous([change.pin for change in history.of(name)])
    if not target:
        raise Refusal(f"{name} has no earlier pin", f"see 'pinbot history {name}'")
    if is_same(target, pin):
        raise Refusal(f"{name} was already {pin.label} at {revision}", f"choose from 'pinbot history {name}'")
    return target


def _family(project: Project, targets: dict[str, Reference], revision: str | None) -> Family:
    """With no revision, a child that is named beside its parent goes as far back as the parent needs."""
    family = Family(project)
    for name, target in targets.items():
        if not revision:
            family.take_all_along()
        if not family.has(name):
            family.send_back(name, target, revision)
    family.take_all_along()
    return family


def _branch(names: list[str]) -> str:
    if len(names) == 1:
        return formats.ROLLBACK_BRANCH.format(name=names[0])
    return formats.JOINT_ROLLBACK_BRANCH.format(name=names[0], hash=hash_of(names))
