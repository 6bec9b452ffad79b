"""Plans to validate again the images that wait in the proposal and have not passed today's checks and gates."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.plan.groups import whole_image
from pinbot.pipeline.plan.present import Present, as_proposed
from pinbot.pipeline.plan.take import platforms_to_check
from pinbot.store.summaries import Summaries
from pinbot.util.parallel import parallel_map

_REASON = "it is validated again, as its checks or gates have changed"


def revalidations(present: Present, planned: Mapping[str, ImagePlan]) -> dict[str, ImagePlan]:
    """Return the items to add to a plan, or to replace in it. An image need not be named: it is pushed all the same."""
    found = {
        item.name: item
        for item in parallel_map(lambda name: _revalidation(present, name, planned), present.moves)
        if item
    }
    followers = [name for name in present.config.graph.reach(found) if name not in planned]
    return {name: present.item(name).decided(Action.PROPOSED, "it shares its tag") for name in followers} | found


def _revalidation(present: Present, name: str, planned: Mapping[str, ImagePlan]) -> ImagePlan | None:
    project, config, move = present.project, present.config, present.moves[name]
    item = planned.get(name) or as_proposed(present.item(name), move)
    if item.action not in (Action.PROPOSED, Action.RETAG) or name not in config.recipes or config.recipes[name].hold:
        return None
    try:
        if not present.waiting(name) or not Summaries(project, config).is_unproven(move):
            return None
        source = whole_image(present, name, or_proposed=True)
        image = project.image(Reference.parse(source))
        if not image or item.source not in ("", source):  # its group's new tag goes on the pinned image
            return None
        summary = Summaries(project, config).of_move(move)
        item = replace(present.with_baseline(item), platforms=platforms_to_check(config.recipes[name], image))
    except (Refusal, ServiceError) as error:
        return item.stopped_by(error)
    item = replace(item, source=source, tag=item.tag if item.action == Action.RETAG else move.new.tag)
    return item.decided(Action.VALIDATE, *dict.fromkeys([*(summary.reasons if summary else ()), _REASON]))
