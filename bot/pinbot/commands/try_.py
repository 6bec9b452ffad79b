"""Build the work tree's images in the local engine, run their gates and checks, and show the verdict.

It counts uncommitted files, needs no registry or login, and writes nothing to a registry, git or GitHub.

examples:
  pinbot try                                  # the images that have changed since their pins
  pinbot try ci_cpu --platform linux/amd64
  pinbot run ci_cpu --local                   # then look inside
"""

import json
from argparse import ArgumentParser, Namespace

from pinbot.commands import diff, flags, shared
from pinbot.core.validation.evidence import Summary
from pinbot.features.local.trial import plan_trial, try_images
from pinbot.pipeline.disk_needs import disk_needs
from pinbot.pipeline.outcome import UNTRIED, as_proposed, outcomes
from pinbot.pipeline.run import Run
from pinbot.report import actions, progress, pull_request, terminal
from pinbot.report.evidence import growth, outcome
from pinbot.report.matrix import HOSTED_PLATFORMS
from pinbot.store.local import local_project
from pinbot.util.text import first_few


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="images, or globs (default: those that changed)")
    flags.add_platform(parser)
    flags.add_jobs(parser)
    parser.add_argument("--dry-run", action="store_true", help="only show what there is to try")
    flags.add_json(parser)


def run(args: Namespace) -> int:
    project = local_project(args.file)
    if args.dry_run:
        tried = plan_trial(project, args.names, args.platform)
        found = outcomes(tried, UNTRIED, args.platform)
        _output_platforms(tried)
        actions.output("disk", str(sum(disk_needs(tried).values())))
    else:
        tried = try_images(project, args.names, args.platform, args.jobs)
        found = outcomes(tried, "passed", args.platform)
    entries = as_proposed(tried, found)
    text = pull_request.body(entries, footer=False) if entries else ""
    changed = any(result.item.moves for result in found)
    if args.json:
        terminal.show_json({"changed": changed, "images": list(map(shared.image_json, found)), "text": text})
    elif found:
        for summary in (entry.summary for entry in entries if entry.summary):
            _show_evidence(summary)
        terminal.show("")
        shared.show_outcomes(found)
    else:
        terminal.show("No image has changed since its pin. Name one to try it anyway.")
    shared.report_to_actions(found, changed, text)
    return tried.exit_code


def _show_evidence(summary: Summary) -> None:
    """Print what a pull request would say of an image."""
    terminal.show(f"\n{summary.name}: {'; '.join(summary.reasons)}\n")
    rows = [[evidence.check, evidence.platform, outcome(evidence)] for evidence in summary.evidence]
    terminal.show_table(("Check", "Platform", "Result"), rows)
    for platform, gates in summary.gates.items():
        if gates.sizes:  # its gates may not have got so far
            terminal.show(f"\n{platform} is {growth(gates.sizes)}")
        if gates.changes is not None:
            diff.show_changes(gates.changes, "--json")
        diff.show_differences(gates.differences)


def _output_platforms(planned: Run) -> None:
    """Set the output `platforms`, and warn of those that GitHub has no runner for."""
    platforms = sorted({platform for item in planned.unfailed() for platform in item.platforms})
    actions.output("platforms", json.dumps(platforms))
    elsewhere = [platform for platform in platforms if platform not in HOSTED_PLATFORMS]
    if elsewhere and actions.is_running():
        progress.warn(f"GitHub's own runners cannot try {first_few(elsewhere)}")
