"""What the commands of the pipeline share: their flags, how they start, and how they report."""

from __future__ import annotations

import os
import re
import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter, defaultdict

from pinbot.core import formats
from pinbot.core.oci.platforms import normalize_platform
from pinbot.core.oci.reference import TAG
from pinbot.errors import Place, UsageError, suggest
from pinbot.features.alerts.failures import store_reasons
from pinbot.pipeline.outcome import PROPOSED, VALIDATED, Outcome, as_proposed, outcomes
from pinbot.pipeline.plan.request import Request
from pinbot.pipeline.propose.change import Published
from pinbot.pipeline.run import Run
from pinbot.pipeline.start import follow_plan, plan_bump
from pinbot.project.location import Location
from pinbot.project.project import Project
from pinbot.report import actions, folding, markdown, progress, pull_request, terminal
from pinbot.report.evidence import caveat
from pinbot.services.git import checkout
from pinbot.services.git.repository import Git
from pinbot.util.text import first_few

_HEADER = "Image", "Result", "Why"


def add_request(parser: ArgumentParser, *, takes_plan: bool = True, builds: bool = True) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="images, or globs (default: all)")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--tag", type=tag, default="", help="take this tag, or 'newest', from staging")
    force = "rebuild without the cache" if builds else "go on with what 'build --force' made"
    source.add_argument("--force", action="store_true", help=force)
    if takes_plan:
        source.add_argument("--plan", metavar="FILE", help="follow a plan from 'pinbot plan --json'")
    parser.add_argument("--changed", action="store_true", help="only images that changes to the repository reach")
    parser.add_argument("--base", metavar="BRANCH", help="the branch to propose against, in place of the setting")
    parser.add_argument("--here", action="store_true", help="for pins on the checked-out branch, with no pull request")
    parser.add_argument("--retry", action="store_true", help="include images that were declined")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(plan=None, platform=None, push=False, check_access=False, builds=builds)


def add_push(parser: ArgumentParser) -> None:
    parser.add_argument("--push", action="store_true", help="with --here: push, and comment on the pull request")


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", type=_positive, default=2, metavar="N", help="builds or checks at once (default: 2)")


def add_platform(parser: ArgumentParser) -> None:
    parser.add_argument("--platform", type=normalize_platform, help="only this platform, such as linux/arm64")


def tag(text: str) -> str:
    if text and not re.fullmatch(TAG, text):
        raise ArgumentTypeError("give only the tag, such as 20230318-060139-2ff41c615")
    return text


def stop_on_sigterm() -> None:
    """Make a cancelled job clean up as Ctrl-C does."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def start(args: Namespace) -> Run:
    """Return the run that the flags ask for: newly planned, or from a plan's file."""
    stop_on_sigterm()
    if args.changed and (args.tag or args.plan):
        other = "--tag builds nothing" if args.tag else "a plan has chosen its images"
        raise UsageError(f"--changed chooses what to build, and {other}", "drop one of the two")
    project = Project(args.file, args.base)
    if args.base and not project.address and not project.git.find(f"refs/heads/{project.base}"):
        progress.warn(f"this clone has no branch '{project.base}'")
    push = args.push or (args.check_access and bool(project.address))
    if args.plan:
        run = follow_plan(project, args.plan, args.names, exactly=bool(args.platform), push=push)
    else:
        request = Request(args.names, args.tag, args.force, args.retry, not args.builds, changed=args.changed)
        run = plan_bump(project, request, here=args.here, push=push)
    platforms = {platform for item in run.unfailed() for platform in item.platforms}
    if args.platform and platforms and args.platform not in platforms:
        raise UsageError(f"none of these images is built for {args.platform}", suggest(args.platform, platforms))
    return run


def start_to_commit(args: Namespace) -> Run:
    """Return the run for a command that ends in a commit, which --here makes on the checked-out branch."""
    if args.push and not args.here:
        raise UsageError("--push needs --here", "without --here, the bot's branch is always pushed")
    if args.here or args.plan:
        checkout.resume(Git(Location(args.file).root))  # first, since a killed run may have left the INI half way
    run = start(args)
    if args.here and not run.destination.commits_here:
        raise UsageError("the plan was not made with --here", "plan again with it", Place(args.plan))
    return run


