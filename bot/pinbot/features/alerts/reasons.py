"""Why a stage failed, in one line, and its way through staging to the job that proposes."""

from __future__ import annotations

import contextlib
import re

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.platforms import slug
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.errors import PinbotError, ServiceError
from pinbot.features.alerts.alert import StageFailure
from pinbot.pipeline.run import Run
from pinbot.report import progress
from pinbot.services.docker import build_output
from pinbot.services.registry.documents import read_document, write_document
from pinbot.util import secrets
from pinbot.util.parallel import parallel_map
from pinbot.util.text import one_line

_LONGEST_REASON = 600


def in_one_line(error: PinbotError) -> str:
    """No log, but its last error. An issue may be public, and Actions masks nothing there."""
    secrets.conceal_environment()
    first, _, log = str(error).partition("\n")
    cause = build_output.last_error(re.sub(r"(?m)^  \| ", "", log))
    return one_line(secrets.without_logins(f"{first}: {cause}" if cause else first), _LONGEST_REASON)


def leave(run: Run, stage: str, platform: str | None) -> None:
    """Each image has one tag for each stage and platform, which a later failure takes over."""

    def write(item: ImagePlan) -> None:
        failure = StageFailure(run.plan.stamp, in_one_line(run.failures[item.name]))
        try:
            write_document(run.project.registry, _tag(run, item, stage, platform), failure)
        except PinbotError as error:
            progress.warn(f"{item.name}: the alert will lack this reason: {error.message}")

    parallel_map(write, [item for item in run.items if item.name in run.failures and _has_place(run, item)])


def left_by(run: Run, item: ImagePlan, stage: str, platforms: list[str]) -> str:
    """What this plan's jobs for a stage said, if anything."""

    def read(platform: str | None) -> str:
        with contextlib.suppress(ServiceError):  # the failure is reported all the same
            found = read_document(run.project.registry, _tag(run, item, stage, platform), StageFailure, ours=True)
            if found and found.stamp == run.plan.stamp:
                return str(found.reason)
        return ""

    said = parallel_map(read, [*platforms, None]) if _has_place(run, item) else []
    return one_line("; ".join(dict.fromkeys(filter(None, said))), _LONGEST_REASON)


def _has_place(run: Run, item: ImagePlan) -> bool:
    return item.moves and bool(run.config.recipes[item.name].staging)


def _tag(run: Run, item: ImagePlan, stage: str, platform: str | None) -> Reference:
    owner = hash_of([item.name, run.plan.base, stage])
    tag = formats.FAILURE_TAG.format(hash=owner, platform=slug(platform) if platform else "all")
    return run.config.staging(item.name).tagged(tag)
