"""Promote: copy validated candidates to production, byte for byte, and never over another image."""

import time
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pinbot.core.formats import PASSED, STAGING_CI
from pinbot.core.inputs.fingerprint import without_builder_paths
from pinbot.core.oci.manifest import Manifest
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.core.trailers import Move
from pinbot.core.validation import keys
from pinbot.core.validation.evidence import Evidence, Summary, project_id
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.staging_ci import trial_digests
from pinbot.report import progress
from pinbot.services.registry.client import Registry, TagHeld
from pinbot.services.registry.copy import Copier
from pinbot.store.signatures import predicate_of
from pinbot.store.summaries import first_tag
from pinbot.util.parallel import parallel_map, run_all, run_both


class _Promotion(NamedTuple):
    """An image that may be promoted, and how much of that an earlier run has done."""

    evidence: list[Evidence]
    has_tag: bool
    summarized: dict[Reference, bool]  # the image, and any platform that is pinned alone, to whether it has a summary


def promote(run: Run) -> None:
    """Copy each image that has all its evidence to production, with its summary, signature and tag."""
    # Every refusal comes before the first write, so that a group is promoted whole or not at all.
    run.attempt(run.unfailed(), run.candidates.image)
    promotions = run.attempt(run.remaining_images(), partial(_prepare, run))
    require_signer(run)
    add_staging_passes(run, {name: promotion.evidence for name, promotion in promotions.items()})
    own = [item for item in run.remaining_images() if not run.config.recipes[item.name].follow]
    run.attempt(own, lambda item: _copy(run, item, promotions[item.name]))


def require_signer(run: Run) -> None:
    """Raise an error if an image is to be signed, and this machine cannot sign."""
    if any(_is_to_be_signed(run, item) for item in run.remaining_images()):
        run.signatures.require_signer()


def promoted_as(run: Run, item: ImagePlan) -> Reference:
    """Return the candidate's repository, tag and digest in production."""
    return Reference(run.config.production(item.name).name, run.candidates.tag(item), run.candidates.image(item).digest)


def pinned_as(run: Run, item: ImagePlan) -> Reference:
    """Return the candidate's new pin. One that holds one platform's digest stays on that platform."""
    digest = run.project.images.digest_to_pin(run.config.pinned.get(item.name), run.candidates.image(item))
    return promoted_as(run, item)._replace(digest=digest)


def summary_for(run: Run, item: ImagePlan, digest: str, evidence: list[Evidence]) -> Summary:
    """Return the summary of why an image moves and what it passed."""
    checks, rules = [verdict.to_json() for verdict in evidence], keys.of_rules(run.config, item.name, item.platforms)
    reasons = [without_builder_paths(reason) for reason in item.reasons]
    return Summary(item.name, digest, run.plan.commit, reasons, item.pinned_digest, checks, rules=rules)


def require_promoted(run: Run, item: ImagePlan) -> None:
    """Refuse an image whose promotion is unfinished: it lacks its summary, or its tag, which is written last."""
    if run.config.recipes[item.name].follow:
        _require_published(run, item)
        return
    new, registry = promoted_as(run, item), run.project.registry
    has_tag = registry.digest(new.tagged(new.tag)) == new.digest
    # An earlier promotion says nothing of a new validation, and is no receipt.
    if item.is_new and (item.proposed.endswith(new.digest) or run.candidates.store.needs_receipts):
        run.evidence.require(item)
    move = Move(item.name, item.pin, new, key="")
    help = f"run 'pinbot promote {run.candidates.selection(item)}'"
    if not has_tag or (item.is_new and not run.summaries.has_passes(move)):
        run.evidence.require(item)  # which says why, if it knows
        raise Refusal(f"{new.tagged(new.tag)} has not been promoted", help)
    # An image that was promoted before `sign` was set has its tag already.
    if _is_to_be_signed(run, item) and not (run.signatures.has_signature(new) and run.signatures.has_test_result(new)):
        raise Refusal(f"{new.tagged(new.tag)} has not been signed", help)


def _is_to_be_signed(run: Run, item: ImagePlan) -> bool:
    """Return whether promotion signs an image. A signature says that it was validated, so a retag gets none."""
    return run.project.settings.signing.is_on and item.is_new and not run.config.recipes[item.name].follow