def finish(args: Namespace, run: Run, stage: str, published: Published | None = None) -> int:
    """Report how each image fared. `stage` is the word for one that came through."""
    if run.failures and stage != PROPOSED and args.plan and is_alerting(run):
        store_reasons(run, stage, args.platform)
    run.spread_failures()
    found = outcomes(run, stage, args.platform)
    changed = published.changed if published else any(outcome.came_through for outcome in found)
    if args.json:
        is_shown = published and published.outcome != "none"
        pull = formats.to_json(published, formats.PULL_REQUEST_FIELDS) if is_shown else None
        terminal.show_json(
            {"changed": changed, "images": [image_json(outcome) for outcome in found], "pull_request": pull}
        )
    else:
        show_outcomes(found)
        if published and run.destination.commits_here:
            _show_committed(published)
        elif published:
            show_published(published)
        if not changed and not run.failures:
            terminal.show("Nothing to do.")

    entries = as_proposed(run, found) if stage == VALIDATED and "GITHUB_STEP_SUMMARY" in os.environ else []
    report_to_actions(found, changed, pull_request.body(entries, footer=False) if entries else "")
    if published:
        output_published(published)
    return run.exit_code


def is_alerting(run: Run) -> bool:
    """Return whether the run's failures go in an alert. Those off the base branch are their author's to see."""
    project = run.project
    if not project.settings.alerts or run.destination.commits_here or not project.address:
        return False
    return project.is_on_base or project.branch == run.plan.base


def image_json(outcome: Outcome) -> dict[str, object]:
    error = outcome.error
    return {
        "name": outcome.item.name,
        "result": outcome.result,
        "reference": outcome.reference,
        "reasons": outcome.item.reasons,
        "error": {"message": error.message, "help": error.help} if error else None,
        "checks": [outcome.to_brief_json() for outcome in outcome.evidence],
    }


def show_outcomes(found: list[Outcome]) -> None:
    terminal.show_table(_HEADER, folding.table(_rows(found)))


def report_to_actions(found: list[Outcome], changed: bool, evidence: str) -> None:
    """Set the output `changed`, and write the job's summary, with `evidence` as Markdown."""
    actions.output("changed", changed)
    actions.summary(f"### pinbot: {_headline(found)}\n\n{folding.page(_HEADER, _rows(found))}")
    needing: dict[str, list[str]] = defaultdict(list)
    for outcome in found:
        if outcome.error:
            needing[outcome.error.help].append(outcome.item.name)
    for help, names in needing.items():
        actions.summary(f"**{markdown.text(first_few(names))}:** {markdown.text(help)}")
    if evidence:
        actions.summary(evidence)


def show_published(published: Published) -> None:
    if published.url:
        terminal.show(f"\nPull request {published.outcome}: {published.url}")
    elif published.outcome == "closed":
        terminal.show(f"\n{published.branch} is no longer needed, and was deleted:\n{published.body}")
    elif published.changed:
        terminal.show(f"\n# {published.title}\n\n{published.body}")
        progress.say(f"\nThere is no GitHub remote, so the commit is on a local branch: git merge {published.branch}")
    elif published.outcome == "unchanged":
        terminal.show(f"\n{published.branch} is waiting to be merged.")


def _show_committed(published: Published) -> None:
    if published.outcome in ("committed", "pushed"):
        terminal.show(f"\nThe pins are {published.outcome} on {published.branch}.")
    if published.url:
        terminal.show(f"The evidence is in a comment on {published.url}")


def output_published(published: Published) -> None:
    """Give Actions the pull request's address, as an output and in the job's summary."""
    actions.output("pull-request-url", "" if published.outcome == "closed" else published.url)
    if published.url:
        actions.summary(
            f"Pull request {published.outcome}: {markdown.link(published.title or published.url, published.url)}"
        )


def _rows(found: list[Outcome]) -> list[list[str]]:
    rows = []
    for outcome in found:
        result = outcome.result if outcome.error else outcome.result + caveat(outcome.evidence)
        rows.append([outcome.item.name, result, outcome.why])
    return rows


def _headline(found: list[Outcome]) -> str:
    failures = sum(bool(outcome.error) for outcome in found)
    if failures:
        return f"{failures} of {len(found)} images failed"
    results = Counter(outcome.result for outcome in found if outcome.came_through)
    if not results:
        return "nothing to do"
    said = ", ".join(f"{number} {result}" for result, number in results.items())
    return said + caveat(evidence for outcome in found for evidence in outcome.evidence)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a whole number from 1 up")
    return int(text)
