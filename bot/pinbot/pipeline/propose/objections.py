"""Why a bump is not quiet, from the summaries beside its images and their pins."""

from __future__ import annotations

from collections import defaultdict
from functools import partial

from pinbot.core.oci.reference import Reference
from pinbot.core.trailers import Move
from pinbot.core.validation import quiet
from pinbot.pipeline.propose.text import entries_for
from pinbot.pipeline.run import Run
from pinbot.project.project import Project
from pinbot.report.pull_request import Proposed
from pinbot.store.summaries import Summaries
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few


def objections_to(run: Run, moves: list[Move]) -> list[str]:
    """What holds for several images is said once."""
    found = parallel_map(partial(_to_image, run.project), entries_for(run.project, moves))
    holders: dict[str, list[str]] = defaultdict(list)
    for move, objections in zip(moves, found, strict=True):
        for objection in objections:
            holders[objection].append(move.name)
    failed = [f"{first_few(sorted(run.failures))} failed in the same run"] if run.failures else []
    return failed + [f"{first_few(names)}: {objection}" for objection, names in holders.items()]


def _to_image(project: Project, entry: Proposed) -> list[str]:
    move = entry.move
    pinned_digest = (project.images.digest(Reference.parse(move.old)) if move.old else None) or ""
    if not entry.summary:  # it only follows its group's tag
        return [] if move.new.digest == pinned_digest else ["it is not the pinned image, and has no evidence"]
    pin = Reference.parse(move.old).at(pinned_digest) if pinned_digest else None
    before = Summaries(project).latest(move.name, pin, "") if pin else None
    found = quiet.objections(entry.summary, pinned_digest, before.evidence if before else [])
    if pinned_digest and (dropped := _platforms(project, Reference.parse(move.old)) - _platforms(project, move.pin)):
        found.append(f"it drops {first_few(sorted(dropped))}")
    return found


def _platforms(project: Project, pin: Reference) -> set[str]:
    image = project.image(pin)
    return set(image.platforms) if image else set()