def _prepare(run: Run, item: ImagePlan) -> _Promotion:
    """Refuse an image that lacks evidence or whose tag is taken. Return what is known of its promotion so far."""
    if run.config.recipes[item.name].follow:  # it stays where it is
        _require_published(run, item)
        return _Promotion(run.evidence.require(item) if item.is_new else [], has_tag=True, summarized={})
    new = promoted_as(run, item)
    images = list({new, pinned_as(run, item)})
    tags = [new.tagged(new.tag), *map(first_tag, images)]
    evidence, digests = run_both(
        lambda: run.evidence.require(item) if item.is_new else [],
        lambda: parallel_map(partial(run.project.registry.digest, ours=True), tags),
    )
    tagged, *found = digests
    if tagged not in (None, new.digest):
        raise _taken_tag_error(new)
    return _Promotion(evidence, bool(tagged), dict(zip(images, map(bool, found), strict=True)))


def _require_published(run: Run, item: ImagePlan) -> None:
    """Refuse a followed image whose tag no longer names it, unless the tag is known to move."""
    new = promoted_as(run, item)
    tagged = new.tagged(new.tag)
    if not run.config.recipes[item.name].moving_tag and run.project.registry.digest(tagged) != new.digest:
        help = f"run again; if that tag is meant to move, write 'follow: {new.tag}'"
        raise Refusal(f"{tagged} is no longer the image that was validated", help)


def _taken_tag_error(new: Reference) -> Refusal:
    help = "give the image a new tag; --force does, by rebuilding it"
    return Refusal(f"{new.tagged(new.tag)} is another image already, and a production tag is never moved", help)


def add_staging_passes(run: Run, evidence: dict[str, list[Evidence]]) -> None:
    """Add the staging branch's pass to these new images' evidence, and fail those that have none."""
    new = [item for item in run.remaining_images() if item.is_new and item.name in evidence]
    if not run.project.settings.staging_branch or not new:
        return
    images = trial_digests(run, run.remaining_images())

    def add(item: ImagePlan) -> None:
        found = run.evidence.read(item, run.evidence.ci_slot(item, images))
        if found.result != PASSED:
            problem = f"failed: {found.problems[0]}" if found.problems else "has not passed with these images"
            help = "run 'pinbot validate' with the same names and no --platform; its verdict covers one set of images"
            raise Refusal(f"{STAGING_CI} {problem}", help)
        evidence[item.name].append(found)

    run.attempt(new, add)


def _copy(run: Run, item: ImagePlan, promotion: _Promotion) -> None:
    """Copy an image to production, write its summaries, sign it, and last of all tag it."""
    registry = run.project.registry
    source, new = run.candidates.source(item), promoted_as(run, item)
    manifest, copier = run.candidates.image(item).manifest, Copier(registry, source, new)
    tasks = [partial(run.candidates.publish, item)]
    if item.is_new:
        by = run.clone.provenance.at(time.time()).to_json()
        promoter = project_id(run.clone.remote.url)
        for image, has_summary in promotion.summarized.items():
            summary = summary_for(run, item, image.digest, promotion.evidence)
            summary = replace(summary, provenance=by, promoter=promoter)
            tasks.append(partial(run.summaries.write, image, summary, is_first=not has_summary))
    elif source.repository != new.repository:  # the same image in a new repository keeps its records
        records = tuple(first_tag(image).tag for image in promotion.summarized)
        tasks += [partial(copier.copy_tag, tag) for tag in registry.tags(source) if tag.startswith(records)]
    if not promotion.has_tag and source.repository != new.repository:
        tasks.append(partial(copier.contents, manifest))
    run_all(*tasks)

    if _is_to_be_signed(run, item):
        if not promotion.has_tag:  # by its digest alone, so that no tag names an image that is not signed yet
            registry.put_manifest(new.at(new.digest), manifest)
        ini, ci_run = run.project.location.in_repository, run.clone.provenance.run
        verdicts = predicate_of(promotion.evidence, ini, run.plan.commit, ci_run)
        for image in promotion.summarized:
            earlier = "" if run.signatures.sign(image, verdicts) else ", earlier"
            progress.say(f"sign {item.name}: {image.at(image.digest)}{earlier}", "green")

    if not promotion.has_tag:
        _write_tag(registry, new, manifest)
    progress.say(f"promote {item.name}: {new.tagged(new.tag)}{', earlier' if promotion.has_tag else ''}", "green")


def _write_tag(registry: Registry, new: Reference, manifest: Manifest) -> None:
    """Tag an image in production, unless another has the tag, and check that it reads back."""
    tagged = new.tagged(new.tag)
    # A copy can take an hour. And now that the repository exists, a denial cannot pass for "no such tag".
    if registry.digest(tagged) not in (None, new.digest):
        raise _taken_tag_error(new)
    try:
        registry.put_manifest(tagged, manifest)
    except TagHeld:
        raise _taken_tag_error(new) from None
    stored = registry.digest(tagged)
    if stored != new.digest:
        help = "the registry changed the manifest, or something else pushes there; it will not be pinned"
        raise ServiceError(f"{tagged} reads back as {stored or 'missing'}, not {new.digest}", help)
