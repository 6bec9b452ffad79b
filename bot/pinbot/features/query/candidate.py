"""The images that CI should run the committed tree in, for --candidate."""

from __future__ import annotations

from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.request import Request
from pinbot.project.project import Project
from pinbot.report.repeats import warn_each
from pinbot.services.registry.host import Denied
from pinbot.store.candidates import Candidates
from pinbot.util.parallel import parallel_map


def images_for_tree(project: Project, names: list[str], *, or_pin: bool = False) -> dict[str, Reference | None]:
    """The pin, unless a change reaches the image. None for one that has neither a pin nor a Dockerfile.

    With `or_pin`, a changed image that is not built, or that this login may not see, is its pin too, or None.
    """
    pinned = project.config.pinned
    recipes = project.config.recipes
    buildable = [name for name in names if recipes[name].dockerfile or recipes[name].follow]
    images = {name: pinned.get(name) for name in names}
    if not buildable:
        return images

    request = Request(buildable, changed=True, after_build=True, any_base=True)
    planner = Planner.of_head(project, request)
    items = [item for item in planner.plan().images if item.name in buildable and item.name in planner.changed]

    warnings = {item.name: _why_kept(item) for item in items if item.action in (Action.HELD, Action.DECLINED)}

    def find(item: ImagePlan) -> Reference | None:
        try:
            return _image(project, planner.candidates, item)
        except (Refusal, ServiceError) as error:
            if not or_pin or (isinstance(error, ServiceError) and not _is_denied(project, item.name)):
                raise
            instead = "its pin is given, which may lack this tree's changes" if item.pin else "it has no pin to give"
            warnings[item.name] = f"{error.message.removeprefix(f'{item.name}: ')}; {instead}"
            return pinned.get(item.name)

    found = parallel_map(find, items)
    warn_each((name, warnings[name], project.config.place(name)) for name in names if name in warnings)
    return images | {item.name: image for item, image in zip(items, found, strict=True)}


def _image(project: Project, candidates: Candidates, item: ImagePlan) -> Reference:
    why = "; ".join(item.reasons)
    if item.action == Action.UNKNOWN:
        raise ServiceError(f"{item.name}: {why}", item.help)
    if item.action == Action.REFUSED:
        raise Refusal(f"{item.name}: it has changed, and cannot be built: {why}", item.help)
    if item.action in (Action.PROPOSED, Action.VALIDATE):
        return Reference.parse(item.proposed)
    if item.action == Action.TAKE:  # it is followed, and is new or follows another tag
        return Reference.parse(item.source)
    if item.action == Action.BUILD:
        return _in_staging(project, candidates, item)
    return project.config.pin(item.name)


def _is_denied(project: Project, name: str) -> bool:
    """Return whether this login may not read an image's pin or its staging, as a fork's may not."""
    staging = project.config.recipes[name].staging
    try:
        for reference in filter(
            None, (project.config.pinned.get(name), Reference(staging, "latest") if staging else None)
        ):
            project.registry.digest(reference)
    except Denied:
        return True
    return False


def _why_kept(item: ImagePlan) -> str:
    """A hold or a rollback is there to keep CI out of the newer image."""
    held = "it is held: " if item.action == Action.HELD else ""
    return f"it has changed, but keeps its pin: {held}{'; '.join(item.reasons)}"


def _in_staging(project: Project, candidates: Candidates, item: ImagePlan) -> Reference:
    index = None if item.to_build else candidates.source(item).at(candidates.image(item).digest)
    if not index or not project.registry.digest(index):
        raise Refusal(
            f"{item.name}: it is not built for this tree: {'; '.join(item.reasons)}",
            f"run 'pinbot build {item.name} --changed', or wait for the workflow that does",
        )
    return index
