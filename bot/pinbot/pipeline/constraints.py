"""Holds back the pip package that broke a check, by a line in the image's constraints file.

The line is an `Upgrade` that waits in the bump's pull request. While it does, bumps plan from HEAD with that line.
"""

import contextlib
from collections.abc import Collection, Sequence
from dataclasses import replace

from pinbot.core.plan import Action, ImagePlan
from pinbot.core.trailers import Move
from pinbot.core.upgrade import Edit, Upgrade, is_exclusion
from pinbot.errors import Refusal
from pinbot.pipeline.plan.gather import Gatherer
from pinbot.pipeline.run import Run
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal
from pinbot.proposal.declines import declined_constraints
from pinbot.report import progress
from pinbot.report.evidence import culprits_in_words
from pinbot.tree.inputs import Inputs
from pinbot.tree.snapshot import Snapshot
from pinbot.tree.source import Source
from pinbot.util.text import one_line

_UTF16 = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}


def next_constraints(run: Run, *, retry: bool) -> list[Upgrade]:
    """Return the constraints with which to build the failed images once more. Warn of each that cannot be used."""
    found: list[Upgrade] = []
    if run.plan.new_upgrades:
        return found
    for item in run.items:
        if item.name in run.failures and item.action == Action.BUILD:
            try:
                found += [_usable(run, constraint, retry=retry) for constraint in _against_culprits(run, item)]
            except Refusal as error:
                progress.warn(f"{item.name}: nothing is held back, as {error.message}. To do so, {error.help}")
    return found


def images_to_rebuild(run: Run, constraints: list[Upgrade]) -> list[str]:
    """Return the images that these constraints are for, and those that could not move without them."""
    names = [constraint.users[0] for constraint in constraints]
    return [*names, *run.stopped_by(names)]


def source_for(
    project: Project, proposal: Proposal, uncommitted: Collection[str], new: Sequence[Upgrade] = ()
) -> Source:
    """Return the source for updating a proposal: HEAD with a person's commits, or else with the constraints' lines."""
    if proposal.has_manual_commits:  # its branch has the proposed lines already
        merged = Source.with_branch(project.clone, proposal.branch, proposal.tip, uncommitted)
        return replace(merged, way_out=proposal.way_out)
    source = Source.of_head(project.clone, uncommitted)
    lines: dict[object, Upgrade] = {}
    for constraint in [*proposal.upgrades, *new]:
        try:
            constraint = _with_edit(project, constraint)
            lines.setdefault((constraint.line, *constraint.places), constraint)
        except Refusal:
            if not constraint.is_proposed:
                raise
    if not lines:
        return source
    edited = Source.with_edits(project.clone, list(lines.values()))
    snapshot = Snapshot(project.ini, edited.snapshot.id, uncommitted)
    return replace(edited, snapshot=snapshot, ancestors=[(source.head, source.snapshot)])


def require_held_back(run: Run, item: ImagePlan) -> None:
    """Refuse an image that has a version which its constraints file was to keep out."""
    own = [constraint for constraint in run.plan.new_upgrades if constraint.broke and constraint.users[0] == item.name]
    for platform in item.platforms if own and item.moves and not run.candidates.unbuilt(item) else ():
        gates = run.evidence.peek(run.evidence.gates_slot(item, platform))
        installed = {f"{new.name}!={new.new}" for new in (gates and gates.changes) or [] if new.source == "pip"}
        for constraint in own:
            if constraint.line in installed:
                raise _not_read(f"it still has {constraint.subject} {constraint.new}", constraint.places[0])


def complete_constraints(run: Run, proposal: Proposal, moves: list[Move]) -> tuple[list[Upgrade], list[Move]]:
    """Return the constraints to propose, and the moves less any that was built with a line that is left out.

    Lines can share images, so all are left out if one lacks the pin of an image that reads it.
    """
    moved, promoted = {move.name for move in moves}, {item.name for item in run.remaining_images()}
    used = [each for each in run.source.upgrades or [] if each.is_proposed or promoted.intersection(each.images)]
    stated = {constraint.id for constraint in proposal.upgrades}  # it may have been closed meanwhile
    if all((moved if each.id in stated else promoted).issuperset(each.images) for each in used):
        kept, gone = used, set()
    else:
        kept, gone = [], {name for constraint in used for name in constraint.images}
    lapsed = stated - {constraint.id for constraint in kept}
    of_source = promoted | {item.name for item in run.items if item.action == Action.PROPOSED}
    gone |= {name for each in proposal.upgrades if each.id in lapsed for name in each.users if name not in of_source}
    gone |= run.config.graph.stopped_by(gone & run.config.recipes.keys(), among=moved).keys()
    return kept, [move for move in moves if move.name not in gone]


