"""The findings of `pinbot check`."""

from __future__ import annotations

from collections.abc import Iterator

from pinbot.features.check.aliases import alias_findings
from pinbot.features.check.behind import pins_behind
from pinbot.features.check.copies import copy_findings
from pinbot.features.check.finding import WARNING, Finding
from pinbot.features.check.pins import Auditor
from pinbot.features.check.signatures import signature_findings
from pinbot.features.check.variants import variant_findings
from pinbot.project.history import History
from pinbot.project.project import Project
from pinbot.project.retired import retired_pins
from pinbot.util.parallel import parallel_map


def audit(project: Project, against: str | None, *, offline: bool) -> list[Finding]:
    history = project.local_history if offline else project.history
    retired = retired_pins(project.git, project.config, history)
    auditor = Auditor(project, history, against, retired, offline=offline)
    findings = [finding for found in parallel_map(auditor.image, project.config.recipes) for finding in found]
    findings += auditor.general
    findings += copy_findings(project, offline=offline)
    findings += variant_findings(project, retired, offline=offline)
    findings += _behind(project, history, offline=offline)
    if not offline:
        findings += alias_findings(project)
        findings += signature_findings(project)
    return sorted(findings, key=lambda finding: (finding.place.file, finding.place.line))


def _behind(project: Project, history: History, *, offline: bool) -> Iterator[Finding]:
    for name, reasons in pins_behind(project, history, offline=offline).items():
        message = f"{name} is behind its inputs: {'; '.join(reasons)}"
        help = (
            f"CI in the pin does not test this change: see 'pinbot try {name}', "
            f"and use 'pinbot get {name} --candidate' in CI until a bump moves the pin; "
            "after a rollback or a decline, that takes another change or --retry"
        )
        yield Finding(WARNING, name, project.config.place(name), message, help)
