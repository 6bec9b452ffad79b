"""Show what a bump would do, and why. It changes nothing.

examples:
  pinbot plan
  pinbot plan 'ci_gpu*' --json > /tmp/plan.json    # for stages on other machines
"""

from __future__ import annotations

import json
import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from pinbot.commands import pipeline
from pinbot.core.matrix import matrix
from pinbot.core.plan import Action, Item
from pinbot.core.text import some
from pinbot.errors import ServiceError
from pinbot.report import actions, markdown, progress, terminal
from pinbot.stages.access import require_access
from pinbot.stages.run import Run


def arguments(parser: ArgumentParser) -> None:
    pipeline.add_request(parser, takes_plan=False)
    parser.add_argument("--check-access", action="store_true", help="also make sure that a bump could push and propose")


def run(args: Namespace) -> int:
    planned = pipeline.start(args)
    if args.check_access:
        require_access(planned)
    return show(args, planned)


def show(args: Namespace, planned: Run) -> int:
    planned.standing()
    plan = replace(planned.plan, images=[_after_failures(planned, item) for item in planned.items])
    if dirty := sorted({path for item in plan.images for path in item.uncommitted}):
        progress.warn(f"commit these before building: {some(dirty, 5)}")
    header = "Image", "Action", "Platforms", "Why"
    rows = [[item.name, item.action, _platforms(item), pipeline.why(item)] for item in plan.images]
    if args.json:
        terminal.show_json(plan.to_json())
    else:
        terminal.show_table(header, rows)
        if not plan.changed and not planned.failures:
            terminal.show("Nothing to do.")
    if "GITHUB_OUTPUT" in os.environ:
        actions.output("matrix", json.dumps(matrix(plan, planned.config.recipes)))
        actions.output("plan", actions.pack(json.dumps(plan.to_json())))
        actions.output("changed", plan.changed)
    actions.summary(f"### pinbot: plan\n\n{markdown.plain_table(header, rows)}")
    return planned.exit_code


def _after_failures(planned: Run, item: Item) -> Item:
    if not item.moves or not (error := planned.failures.get(item.name)):
        return item
    action = Action.UNKNOWN if isinstance(error, ServiceError) else Action.REFUSED
    return replace(item).decide(action, error.message, help=error.help)


def _platforms(item: Item) -> str:
    is_built = item.action == Action.BUILD
    return ", ".join(each + " (in staging)" * (is_built and each not in item.to_build) for each in item.platforms)
