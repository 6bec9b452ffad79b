"""Try what a bump will need on this machine and your services, in under a minute and with no build.

It writes a throw-away document to staging and production, and deletes it where it can. It exits 1 if
something would stop a bump, and 3 if a service did not answer. The report holds no credential.

examples:
  pinbot doctor
  pinbot doctor --json
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter

from pinbot.core import formats
from pinbot.features.doctor.diagnosis import FAILED, OK, UNKNOWN, WARNING, Diagnosis
from pinbot.project.project import Project
from pinbot.report import actions, markdown, terminal
from pinbot.util.text import count


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def run(args: Namespace) -> int:
    from pinbot.features.doctor.examine import examine  # which loads the Docker SDK, and --help must not

    areas, is_complete = examine(Project(args.file))
    findings = [finding for found in areas.values() for finding in found]
    states = Counter(finding.state for finding in findings)
    total = f"{states[OK]} ok, {states[FAILED]} failed, {count(states[WARNING], 'warning')}, {states[UNKNOWN]} unknown"
    if args.json:
        terminal.show_json([_as_json(area, finding) for area, found in areas.items() for finding in found])
    else:
        _show_areas(areas)
        terminal.show(total)
    rows = [[finding.state, finding.subject, finding.message, finding.help] for finding in findings]
    table = markdown.plain_table(("State", "Subject", "Finding", "What to do"), rows)
    actions.summary(f"### pinbot doctor: {total}\n\n{table}")

    exit_code = 1 if states[FAILED] else 3 if any(finding.is_unanswered for finding in findings) else 0
    if not is_complete:  # Python would wait for the threads that still wait for a service
        sys.stdout.flush()
        os._exit(exit_code)
    return exit_code


def _as_json(area: str, finding: Diagnosis) -> dict[str, object]:
    return {"area": area} | formats.to_json(finding, formats.DOCTOR_FIELDS)


def _show_areas(areas: dict[str, list[Diagnosis]]) -> None:
    for area, findings in areas.items():
        terminal.show(area)
        for finding in findings:
            terminal.show_wrapped(f"  {finding.state:<9}", f"{finding.subject}: {finding.message}")
            if finding.help:
                terminal.show_wrapped(" " * 11, f"help: {finding.help}")
        terminal.show("")
