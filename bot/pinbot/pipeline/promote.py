"""Promote: copy validated candidates to production, byte for byte, and never over another image."""

from __future__ import annotations

import contextlib
from functools import partial

from pinbot.core.formats import PASSED, STAGING_CI
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Item
from pinbot.core.validation.evidence import Evidence, Summary, summary_tag
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.staging_ci import trial_set
from pinbot.project.platform_pins import digest_to_pin
from pinbot.report import progress
from pinbot.services.registry.client import TagHeld
from pinbot.services.registry.copy import Copier
from pinbot.services.registry.documents import write_document
from pinbot.util.parallel import each, together


def promote(run: Run) -> None:
    evidence: dict[str, list[Evidence]] = {}
    present: dict[Reference, str | None] = {}

    def look(reference: Reference) -> None:
        present[reference] = run.project.registry.digest(reference, ours=True)

    def gather(item: Item) -> None:
        evidence[item.name] = run.evidence.require(item) if item.is_new else []

    def clear(item: Item) -> None:
        new = promoted_as(run, item)
        wanted = {new.tagged(new.tag), _summary_of(new), _summary_of(pinned_as(run, item))}
        together(partial(gather, item), partial(each, look, wanted))
        _require_unused(new, present[new.tagged(new.tag)])

    # Every refusal comes before the first write, so that a group is promoted whole or not at all.
    run.attempt(run.unfailed(), run.candidates.image)
    run.attempt(run.standing(), clear)
    if run.project.settings.staging_branch and any(item.is_new for item in run.standing()):
        images = trial_set(run, run.standing())
        new = [item for item in run.standing() if item.is_new]
        run.attempt(new, lambda item: evidence[item.name].append(_staging_verdict(run, item, images)))
    run.attempt(run.standing(), lambda item: _copy(run, item, evidence[item.name], present))


def promoted_as(run: Run, item: Item) -> Reference:
    return Reference(run.config.production(item.name).name, run.candidates.tag(item), run.candidates.image(item).digest)


def pinned_as(run: Run, item: Item) -> Reference:
    """As `promoted_as`, but a pin that holds one platform's digest stays on that platform."""
    digest = digest_to_pin(run.project, run.config.pinned.get(item.name), run.candidates.image(item))
    return promoted_as(run, item)._replace(digest=digest)


def require_promoted(run: Run, item: Item) -> None:
    """The tag is written last, so with it and the summary all is there."""
    new, registry = promoted_as(run, item), run.project.registry
    has_tag = registry.digest(new.tagged(new.tag)) == new.digest
    if not has_tag or (item.is_new and not registry.digest(_summary_of(new))):
        run.evidence.require(item)  # which says why, if it knows
        raise Refusal(f"{new.tagged(new.tag)} has not been promoted", f"run 'pinbot promote {item.selection}'")


def _require_unused(new: Reference, present: str | None) -> None:
    if present not in (None, new.digest):
        raise _taken(new)


def _taken(new: Reference) -> Refusal:
    return Refusal(
        f"{new.tagged(new.tag)} is another image already, and a production tag is never moved",
        "give the image a new tag; --force does, by rebuilding it",
    )


def _summary_of(image: Reference) -> Reference:
    return image.tagged(summary_tag(image.digest))


def _leave_summary(run: Run, image: Reference, summary: Summary) -> None:
    with contextlib.suppress(TagHeld):  # another run has just left its own
        write_document(run.project.registry, _summary_of(image), summary)


def _staging_verdict(run: Run, item: Item, images: dict[str, str]) -> Evidence:
    found = run.evidence.read(item, run.evidence.ci_slot(item, images))
    if found.result != PASSED:
        raise Refusal(
            f"{STAGING_CI} failed: {found.problems[0]}"
            if found.problems
            else f"{STAGING_CI} has not passed with these images",
            "run 'pinbot validate' with the same names and no --platform; its verdict covers one set of images",
        )
    return found


def _copy(run: Run, item: Item, evidence: list[Evidence], present: dict[Reference, str | None]) -> None:
    registry, image, new = run.project.registry, run.candidates.image(item), promoted_as(run, item)
    source, tagged = run.candidates.source(item), new.tagged(new.tag)
    tasks = [partial(run.candidates.publish, item)]
    for summarized in {new, pinned_as(run, item)}:
        if item.is_new and not present[_summary_of(summarized)]:
            checks = [each.to_json() for each in evidence]
            summary = Summary(item.name, summarized.digest, run.plan.commit, item.reasons, item.pinned_digest, checks)
            tasks.append(partial(_leave_summary, run, summarized, summary))
    if not present[tagged] and source.repository != new.repository:
        tasks.append(partial(Copier(registry, source, new).contents, image.manifest))
    together(*tasks)
    if not present[tagged]:
        # A copy can take an hour. And now that the repository exists, a denial cannot pass for "no such tag".
        _require_unused(new, registry.digest(tagged))
        try:
            registry.put_manifest(tagged, image.manifest)
        except TagHeld:
            raise _taken(new) from None
        if (stored := registry.digest(tagged)) != new.digest:
            raise ServiceError(
                f"{tagged} reads back as {stored or 'missing'}, not {new.digest}",
                "the registry changed the manifest, or something else pushes there; it will not be pinned",
            )
    progress.say(f"promote {item.name}: {tagged}{', earlier' if present[tagged] else ''}", "green")
