"""What the commands of the pipeline share: how they start, and how they report."""

import os
from argparse import Namespace
from collections import Counter

from pinbot.core import formats
from pinbot.errors import Place, UsageError, suggest
from pinbot.features.alerts.failures import store_reasons
from pinbot.pipeline.outcome import PROPOSED, VALIDATED, Outcome, as_proposed, outcomes
from pinbot.pipeline.plan.request import Request
from pinbot.pipeline.propose.change import Published
from pinbot.pipeline.run import Run
from pinbot.pipeline.same_content import settle_all
from pinbot.pipeline.start import follow_plan, plan_bump
from pinbot.project.location import Location
from pinbot.project.project import Project
from pinbot.report import actions, folding, markdown, progress, pull_request, terminal
from pinbot.report.evidence import caveat
from pinbot.services.git import checkout
from pinbot.services.git.repository import Git
from pinbot.util.grouping import grouped
from pinbot.util.text import first_few

_HEADER = "Image", "Result", "Why"


def start(args: Namespace, *, may_promote: bool = True) -> Run:
    """Return the run that the flags ask for: newly planned, or from a plan's file."""
    if args.changed and (args.tag or args.plan):
        other = "--tag builds nothing" if args.tag else "a plan has chosen its images"
        raise UsageError(f"--changed chooses what to build, and {other}", "drop one of the two")
    if args.constrain and (args.here or args.plan or args.changed or args.tag):
        raise UsageError("--constrain plans new builds for the bot's branch", "drop --here, --plan, --changed, --tag")
    project = Project(args.file, args.base)
    if args.base and not project.clone.remote.name and not project.git.find(f"refs/heads/{project.clone.base}"):
        progress.warn(f"this clone has no branch '{project.clone.base}'")
    push = args.push or (args.check_access and bool(project.clone.remote.name))
    if args.plan:
        run = follow_plan(
            project, args.plan, args.names, exactly=bool(args.platform), push=push, may_promote=may_promote
        )
    else:
        request = Request(
            args.names,
            args.tag,
            args.force,
            args.retry,
            not args.builds,
            changed=args.changed,
            constraints=args.constrain,
        )
        run = plan_bump(project, request, here=args.here, push=push, may_promote=may_promote)
    platforms = {platform for item in run.unfailed() for platform in item.platforms}
    if args.platform and platforms and args.platform not in platforms:
        raise UsageError(f"none of these images is built for {args.platform}", suggest(args.platform, platforms))
    if not args.builds:
        settle_all(run)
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


def finish(
    args: Namespace, run: Run, stage: str, published: Published | None = None, earlier: Run | None = None
) -> int:
    """Report how each image fared, also in an `earlier` run, and return the exit code.

    `stage` names a success, such as "built".
    """
    if run.failures and stage != PROPOSED and args.plan and is_alerting(run):
        store_reasons(run, stage, args.platform)
    run.spread_failures()
    runs = [earlier, run] if earlier else [run]
    found = [outcome for each in runs for outcome in outcomes(each, stage, args.platform)]
    changed = published.changed if published else any(outcome.came_through for outcome in found)
    images = [image_json(outcome) for outcome in found]
    if stage == PROPOSED and run.destination.commits_here:  # JSON has the stage's word, wherever the pins go
        found = [outcome._replace(result="pinned") if outcome.result == PROPOSED else outcome for outcome in found]
    if args.json:
        terminal.show_json({"changed": changed, "images": images, "pull_request": published_json(published)})
    else:
        show_outcomes(found)
        if published and run.destination.commits_here:
            _show_committed(published)
        elif published:
            show_published(published)
        if not changed and not any(each.failures for each in runs):
            terminal.show("Nothing to do.")

    entries = as_proposed(run, found) if stage == VALIDATED and "GITHUB_STEP_SUMMARY" in os.environ else []
    report_to_actions(found, changed, pull_request.body(entries, footer=False) if entries else "")
    if published:
        output_published(published)
    return max(each.exit_code for each in runs)


def is_alerting(run: Run) -> bool:
    """Return whether the run's failures go in an alert. Those off the base branch are their author's to see."""
    project = run.project
    if not project.settings.alerts or run.destination.commits_here or not project.clone.address:
        return False
    return project.clone.is_on_base or project.clone.branch == run.plan.base


def image_json(outcome: Outcome) -> dict[str, object]:
    return {
        "name": outcome.item.name,
        "result": outcome.result,
        "reference": outcome.reference,
        "reasons": outcome.item.reasons,
        "error": outcome.error and outcome.error.to_json(),
        "checks": [evidence.to_brief_json() for evidence in outcome.evidence],
    }


def published_json(published: Published | None) -> dict[str, object] | None:
    is_shown = published and published.outcome != "none"
    return formats.to_json(published, formats.PULL_REQUEST_FIELDS) if is_shown else None


def show_outcomes(found: list[Outcome]) -> None:
    terminal.show_table(_HEADER, folding.table([_table_row(outcome) for outcome in found]))


def report_to_actions(found: list[Outcome], changed: bool, evidence: str) -> None:
    """Set the output `changed`, and write the job's summary, with `evidence` as Markdown."""
    actions.output("changed", changed)
    actions.summary(f"### pinbot: {_headline(found)}\n\n{folding.page(_HEADER, list(map(_table_row, found)))}")
    for help, names in grouped((outcome.error.help, outcome.item.name) for outcome in found if outcome.error).items():
        actions.summary(f"**{markdown.text(first_few(names))}:** {markdown.text(help)}")
    if evidence:
        actions.summary(evidence)


def show_published(published: Published) -> None:
    """Print what became of the bot's pull request, or of its branch."""
    if published.url:
        terminal.show(f"\nPull request {published.outcome}: {published.url}")
    elif published.outcome == "closed":
        terminal.show(f"\n{published.branch} has nothing left to propose, and was deleted:\n{published.body}")
    elif published.changed:
        terminal.show_markdown(f"\n# {published.title}\n\n{published.body}")
        progress.say(f"\n{published.next_step}")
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
        link = markdown.link(published.title or published.url, published.url)
        actions.summary(f"Pull request {published.outcome}: {link}")


def _table_row(outcome: Outcome) -> list[str]:
    result = outcome.result if outcome.error else outcome.result + caveat(outcome.evidence)
    return [outcome.item.name, result, outcome.why]


def _headline(found: list[Outcome]) -> str:
    """Return the run's result in a few words, such as "2 of 5 images failed"."""
    failures = sum(bool(outcome.error) for outcome in found)
    if failures:
        return f"{failures} of {len(found)} images failed"
    results = Counter(outcome.result for outcome in found if outcome.came_through)
    if not results:
        return "nothing to do"
    said = ", ".join(f"{number} {result}" for result, number in results.items())
    return said + caveat(evidence for outcome in found for evidence in outcome.evidence)
