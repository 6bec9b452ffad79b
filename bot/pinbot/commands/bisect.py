"""Find the bump, and the package in it, that broke a check or a command.

It runs today's files in the pin's past images, and then in the first bad one with packages put back
from the last good one. With --candidate or --tag it does only the second, from the pinned image.

Each run gets its own copy of the work tree, and starts at its root. A command's exit code 0 means good,
125 that it cannot tell, and any other bad. An image that is gone is skipped.

examples:
  pinbot bisect ci_gpu --candidate --check unit
  pinbot bisect ci_gpu --check unit
  pinbot bisect ci_cpu --good v1.2.0 -- pytest tests/test_io.py
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from pinbot.commands import diff, flags
from pinbot.core.config.checks import command_as_check
from pinbot.errors import UsageError
from pinbot.features.bisect.bisect import Boundary, Bump, bisect, bisect_packages, bisect_within, bumps_between
from pinbot.features.local.run import find_candidate, find_check, find_tag
from pinbot.pipeline.lookup import pinned_image
from pinbot.pipeline.validate.trials import Answer
from pinbot.project.project import Project
from pinbot.report import terminal
from pinbot.report.evidence import culprits_in_words
from pinbot.util.text import count


def arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] NAME (--check NAME | -- COMMAND...)"
    add = parser.add_argument
    add("name", metavar="NAME", help="an image")
    add("--good", metavar="REV", help="a git revision whose image is good (default: the first pin)")
    add("--bad", metavar="REV", help="one whose image is bad (default: HEAD)")
    add("--candidate", action="store_true", help="search the image that a bump would propose, against the pin")
    add("--tag", type=flags.parse_tag, default="", help="search this tag from staging or production, against the pin")
    add("--check", type=str.lower, metavar="NAME", help="run and judge this check")
    flags.add_platform(parser)
    flags.add_json(parser)


def run(args: Namespace) -> int:
    if bool(args.check) == bool(args.rest):
        raise UsageError("bisect needs one thing to run", "give --check NAME, or a command after '--'")
    if (args.candidate or args.tag) and (args.good or args.bad):
        raise UsageError("--good and --bad are for the pin's history", "drop them, or --candidate and --tag")
    project = Project(args.file)
    recipe = project.config.recipes[project.config.select_one(args.name)]
    check = find_check(recipe, args.check) if args.check else command_as_check(args.rest)
    check = replace(check, excuses_pinned_failures=True)  # what always failed is not what it looks for
    if args.candidate or args.tag:
        pinned = pinned_image(project, recipe.name)
        new = find_tag(project, recipe, args.tag) if args.tag else find_candidate(project, recipe.name, args.platform)
        platform, answer = bisect_packages(project, recipe, pinned, new, check, args.platform)
        _show_answer(args, {"name": recipe.name, "platform": platform}, answer)
        return 0 if answer.culprits else 1
    bumps = bumps_between(project, recipe.name, args.good, args.bad)
    found = bisect(project, recipe, bumps, check, args.platform)
    if not args.json:
        _show_boundary(recipe.name, found)
    answer = bisect_within(project, recipe, found, check)
    _show_answer(args, _boundary_json(recipe.name, found), answer._replace(runs=found.runs + answer.runs))
    return 0


def _show_answer(args: Namespace, fields: dict[str, object], answer: Answer) -> None:
    if args.json:
        terminal.show_json(fields | {"runs": answer.runs, "culprits": answer.culprits, "unknown": answer.unknown})
    else:
        said = culprits_in_words(answer.culprits) if answer.culprits else f"The culprit is unknown: {answer.unknown}"
        terminal.show(f"{said}\nIt took {count(answer.runs, 'run')}.")


def _boundary_json(name: str, found: Boundary) -> dict[str, object]:
    return {
        "name": name,
        "platform": found.platform,
        "first_bad": _bump_json(found.first_bad),
        "last_good": _bump_json(found.last_good),
        "suspects": [_bump_json(bump) | {"reason": why} for bump, why in found.suspects],
        "skipped": [_bump_json(bump) | {"reason": why} for bump, why in found.skipped],
        "problems": found.problems,
        "changes": diff.changes_json(found.changes),
    }


def _bump_json(bump: Bump) -> dict[str, str]:
    return {"commit": bump.commit.id, "subject": bump.commit.subject, "reference": str(bump.pin)}


def _show_boundary(name: str, found: Boundary) -> None:
    good, bad = found.last_good, found.first_bad
    heading = "The first bad image that could be tried" if found.suspects else "The first bad image"
    terminal.show(f"{heading} came with {bad.commit.id}: {bad.commit.subject}")
    terminal.show(f"  bad   {bad.pin}\n  good  {good.pin}")
    terminal.show(f"On {found.platform}, {'; '.join(found.problems)}. Its log: {found.log.path}")
    if found.suspects:
        terminal.show("\nThe cause may also be one of these, which came between the two:")
    for bump, why in found.suspects:
        terminal.show(f"  {bump.commit.id}: {bump.commit.subject} (skipped, as {why})")

    terminal.show("")
    diff.show_changes(found.changes, f"'pinbot diff {name} {good.commit.id[:9]} {bad.commit.id[:9]} --all'")
    skipped = f", and skipped {len(found.skipped)}" if found.skipped else ""
    terminal.show(f"\nIt ran {count(found.runs, 'image')}{skipped}.")
