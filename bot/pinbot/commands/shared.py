"""What the commands of the pipeline share: their flags, how they start, and how they report."""

from __future__ import annotations

import re
import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter

from pinbot.core import formats
from pinbot.core.oci.platforms import normalize_platform
from pinbot.core.oci.reference import TAG
from pinbot.core.plan import Item
from pinbot.errors import UsageError, suggest
from pinbot.pipeline.plan.start import Request, start_from_head
from pinbot.pipeline.propose.publish import Published
from pinbot.pipeline.run import Run
from pinbot.project.project import Project
from pinbot.report import actions, markdown, progress, terminal
from pinbot.util.text import some


def add_request(parser: ArgumentParser, *, takes_plan: bool = True, builds: bool = True) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="images, or globs (default: all)")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--tag", type=tag, default="", help="take this tag, or 'newest', from staging")
    force = "rebuild without the cache" if builds else "go on with what 'build --force' made"
    source.add_argument("--force", action="store_true", help=force)
    if takes_plan:
        source.add_argument("--plan", metavar="FILE", help="follow a plan from 'pinbot plan --json'")
    parser.add_argument("--retry", action="store_true", help="include images that were declined")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(plan=None, platform=None, builds=builds)


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", type=_positive, default=2, metavar="N", help="builds or checks at once (default: 2)")


def add_platform(parser: ArgumentParser) -> None:
    parser.add_argument("--platform", type=normalize_platform, help="only this platform, such as linux/arm64")


def tag(text: str) -> str:
    if text and not re.fullmatch(TAG, text):
        raise ArgumentTypeError("give only the tag, such as 20230318-060139-2ff41c615")
    return text


def start(args: Namespace) -> Run:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a cancelled job cleans up as Ctrl-C does
    project = Project(args.file)
    if args.plan:
        run = Run.following(project, args.plan, args.names, exactly=bool(args.platform))
    else:
        request = Request(args.names, args.tag, args.force, args.retry, after_build=not args.builds)
        run = Run.planning(project, request, start_from_head(project, request, project.git.uncommitted()))
    platforms = {platform for item in run.unfailed() for platform in item.platforms}
    if args.platform and platforms and args.platform not in platforms:
        raise UsageError(f"none of these images is built for {args.platform}", suggest(args.platform, platforms))
    return run


def why(item: Item) -> str:
    return "; ".join([*item.reasons, *([item.help] if item.action == "declined" else [])])


def finish(args: Namespace, run: Run, result: str, published: Published | None = None) -> int:
    """Report how each image fared. `result` is the word for one that came through."""
    run.spread_failures()
    standing = {item.name: _progress(run, item, result, args.platform) for item in run.standing()}
    header, rows, images = ("Image", "Result", "Why"), [], []
    for item in run.items:
        error, seen = run.failures.get(item.name), run.evidence.seen.get(item.name, {})
        if item.name in standing:
            state, reason = standing[item.name]
        else:
            state = "failed" if error and item.moves else str(item.action)
            reason = error.message.partition("\n")[0] if error else why(item)
        rows.append([item.name, state, reason])
        checks = [seen[key].to_json() for key in sorted(seen)]
        for check in checks:
            del check["inventory"], check["pinned_inventory"]
        problem = {"message": error.message, "help": error.help} if error else None
        images.append({"name": item.name, "result": state, "reasons": item.reasons, "error": problem, "checks": checks})
    changed = published.changed if published else bool(standing)

    if args.json:
        is_shown = published and published.outcome != "none"
        pull = formats.to_json(published, formats.PULL_REQUEST_FIELDS) if is_shown else None
        terminal.show_json({"changed": changed, "images": images, "pull_request": pull})
    else:
        terminal.show_table(header, rows)
        if published:
            show_published(published)
        if not changed and not run.failures:
            terminal.show("Nothing to do.")
    actions.output("changed", changed)
    headline = _headline(run, [state for state, _ in standing.values()])
    actions.summary(f"### pinbot: {headline}\n\n{markdown.plain_table(header, rows)}")
    for name, error in run.failures.items():
        actions.summary(f"**{markdown.text(name)}:** {markdown.text(error.help)}")
    if published:
        output_published(published)
    return run.exit_code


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


def output_published(published: Published) -> None:
    actions.output("pull-request-url", "" if published.outcome == "closed" else published.url)
    if published.url:
        actions.summary(
            f"Pull request {published.outcome}: {markdown.link(published.title or published.url, published.url)}"
        )


def _progress(run: Run, item: Item, result: str, platform: str | None) -> tuple[str, str]:
    """What became of an image that has not failed, and why."""
    if platform and platform not in item.platforms:
        return "skipped", f"it has no {platform}"
    if lacking := run.evidence.not_run(item):
        return "incomplete", f"{some(lacking)} did not run"
    return result, why(item)


def _headline(run: Run, results: list[str]) -> str:
    if run.failures:
        return f"{len(run.failures)} of {len(run.items)} images failed"
    return ", ".join(f"{number} {result}" for result, number in Counter(results).items()) or "nothing to do"


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a whole number from 1 up")
    return int(text)
