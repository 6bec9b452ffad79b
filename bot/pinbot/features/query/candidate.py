"""The images that CI should run the committed tree in, for --candidate and `resolve`."""

from pinbot.core.config.config import Config
from pinbot.core.formats import FAILED, GATES
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.validation.evidence import Evidence, evidence_tag
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.request import Request
from pinbot.project.images import ImageReader
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.report.evidence import title
from pinbot.services.registry.client import Registry
from pinbot.services.registry.documents import read_document
from pinbot.services.registry.errors import Denied
from pinbot.store.candidates import Candidates
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few


def images_for_tree(project: Project, names: list[str], *, or_pin: bool = False) -> dict[str, Reference | None]:
    """Return each image's pin or, if a change reaches it, its build. None for one with no pin and no Dockerfile.

    With `or_pin`, a changed image that is not built, or that this login may not see, is its pin too, or None.
    """
    config, registry = project.config, project.registry
    pinned, recipes = config.pinned, config.recipes
    buildable = [name for name in names if recipes[name].dockerfile or recipes[name].follow]
    images = {name: pinned.get(name) for name in names}
    if not buildable:
        return images

    request = Request(buildable, changed=True, after_build=True, any_base=True)
    planner = Planner.of_head(project, request)
    items = [item for item in planner.plan().images if item.name in buildable and item.name in planner.changed]

    # A hold or a rollback is there to keep CI out of the newer image.
    kept = {Action.HELD: "it is held: ", Action.DECLINED: ""}
    warnings = {
        item.name: f"it has changed, but keeps its pin: {kept[item.action]}{'; '.join(item.reasons)}"
        for item in items
        if item.action in kept
    }

    def find(item: ImagePlan) -> Reference | None:
        try:
            return _image_for(config, registry, planner.candidates, item)
        except (Refusal, ServiceError) as error:
            if not or_pin or (isinstance(error, ServiceError) and not _is_denied(config, registry, item.name)):
                raise
            instead = "its pin is given, which may lack this tree's changes" if item.pin else "it has no pin to give"
            warnings[item.name] = f"{error.message.removeprefix(f'{item.name}: ')}; {instead}"
            return pinned.get(item.name)

    found = parallel_map(find, items)
    progress.warn_each((name, warnings[name], config.place(name)) for name in names if name in warnings)
    return images | {item.name: image for item, image in zip(items, found, strict=True)}


def _image_for(config: Config, registry: Registry, candidates: Candidates, item: ImagePlan) -> Reference:
    """Return the image that has a changed item's inputs, wherever it is. Refuse one that is not built."""
    why = "; ".join(item.reasons)
    if item.action == Action.UNKNOWN:
        raise ServiceError(f"{item.name}: {why}", item.help)
    if item.action == Action.REFUSED:
        raise Refusal(f"{item.name}: it has changed, and cannot be built: {why}", item.help)
    if item.action in (Action.PROPOSED, Action.VALIDATE):
        return Reference.parse(item.proposed)
    if item.action == Action.TAKE:  # it is followed, and is new or follows another tag
        return Reference.parse(item.source)
    if item.action != Action.BUILD:
        return config.pin(item.name)
    index = None if item.to_build else candidates.source(item).at(candidates.image(item).digest)
    if index and registry.digest(index):
        return index
    help = f"run 'pinbot build {item.name} --changed', or wait for the workflow that does"
    raise Refusal(f"{item.name}: it is not built for this tree: {why}", help)


def _is_denied(config: Config, registry: Registry, name: str) -> bool:
    """Return whether this login may not read an image's pin or its staging, as a fork's may not."""
    staging = config.recipes[name].staging
    try:
        if pin := config.pinned.get(name):
            registry.digest(pin)
        if staging:
            registry.digest(Reference(staging, "latest"))
    except Denied:
        return True
    return False


def resolve(project: Project, name: str, candidate: Reference | None) -> Reference:
    """Return the `candidate` or the pin or, if production lacks that, the same tag in staging."""
    config = project.config
    if candidate and candidate != config.pinned.get(name):
        return candidate
    pin = config.pin(name)
    if project.registry.digest(pin):
        return pin
    staging = config.recipes[name].staging
    if staging and project.registry.digest(fallback := pin._replace(name=staging)):
        _require_unfailed(config, project.images, name, fallback)
        progress.warn(f"{pin} is not in production, so {name} resolves to staging", config.place(name))
        return fallback
    help = "pin an image that exists" if staging else "set 'staging' under [pinbot] to look there too"
    raise Refusal(f"{pin} does not exist{f', nor does {staging} have it' if staging else ''}", help, config.place(name))


def _require_unfailed(config: Config, images: ImageReader, name: str, staged: Reference) -> None:
    """Refuse an image if the latest verdict of its gates, or of one of its checks, is a failure.

    The staging branch's verdict does not count: its jobs resolve the image, and one of them may be run again.
    """
    registry, image = images.registry, images.get(staged)
    prefixes = tuple(evidence_tag(own.digest, "") for own in image.platforms.values()) if image else ()
    stored = [staged.tagged(tag) for tag in registry.tags(staged) if tag.startswith(prefixes)]
    found = filter(None, parallel_map(lambda tag: read_document(registry, tag, Evidence), stored))
    in_order = sorted(found, key=lambda verdict: (verdict.provenance.get("when", ""), verdict.result == FAILED))
    latest = {(verdict.platform, verdict.check): verdict for verdict in in_order}.values()
    counted = {GATES, *(check.name for check in config.recipes[name].checks)}
    if failed := [title(verdict) for verdict in latest if verdict.result == FAILED and verdict.check in counted]:
        problem = f"{name} is not in production, and {staged} failed validation: {first_few(failed)}"
        again = f", or validate this one again: 'pinbot bump {name} --tag {staged.tag}'" if staged.tag else ""
        raise Refusal(problem, f"pin another image{again}", config.place(name))
