"""Show what a bump would do, and why. It changes nothing.

examples:
  pinbot plan
  pinbot plan 'ci_gpu*' --json > /tmp/plan.json    # for stages on other machines
"""

import json
import os
import re
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from pinbot.commands import flags, shared
from pinbot.core.plan import Action, ImagePlan, Plan
from pinbot.pipeline.access import require_access
from pinbot.pipeline.disk_needs import disk_needs
from pinbot.pipeline.outcome import why
from pinbot.pipeline.run import Run
from pinbot.project.project import Project
from pinbot.report import actions, folding, progress, terminal
from pinbot.report.matrix import jobs, matrix
from pinbot.services.github.address import WORKFLOWS
from pinbot.util.text import first_few, size

_PACKED_BYTES = 131_000  # an input is an environment variable, of which Linux allows 128 KiB with its name
_FROM_SECRET = re.compile(r"""\b(?:SET_)?(\w+)["']?: +(?:[>|][-+]?\s+)?(?:(?!: ).)*?\$\{\{[^}]*\bsecrets\b""")


def arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser, takes_plan=False)
    flags.add_constrain(parser)
    parser.add_argument("--check-access", action="store_true", help="also make sure that a bump could push and propose")


def run(args: Namespace) -> int:
    planned = shared.start(args, may_promote=False)
    if args.check_access:
        planned.destination.disarm(planned)
        require_access(planned)
    return show(args, planned)


def show(args: Namespace, planned: Run) -> int:
    """Print the plan, give it to Actions, and return the exit code."""
    plan = with_failures_marked(planned)
    dirty = {path for item in plan.images for path in item.uncommitted} | set(planned.project.uncommitted_data)
    if dirty:
        progress.warn(f"commit these before building: {first_few(sorted(dirty), 5)}")
    header = "Image", "Action", "Platforms", "Why"
    rows = [[item.name, item.action, _platforms_cell(item), why(item)] for item in plan.images]
    if args.json:
        terminal.show_json(plan.to_json() | {"jobs": jobs(plan, planned.config)})
    else:
        terminal.show_table(header, folding.table(rows))
        if not plan.changed and not planned.failures:
            terminal.show("Nothing to do.")
    output(plan, planned)
    actions.summary(f"### pinbot: plan\n\n{folding.page(header, rows)}")
    return planned.exit_code


def with_failures_marked(planned: Run) -> Plan:
    """Return the plan with each image that has failed since marked as refused or unknown."""
    planned.spread_failures()
    images = []
    for item in planned.items:
        error = planned.failures.get(item.name)
        images.append(item.stopped_by(error) if error and item.moves else item)
    return replace(planned.plan, images=images)


def output(plan: Plan, planned: Run) -> None:
    """Set the outputs `matrix`, `plan` and `changed`, for a workflow's later jobs."""
    if "GITHUB_OUTPUT" in os.environ:
        actions.output_json("matrix", matrix(plan, planned.config, disk_needs(planned)))
        actions.output("plan", _packed(plan, planned.project))
        actions.output("changed", plan.changed)


def _packed(plan: Plan, project: Project) -> str:
    """Return the plan as an output that Actions does not take for a secret, and warn if it is too long."""
    packed = actions.pack(json.dumps(plan.to_json()), _secret_variables(project))
    if plan.changed and len(packed) > _PACKED_BYTES:
        progress.warn(
            f"the output 'plan' has {size(len(packed))}, and jobs that take more than {size(_PACKED_BYTES)} "
            "as an input cannot start; name fewer images in a run"
        )
    return packed


def _secret_variables(project: Project) -> dict[str, str]:
    """Return the variables that the INI reads and that a workflow sets from a secret, with their values."""
    read = set(re.findall(r"\$\{(\w+)", project.config.ini.text))
    workflows = [file for file in (project.root / WORKFLOWS).glob("*.y*ml") if file.is_file()]
    from_secrets = {name for file in workflows for name in _FROM_SECRET.findall(file.read_text(errors="replace"))}
    return {name: os.environ[name] for name in sorted(read & from_secrets) if os.environ.get(name, "").strip()}


def _platforms_cell(item: ImagePlan) -> str:
    is_built = item.action == Action.BUILD
    staged = [platform for platform in item.platforms if is_built and platform not in item.to_build]
    return ", ".join(f"{platform} (in staging)" if platform in staged else platform for platform in item.platforms)
