"""Find the bump that broke a check or a command, by running today's files in the pin's past images.

Each run gets its own copy of the work tree, and starts at its root. A command's exit code 0 means good,
125 that it cannot tell, and any other bad. An image that is gone is skipped.

examples:
  pinbot bisect ci_gpu --check unit
  pinbot bisect ci_cpu --good v1.2.0 -- pytest tests/test_io.py
"""

from argparse import ArgumentParser, Namespace

from pinbot.commands import diff, flags, shared
from pinbot.errors import UsageError
from pinbot.features.bisect.bisect import Bump, Culprit, bisect, bumps_between
from pinbot.features.local.run import find_check
from pinbot.project.project import Project
from pinbot.report import terminal
from pinbot.util.text import count

_SHOWN = 40


def arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] NAME (--check NAME | -- COMMAND...)"
    add = parser.add_argument
    add("name", metavar="NAME", help="an image")
    add("--good", metavar="REV", help="a git revision whose image is good (default: the first pin)")
    add("--bad", metavar="REV", help="one whose image is bad (default: HEAD)")
    add("--check", type=str.lower, metavar="NAME", help="run and judge this check")
    flags.add_platform(parser)
    flags.add_json(parser)


def run(args: Namespace) -> int:
    if bool(args.check) == bool(args.rest):
        raise UsageError("bisect needs one thing to run", "give --check NAME, or a command after '--'")
    shared.stop_on_sigterm()
    project = Project(args.file)
    recipe = project.config.recipes[project.config.select_one(args.name)]
    test = find_check(recipe, args.check) if args.check else args.rest
    bumps = bumps_between(project.history, project.git, recipe.name, args.good, args.bad)
    culprit = bisect(project, recipe, bumps, test, args.platform)
    if args.json:
        terminal.show_json(_culprit_json(recipe.name, culprit))
    else:
        _show_culprit(recipe.name, culprit)
    return 0


def _culprit_json(name: str, culprit: Culprit) -> dict[str, object]:
    return {
        "name": name,
        "platform": culprit.platform,
        "first_bad": _bump_json(culprit.first_bad),
        "last_good": _bump_json(culprit.last_good),
        "suspects": [_bump_json(bump) | {"reason": why} for bump, why in culprit.suspects],
        "skipped": [_bump_json(bump) | {"reason": why} for bump, why in culprit.skipped],
        "problems": culprit.problems,
        "changes": diff.changes_json(culprit.changes),
        "runs": culprit.runs,
    }


def _bump_json(bump: Bump) -> dict[str, str]:
    return {"commit": bump.commit.id, "subject": bump.commit.subject, "reference": str(bump.pin)}


def _show_culprit(name: str, culprit: Culprit) -> None:
    good, bad = culprit.last_good, culprit.first_bad
    heading = "The first bad image that could be tried" if culprit.suspects else "The first bad image"
    terminal.show(f"{heading} came with {bad.commit.id}: {bad.commit.subject}")
    terminal.show(f"  bad   {bad.pin}\n  good  {good.pin}")
    terminal.show(f"On {culprit.platform}, {'; '.join(culprit.problems)}. Its log: {culprit.log.path}")
    if culprit.suspects:
        terminal.show("\nThe cause may also be one of these, which came between the two:")
    for bump, why in culprit.suspects:
        terminal.show(f"  {bump.commit.id}: {bump.commit.subject} (skipped, as {why})")

    terminal.show("")
    if culprit.changes is None:
        terminal.show("Packages are not compared: one of the two lacks a known package manager.")
    else:
        command = f"'pinbot diff {name} {good.commit.id[:9]} {bad.commit.id[:9]} --all'"
        diff.show_changes(culprit.changes[:_SHOWN], len(culprit.changes), "more change", command)
    skipped = f", and skipped {len(culprit.skipped)}" if culprit.skipped else ""
    terminal.show(f"\nIt ran {count(culprit.runs, 'image')}{skipped}.")
