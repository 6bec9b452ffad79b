"""Chooses the commit that an image's tag and `revision` label name: one that holds the image's inputs."""

from __future__ import annotations

from dataclasses import replace

from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.inputs.needs import Inheritance
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import Refusal, UsageError
from pinbot.pipeline.plan.start import Start
from pinbot.project.project import Project
from pinbot.proposal import commits
from pinbot.proposal.upgrades import edit_commit
from pinbot.tree.inputs import Inputs
from pinbot.tree.snapshot import Snapshot


def with_revisions(project: Project, start: Start, items: list[ImagePlan]) -> list[ImagePlan]:
    """That is HEAD, unless a person's commits on the bot's branch change the inputs.

    Then it is that branch's tip or, if both sides change them, the merge that proposing will push.
    For an upgrade, it is the commit of its edits.
    """
    if start.upgrades and not start.branch_commit:
        commit = edit_commit(project, start.upgrades, start.snapshot.id)
        return [replace(item, commit=commit) if item.action == Action.BUILD else item for item in items]
    if not start.branch_commit:
        return items
    head, tip = project.git.commits([start.commit, start.branch_commit])
    at_head, at_tip = Snapshot(project, head.tree), Snapshot(project, tip.tree)

    def revision(item: ImagePlan) -> str:
        if item.action != Action.BUILD or _holds(at_head, item):
            return ""
        if project.git.is_ancestor(head.id, tip.id) or _holds(at_tip, item):
            return tip.id
        return commits.merge_commit(project, start.snapshot.id, start.proposal.branch, tip.id, head.id)

    return [replace(item, commit=revision(item)) for item in items]


def _holds(snapshot: Snapshot, item: ImagePlan) -> bool:
    try:
        recipe = snapshot.config.recipes.get(item.name)
        if not recipe or not recipe.dockerfile:
            return False
        args = {platform: recipe.args_for(platform) for platform in item.platforms}
        inputs = Inputs(snapshot, recipe, args, Inheritance.from_settings(item.settings))
    except (UsageError, Refusal):
        return False
    return hash_of(inputs.files) == item.files_hash and inputs.settings(item.bases) == item.settings
