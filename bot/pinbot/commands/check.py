"""Audit the pins and their copies, as a gate for pull requests. It writes nothing and runs no image.

It exits 1 if it finds an error, and 3 if a look-up failed; warnings leave the exit code alone.

examples:
  pinbot check --against origin/main
  pinbot check --offline    # in a pre-commit hook
"""

from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict

from pinbot.features.check.check import audit
from pinbot.features.check.finding import ERROR, UNKNOWN, WARNING, Finding
from pinbot.project.project import Project
from pinbot.report import actions, markdown, progress, terminal
from pinbot.report.folding import MANY
from pinbot.util.text import count, first_few


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--offline", action="store_true", help="only what needs no network")
    parser.add_argument("--against", metavar="REV", help="also find pins that moved backwards since this revision")
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def run(args: Namespace) -> int:
    project = Project(args.file)
    project.config.require_sound_checks()
    findings = audit(project, args.against, offline=args.offline)
    levels = Counter(finding.level for finding in findings)
    total = f"{count(len(project.config.pinned), 'pin')}: {count(levels[ERROR], 'error')}"
    total += f", {count(levels[WARNING], 'warning')}"
    total += f", {levels[UNKNOWN]} unknown" if levels[UNKNOWN] else ""
    shown = _merge_alike(findings) if len(project.config.recipes) > MANY else findings
    if args.json:
        terminal.show_json(
            [
                {"level": level, "name": name, "file": place.file, "line": place.line, "message": message, "help": help}
                for level, name, place, message, help in findings
            ]
        )
    else:
        for finding in shown:
            terminal.show(f"{finding.level}: {finding.place}: {finding.message}")
            terminal.show(f"help: {progress.pasteable(finding.help)}\n")
        terminal.show(total)
    for finding in shown:
        level = WARNING if finding.level == WARNING else ERROR
        actions.annotate(level, f"{finding.message}\n{finding.help}", finding.place)
    rows = [[finding.level, str(finding.place), finding.message, finding.help] for finding in shown]
    table = markdown.plain_table(("Level", "Where", "Finding", "What to do"), rows) if rows else ""
    actions.summary(f"### pinbot: {total}\n\n{table}")
    return 3 if levels[UNKNOWN] else 1 if levels[ERROR] else 0


def _merge_alike(findings: list[Finding]) -> list[Finding]:
    """Merge the findings that say the same of several images into one, at the first one's place."""
    alike: dict[object, list[Finding]] = defaultdict(list)
    for finding in findings:
        is_of_image = finding.message.startswith(f"{finding.name}: ")
        said = finding.message.removeprefix(f"{finding.name}: ")
        alike[(finding.level, said, finding.help) if is_of_image else finding].append(finding)
    once = []
    for first, *others in alike.values():
        names = first_few([finding.name for finding in (first, *others)])
        once.append(first._replace(message=first.message.replace(first.name, names, 1)) if others else first)
    return once
