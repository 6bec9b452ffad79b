"""Promotion's part in signing."""

from __future__ import annotations

from collections.abc import Iterable

from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.core.validation.attestation import predicate_of
from pinbot.core.validation.evidence import Evidence
from pinbot.errors import Refusal
from pinbot.pipeline.run import Run
from pinbot.report import progress


def is_to_be_signed(run: Run, item: ImagePlan) -> bool:
    """A signature says that this project validated the image, so one that only gets a new tag has none added."""
    return run.project.settings.signing.is_on and item.is_new and not run.config.recipes[item.name].follow


def require_signer(run: Run) -> None:
    if any(is_to_be_signed(run, item) for item in run.remaining_images()):
        run.signatures.require_signer()


def sign(run: Run, item: ImagePlan, images: Iterable[Reference], evidence: list[Evidence]) -> None:
    project = run.project
    verdicts = predicate_of(evidence, project.location.in_repository, run.plan.commit, project.provenance.run)
    for image in images:
        said = f"sign {item.name}: {image.at(image.digest)}"
        is_new = run.signatures.sign(image, verdicts)
        progress.say(said if is_new else f"{said}, earlier", "green")


def require_signed(run: Run, item: ImagePlan, image: Reference) -> None:
    """An image that was promoted before `sign` was set has its tag already."""
    if is_to_be_signed(run, item) and not (
        run.signatures.has_signature(image) and run.signatures.has_test_result(image)
    ):
        raise Refusal(f"{image.tagged(image.tag)} has not been signed", f"run 'pinbot promote {item.selection}'")
