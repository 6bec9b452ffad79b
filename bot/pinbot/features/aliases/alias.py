"""Points the aliases at the merged pins.

A registry has no "write if unchanged", so a slow run can overwrite what a later one wrote. That is why
a run reads the base branches' tips again after it has written, and goes on until they ask for nothing new.
"""

from dataclasses import dataclass

from pinbot.core.config.aliases import Alias
from pinbot.core.oci.reference import Reference
from pinbot.errors import PinbotError, Refusal, ServiceError
from pinbot.project.aliases import Target, merged_targets
from pinbot.project.clone import Clone
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.services.registry.client import Registry, TagHeld
from pinbot.services.registry.images import require_whole
from pinbot.util.parallel import parallel_map

MOVED, WOULD_MOVE, CURRENT, SKIPPED, FAILED = "moved", "would move", "current", "skipped", "failed"
_MOST_ROUNDS = 10


@dataclass
class AliasResult:
    """What became of one alias."""

    target: Target
    result: str = CURRENT
    old: str | None = None  # the digest that this run found
    new: str | None = None  # the pin's
    why: str = ""
    error: PinbotError | None = None
    is_written: bool = False  # or may be, if a reply was lost


def point_aliases(project: Project, patterns: list[str], *, dry_run: bool) -> list[AliasResult]:
    """Point the aliases of the images that match at the pins on their base branch's tip."""
    names = set(project.config.select(patterns))
    project.require_committed_ini()
    tips = project.clone.bases.read_tips()
    base = _require_merged(project.clone, tips)

    done: dict[Alias, AliasResult] = {}
    for _ in range(_MOST_ROUNDS):
        pending = []
        for alias, target in merged_targets(project.clone, base, tips).items():
            is_ours = target.base == base or alias in project.config.aliases
            is_chosen = is_ours and (not patterns or target.name in names)
            known = done.get(alias)
            if (is_chosen and not known) or (known and known.target != target):
                earlier = known or AliasResult(target)
                done[alias] = AliasResult(target, old=earlier.old, is_written=earlier.is_written)
                pending.append(done[alias])
        parallel_map(lambda outcome: _point_or_skip(project.registry, base, outcome, dry_run=dry_run), pending)
        before = tips
        if any(outcome.is_written for outcome in pending):
            tips = project.clone.bases.read_tips()
        if tips == before:
            return list(done.values())
    raise ServiceError(f"the pins on {base} moved {_MOST_ROUNDS} times during this run", "run it again")


def _require_merged(clone: Clone, tips: dict[str, str]) -> str:
    """Return the base branch. Refuse a checkout that is not part of it on the remote."""
    git, remote, bases = clone.git, clone.remote, clone.bases
    branch, target = bases.checkout
    if target or (branch and not bases.is_checked_out):
        raise Refusal(
            f"{branch} is not a base branch, and aliases follow only merged pins",
            "merge it, and run this on a base branch; 'base' under [pinbot] lists those",
        )
    base, head = bases.current, git.head.id
    tip = tips.get(base, "")
    if tip == head:
        return base
    remote.fetch(tip)
    remote.unshallow()
    if not tip or not git.is_ancestor(head, tip):
        where = f"{base} on {remote.name}" if remote.name else base
        raise Refusal(
            f"{head[:9]} is not part of {where}, and aliases follow only merged pins",
            f"push or merge it first, or check out {where}",
        )
    progress.say(f"{base} has moved on since this checkout, so the pins are those of its tip, {tip[:9]}")
    return base


def _point_or_skip(registry: Registry, base: str, outcome: AliasResult, *, dry_run: bool) -> None:
    """Point one alias if it belongs to the branch `base`. A skip or a failure is recorded in `outcome`, not raised."""
    target = outcome.target
    if target.base != base and not outcome.is_written:  # else this run has to mend what it wrote
        outcome.result, outcome.why = SKIPPED, f"it belongs to {target.base}"
    elif not target.pin:
        outcome.result, outcome.why = SKIPPED, "its image has no pin yet"
    else:
        try:
            _point(registry, outcome, target.pin, dry_run=dry_run)
        except (Refusal, ServiceError) as error:
            outcome.result, outcome.why, outcome.error = FAILED, error.message, error


def _point(registry: Registry, outcome: AliasResult, pin: Reference, *, dry_run: bool) -> None:
    """Put an alias on the pin's manifest, unless it is there, and record both digests."""
    alias = outcome.target.alias
    if pin.repository != alias.repository:
        raise Refusal(f"its pin is in {pin.name}, and not in production", "see 'pinbot check'")
    manifest = registry.manifest(pin)
    if not manifest:
        raise Refusal(f"its pin, {pin}, does not exist", "see 'pinbot check'")
    present = registry.digest(alias)
    outcome.new = manifest.digest
    if outcome.is_written:
        outcome.result = MOVED
    else:
        outcome.old = present
    if present == manifest.digest:
        return
    require_whole(registry, alias.at(manifest.digest), manifest)
    if dry_run:
        outcome.result = WOULD_MOVE
        return

    outcome.is_written = True
    try:
        registry.put_manifest(alias, manifest)
    except TagHeld as error:
        raise Refusal(f"the registry will not move it: {error.message}", "exempt it from immutable tags") from None
    outcome.result = MOVED
