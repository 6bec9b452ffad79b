"""Points the aliases at the merged pins.

A registry has no "write if unchanged", so a slow run can overwrite what a later one wrote. That is why
a run reads the bases' tips again after it has written, and goes on until they ask for nothing new.
"""

from __future__ import annotations

from dataclasses import dataclass

from pinbot.core.config.aliases import Alias
from pinbot.core.oci.manifest import Manifest
from pinbot.errors import PinbotError, Refusal, ServiceError
from pinbot.project.aliases import MergedAliases, Target, Tips
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.services.registry.client import TagHeld
from pinbot.services.registry.images import require_whole
from pinbot.util.parallel import parallel_map

MOVED, WOULD_MOVE, CURRENT, SKIPPED, FAILED = "moved", "would move", "current", "skipped", "failed"
_MOST_ROUNDS = 10


@dataclass
class Pointed:
    """What became of one alias."""

    target: Target
    result: str = CURRENT
    old: str | None = None  # the digest that this run found
    new: str | None = None  # the pin's
    why: str = ""
    error: PinbotError | None = None
    is_written: bool = False  # or may be, if a reply was lost


def point_aliases(project: Project, patterns: list[str], *, dry_run: bool) -> list[Pointed]:
    names = set(project.config.select(patterns))
    project.require_committed_ini()
    merged = MergedAliases(project)
    tips = merged.read_tips()
    base = _require_merged(project, tips)

    done: dict[Alias, Pointed] = {}
    for _ in range(_MOST_ROUNDS):
        pending = []
        for alias, target in merged.targets(base, tips).items():
            is_ours = target.base == base or alias in project.config.aliases
            is_chosen = is_ours and (not patterns or target.name in names)
            known = done.get(alias)
            if (is_chosen and not known) or (known and known.target != target):
                done[alias] = Pointed(target, old=known.old, is_written=known.is_written) if known else Pointed(target)
                pending.append(done[alias])
        parallel_map(lambda pointed: _attempt(project, base, pointed, dry_run=dry_run), pending)
        if not any(pointed.is_written for pointed in pending):
            return list(done.values())
        tips = merged.read_tips()
    raise ServiceError(f"the pins on {base} moved {_MOST_ROUNDS} times during this run", "run it again")


def _require_merged(project: Project, tips: Tips) -> str:
    """Returns the base."""
    branch, target = project.bases.checkout
    if target or (branch and not project.is_on_base):
        raise Refusal(
            f"{branch} is not a base, and aliases follow only merged pins",
            "merge it, and run this on the base; 'base' under [pinbot] lists those",
        )
    base, head = project.base, project.git.head.id
    tip = tips.commits.get(base)
    if tip == head:
        return base
    if tip:
        project.remote.fetch(tip)
        if not project.git.is_ancestor(head, tip):
            project.remote.unshallow()
    if not tip or not project.git.is_ancestor(head, tip):
        where = f"{base} on {project.remote.name}" if project.remote.name else base
        raise Refusal(
            f"{head[:9]} is not part of {where}, and aliases follow only merged pins",
            f"push or merge it first, or check out {where}",
        )
    progress.say(f"{base} has moved on since this checkout, so the pins are those of its tip, {tip[:9]}")
    return base


def _attempt(project: Project, base: str, pointed: Pointed, *, dry_run: bool) -> None:
    """One alias's trouble is its own."""
    target = pointed.target
    if target.base != base and not pointed.is_written:  # else this run has to mend what it wrote
        pointed.result, pointed.why = SKIPPED, f"it belongs to {target.base}"
    elif not target.pin:
        pointed.result, pointed.why = SKIPPED, "its image has no pin yet"
    else:
        try:
            _point(project, pointed, dry_run=dry_run)
        except (Refusal, ServiceError) as error:
            pointed.result, pointed.why, pointed.error = FAILED, error.message, error


def _point(project: Project, pointed: Pointed, *, dry_run: bool) -> None:
    registry, alias = project.registry, pointed.target.alias
    manifest = _pinned_manifest(project, pointed.target)
    present = registry.digest(alias)
    pointed.new = manifest.digest
    if pointed.is_written:
        pointed.result = MOVED
    else:
        pointed.old = present
    if present == manifest.digest:
        return
    require_whole(registry, alias.at(manifest.digest), manifest)
    if dry_run:
        pointed.result = WOULD_MOVE
        return

    pointed.is_written = True
    try:
        registry.put_manifest(alias, manifest)
    except TagHeld as error:
        raise Refusal(f"the registry will not move it: {error.message}", "exempt it from immutable tags") from None
    pointed.result = MOVED


def _pinned_manifest(project: Project, target: Target) -> Manifest:
    assert target.pin
    if target.pin.repository != target.alias.repository:
        raise Refusal(f"its pin is in {target.pin.name}, and not in production", "see 'pinbot check'")
    manifest = project.registry.manifest(target.pin)
    if not manifest:
        raise Refusal(f"its pin, {target.pin}, does not exist", "see 'pinbot check'")
    return manifest
