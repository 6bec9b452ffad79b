"""The same content is no bump: takes out of a run the refreshes that gave what is pinned already.

Only a build tells, so a plan cannot. Each stage asks here, and gets the same answer from the same builds.
"""

import threading

from pinbot.core.contents.differences import LOGS_AND_CACHES, changes_that_matter, settings_of
from pinbot.core.formats import FAILED, PASSED, SAME_CONTENT
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.validation.evidence import Evidence, evidence_tag
from pinbot.core.validation.inventory import inventory_of
from pinbot.errors import Refusal
from pinbot.pipeline.plan import decide
from pinbot.pipeline.run import Run
from pinbot.report import progress
from pinbot.services.registry.errors import Corrupt
from pinbot.store.refreshes import Refresh
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few, one_line


def settle_all(run: Run) -> None:
    """Settle each image of the run. Then a group takes a new tag only if one of its members still needs that."""
    if not any(item.refresh for item in run.plan.images):
        return
    run.attempt(run.unfailed(), lambda item: settle(run, item))
    images = run.project.images
    for names in run.graph.groups:
        if staying := {name: images.whole_reference(run.staying[name]) for name in names if name in run.staying}:
            for member in decide.group_with_staying([run.candidates.items[name] for name in names], staying):
                run.revise(member)


def settle(run: Run, item: ImagePlan) -> ImagePlan:
    """Return an item as the builds so far leave it, and have the run go on with that.

    A refresh with the pinned content is current. A child of such an image is built on its pin, if at all.
    """
    planned = item = run.candidates.items[item.name]
    if item.action != Action.BUILD:
        return item
    staying = [name for name in item.moving_parents if not settle(run, run.candidates.items[name]).is_new]
    if staying:
        item = _on_staying_parents(run, item, staying)
    if item.action == Action.BUILD and (refresh := _refresh_with_pinned_content(run, item)):
        run.unchanged[item.name] = refresh
        item = item.decided(Action.CURRENT, *item.reasons, "its refresh gave the same content")
    if not item.is_new:
        pin = Reference.parse(item.pin)._replace(digest=item.pinned_digest) if item.action == Action.CURRENT else None
        run.staying[item.name] = pin or Reference.parse(item.proposed)
    if item is not planned:
        run.revise(item)
    return item


def record_refreshes(run: Run) -> None:
    """Store in production that these refreshes have been done, so that no run repeats them before their time."""
    done = [item for item in run.items if item.name in run.unchanged]
    run.attempt(done, lambda item: run.refreshes.write(item, run.unchanged[item.name]))


def _on_staying_parents(run: Run, item: ImagePlan, parents: list[str]) -> ImagePlan:
    """Return a child on the images that these parents keep. With no other reason for a build, it stays too."""
    images = {name: run.staying[name] for name in parents}
    item = decide.on_staying_parents(item, {name: str(image.at(image.digest)) for name, image in images.items()})
    if item.moving_parents:
        return item
    proposed = Reference.parse(item.proposed) if item.proposed else None
    waiting = run.project.images.get(proposed.at(proposed.digest)) if proposed else None
    is_same = item.refresh and run.refreshes.gave_pinned_content(item)
    return decide.unless_built(item, decide.PinFacts(run.pinned(item), None, waiting, is_same))


def _refresh_with_pinned_content(run: Run, item: ImagePlan) -> Refresh | None:
    """Return the record of a refresh that is built on every platform, and has the pinned content on each."""
    pinned = run.pinned(item) if item.refresh else None
    if not pinned or not decide.has_parents_of(item, pinned) or set(pinned.platforms) != set(item.platforms):
        return None
    # A job compares its own platform even if others are still missing, which spares later jobs the download.
    built = set(item.platforms) - set(run.candidates.unbuilt(item))
    with run.turns_to_compare.get(item.name, threading.Lock):  # its other platforms and its children ask too
        is_same = parallel_map(lambda platform: _has_pinned_content(run, item, pinned, platform), built)
    if not all(is_same) or built != set(item.platforms):
        return None
    build = run.candidates.image(item)
    return Refresh(item.pinned_digest, build.digest, build.fingerprint, int(build.refreshed))


def _has_pinned_content(run: Run, item: ImagePlan, pinned: Image, platform: str) -> bool:
    """Return whether one platform's build has the pinned content. The answer is stored like a verdict."""
    old, new = pinned.platforms[platform], run.candidates.image(item, platform).platforms[platform]
    if settings_of(old) != settings_of(new):
        return False
    store, volatile = run.candidates.store, run.config.recipes[item.name].volatile
    key = hash_of([SAME_CONTENT, old.digest, LOGS_AND_CACHES, sorted(volatile)])
    tag = store.repository(item.name).tagged(evidence_tag(new.digest, key))
    if known := store.read_document(tag, Evidence):
        return known.result == PASSED
    try:
        with progress.task(f"compare {item.name} ({platform}) with its pin"):
            before = run.file_tables.contents(Reference.parse(item.pin).at(old.digest), old)
            after = run.file_tables.contents(run.candidates.platform_image(item, platform), new)
        changed = changes_that_matter(before.files, after.files, volatile)
    except (Refusal, Corrupt):  # the gates report a damaged build, and a damaged pin must be replaced
        return False
    result = FAILED if changed else PASSED
    store.write_document(tag, Evidence(SAME_CONTENT, platform, new.digest, result, run.plan.commit))
    said = f"differs from its pin in {first_few([one_line(path) for path in changed])}" if changed else "is as pinned"
    if changed and item.fingerprint == pinned.fingerprint and inventory_of(before, {}) == inventory_of(after, {}):
        said += "; no package changed, so list under 'volatile' any path that differs after every build"
    progress.say(f"{item.name}: its content on {platform} {said}")
    return not changed