def _against_culprits(run: Run, item: ImagePlan) -> list[Upgrade]:
    """Return a constraint for each cause of an image's failed check. Of packages that fail together, one will do."""
    failed = next((each for each in run.evidence.seen.get(item.name, {}).values() if each.culprits), None)
    if not failed or not any(culprit["source"] == "pip" for culprit in failed.culprits):
        return []
    if not run.config.recipes[item.name].constraints:
        raise Refusal("its recipe has no 'constraints'", "set that to a file that the build gives to 'pip install -c'")
    others = f" ({culprits_in_words(failed.culprits)})" if len(failed.culprits) > 1 else ""
    broke = one_line(f"check {failed.check} of {item.name}{others}: {'; '.join(failed.problems)}", 300)
    by_cause = {
        culprit["cause"]: Upgrade(culprit["name"], culprit["old"], culprit["new"], [item.name], broke=broke)
        for culprit in failed.culprits
        if culprit["source"] == "pip" and culprit["old"] != culprit["new"]
        if is_exclusion(culprit["name"], culprit["new"])
    }
    if len(by_cause) < len({culprit["cause"] for culprit in failed.culprits}):
        raise Refusal("a culprit is no new release of a pip package", "pin it in the Dockerfile")
    return list(by_cause.values())


def _usable(run: Run, constraint: Upgrade, *, retry: bool) -> Upgrade:
    """Return a constraint with its edit. Refuse if this run may not propose it."""
    constraint = _with_edit(run.project, constraint)
    if any((each.line, each.places) == (constraint.line, constraint.places) for each in run.source.upgrades or []):
        raise _not_read(f"the pull request has {constraint.line} already", constraint.places[0])
    by_hand = f"add '{constraint.line}' to {constraint.places[0]}"
    if run.destination.commits_here or run.source.is_merge:
        raise Refusal("pinbot edits no file on a branch with a person's commits", by_hand)
    if held := [name for name in constraint.images if run.config.recipes[name].hold]:
        raise Refusal(f"{held[0]} reads the same file, and is on hold", f"lift the hold, or {by_hand}")
    if not retry and (url := declined_constraints(run.clone).get(constraint.id)):
        raise Refusal(f"{constraint.line} was declined in {url}", "add --retry")
    return constraint


def _with_edit(project: Project, constraint: Upgrade) -> Upgrade:
    """Return a constraint with its edit of HEAD's file, and with all the images that read that file."""
    name, head = constraint.users[0], Snapshot(project.ini, project.git.head.tree)
    recipe = head.config.recipes.get(name)
    path = head.locate(recipe.constraints).path if recipe and recipe.constraints else ""
    if not head.tree.is_file(path):
        raise Refusal(f"the 'constraints' of {name} names no committed file", "commit one, even if it is empty")
    readers = _readers(project, head, path)
    if name not in readers:
        raise _not_read("the file is not among its inputs", path)

    data = project.git.read(head.id, path) or b""
    encoding = _UTF16.get(data[:2], "utf-8")
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    if constraint.line in (line.partition("#")[0].strip() for line in text.splitlines()):
        raise _not_read(f"the file has {constraint.line} already", path)
    newline = "\r\n" if "\r\n" in text else "\n"
    added = (newline if text and not text.endswith("\n") else "") + constraint.line + newline
    end = len(data.decode(errors="surrogateescape"))
    edit = Edit(path, end, end, added.encode(encoding).decode())
    users = list(dict.fromkeys([name, *readers]))
    return replace(constraint, users=users, images=users, places=[path], edits=[edit])


def _readers(project: Project, snapshot: Snapshot, path: str) -> list[str]:
    """Return the images that have a file among their inputs."""
    gatherer, names = Gatherer(project.clone, project.images, snapshot.config), []
    for name, recipe in snapshot.config.recipes.items():
        with contextlib.suppress(Refusal):  # it cannot be built, which its own plan says
            if recipe.dockerfile and path in Inputs.like(snapshot, recipe, gatherer.pinned(name)).files:
                names.append(name)
    return names


def _not_read(sign: str, path: str) -> Refusal:
    return Refusal(f"its build does not read {path} ({sign})", "give the file to each 'pip install', with -c")
