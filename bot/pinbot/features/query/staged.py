"""Keeps `resolve` from falling back on an image in staging that failed validation."""

from __future__ import annotations

from pinbot.core.formats import FAILED, GATES
from pinbot.core.oci.reference import Reference
from pinbot.core.validation.evidence import Evidence, evidence_tag
from pinbot.errors import Refusal
from pinbot.project.project import Project
from pinbot.report.evidence import title
from pinbot.services.registry.documents import read_document
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few


def require_unfailed(project: Project, name: str, staged: Reference) -> None:
    """Refuse an image if the latest verdict of its gates, or of one of its checks, is a failure.

    The staging branch's verdict does not count: its jobs resolve the image, and one of them may be run again.
    """
    registry, image = project.registry, project.image(staged)
    prefixes = tuple(evidence_tag(own.digest, "") for own in image.platforms.values()) if image else ()
    stored = [staged.tagged(tag) for tag in registry.tags(staged) if tag.startswith(prefixes)]
    found = filter(None, parallel_map(lambda tag: read_document(registry, tag, Evidence), stored))
    in_order = sorted(found, key=lambda verdict: (verdict.provenance.get("when", ""), verdict.result == FAILED))
    latest = {(verdict.platform, verdict.check): verdict for verdict in in_order}.values()
    counted = {GATES, *(check.name for check in project.config.recipes[name].checks)}
    if failed := [title(verdict) for verdict in latest if verdict.result == FAILED and verdict.check in counted]:
        raise Refusal(
            f"{name} is not in production, and {staged} failed validation: {first_few(failed)}",
            f"pin another image, or validate this one again: 'pinbot bump {name} --tag {staged.tag or 'TAG'}'",
            project.config.place(name),
        )
