"""Tries what a bump needs. The areas run side by side."""

import platform
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait

from pinbot import __version__
from pinbot.errors import PinbotError
from pinbot.features.doctor import machine, registries, repository
from pinbot.features.doctor.diagnosis import OK, UNKNOWN, Diagnosis, diagnose, from_error
from pinbot.project.project import Project
from pinbot.util import limits, secrets
from pinbot.util.text import clean

Area = Callable[[Project], Iterator[Diagnosis]]


def examine(project: Project) -> tuple[dict[str, list[Diagnosis]], bool]:
    """Return the findings by area, and whether every area came to its end in time."""
    secrets.conceal_environment()
    areas: dict[str, Area] = {
        "Versions": _versions,
        "This machine": machine.findings,
        "Registries": registries.findings,
        "Repository": repository.findings,
    }
    found: dict[str, list[Diagnosis]] = {name: [] for name in areas}
    pool = ThreadPoolExecutor(len(areas))
    running = {name: pool.submit(_collect, area, project, found[name]) for name, area in areas.items()}
    late = wait(running.values(), timeout=limits.DOCTOR_SECONDS).not_done
    pool.shutdown(wait=False)

    report = {}
    for name, future in running.items():
        report[name] = [_without_secrets(finding) for finding in list(found[name])]
        if future in late:
            help = "see what hangs after the last line above; a throw-away document or image may be left"
            message = f"no answer in {limits.DOCTOR_SECONDS} seconds"
            report[name].append(Diagnosis(UNKNOWN, "the rest", message, help, is_unanswered=True))
        else:
            future.result()
    return report, not late


def _collect(area: Area, project: Project, found: list[Diagnosis]) -> None:
    """Append an area's findings as they come, so that those before a hang are reported."""
    try:
        found.extend(area(project))
    except PinbotError as error:
        found.append(from_error("the rest", error))


def _versions(project: Project) -> Iterator[Diagnosis]:
    system = f"{platform.system()} {platform.machine()}"
    yield Diagnosis(OK, "pinbot", f"{__version__}, with Python {platform.python_version()} on {system}")
    yield diagnose("git", lambda: project.git.text("version").removeprefix("git version "))


def _without_secrets(finding: Diagnosis) -> Diagnosis:
    subject, message, help = map(clean, map(secrets.without_logins, (finding.subject, finding.message, finding.help)))
    return finding._replace(subject=subject, message=message, help=help)
