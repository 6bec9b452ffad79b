"""Runs the gates or a check on one platform of an image, and judges what comes of it. It stores nothing."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.core.formats import FAILED, GATES, LOCAL_SIZE
from pinbot.core.oci.manifest import sizes
from pinbot.core.validation import gates, verdict
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.gates.gate import Facts
from pinbot.core.validation.inventory import Probe, lacks_builds
from pinbot.core.validation.results import Results
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.validate.sandbox import CannotRunHere, Sandbox, Subject
from pinbot.report import progress
from pinbot.report.log import Log, open_log
from pinbot.report.repeats import Repeats, cause
from pinbot.services.docker.failures import NoGpu
from pinbot.services.docker.options import Gpu
from pinbot.util.parallel import once_property


class Examiner:
    """Its methods raise CannotRunHere where this machine cannot give a verdict."""

    def __init__(
        self,
        sandbox: Sandbox,
        recipe: Recipe,
        subject: Subject,
        pinned: Subject | None,
        warnings: Repeats,
        promoted: Callable[[], list[Evidence]] = list,
    ) -> None:
        """`promoted` gives this platform's evidence in the pinned image's summary."""
        self._sandbox = sandbox
        self._recipe = recipe
        self._subject = subject
        self._pinned = pinned
        self._warnings = warnings
        self._promoted = functools.cache(promoted)
        self.went_without_pinned = False  # it was needed, and could not be pulled

    def gates(self, lacking_platforms: Sequence[str] = ()) -> Evidence:
        sandbox, subject = self._sandbox, self._subject
        facts = Facts(
            self._recipe,
            subject.platform,
            subject.image,
            is_local=subject.is_local,
            lacking_platforms=lacking_platforms,
            binaries=sandbox.binaries(subject),
        )
        # Nothing runs in an image that is not what it claims to be.
        found = gates.judge_only(["architecture"], facts)
        if found.result != FAILED:
            probe = sandbox.probe(subject, self._recipe.cuda_archs_for(subject.platform))
            found = gates.judge(replace(facts, probe=probe, pinned=self._probe_pinned(probe)))
            found.sizes = self._sizes()
        found.where = sandbox.where(subject)
        return found

    def check(self, check: Check, task: progress.Task, log: Log) -> Evidence:
        gpu = self._gpu_for(check)

        def attempt(subject: Subject, into: Log) -> Results:
            def on_output(piece: bytes) -> None:
                into.write(piece)
                if task.is_live:
                    task.update(into.latest_line)

            return self._sandbox.run(subject, self._recipe, check, gpu, on_output)

        @functools.cache
        def baseline() -> Results | None:
            if not self._pulled_pinned:
                return None
            task.update("running it on the pinned image", is_step=True)
            with open_log(log.path.parent, f"{log.path.stem} pinned") as pinned_log:
                return attempt(self._pulled_pinned, pinned_log)

        attempts = [attempt(self._subject, log)]
        while len(attempts) <= check.retries and verdict.is_worth_retrying(check, attempts, baseline):
            number = len(attempts) + 1
            task.update(f"attempt {number} of {check.retries + 1}", is_step=True)
            log.write(f"\n--- attempt {number} ---\n".encode())
            attempts.append(attempt(self._subject, log))
        found = verdict.judge(check, attempts, baseline, self._promoted)
        found.where = f"{gpu.vendor} GPU" if gpu else self._sandbox.where(self._subject)
        return found

    def _gpu_for(self, check: Check) -> Gpu | None:
        if check.gpu == "no":
            return None
        try:
            return self._sandbox.gpu(self._subject, self._recipe)
        except NoGpu as error:
            raise CannotRunHere(f"it needs a GPU, and {error}") from None

    def _sizes(self) -> dict[str, int]:
        if self._subject.is_local:  # not to be compared with the pinned image's, which is compressed
            return {LOCAL_SIZE: self._subject.image.size}
        return sizes(self._subject.image, self._pinned.image if self._pinned else None)

    def _probe_pinned(self, probe: Probe) -> Probe:
        """From the summary that its promotion left, where that holds enough to spare pulling it."""
        if not self._pinned:
            return Probe()
        stored = [Probe(each.inventory) for each in self._promoted() if each.check == GATES]
        if stored and not probe.broken and not lacks_builds(stored[0].inventory):
            return stored[0]
        try:
            return self._sandbox.probe(self._pulled_pinned) if self._pulled_pinned else Probe()
        except Refusal:  # a broken pin must not stand in the way of its replacement
            return Probe()

    @once_property
    def _pulled_pinned(self) -> Subject | None:
        """A local image is tried without a login, so the pinned one may be out of reach."""
        if not self._pinned:
            return None
        try:
            self._sandbox.pull(self._pinned)
        except ServiceError as error:
            if not self._subject.is_local:
                raise
            why = cause(error, self._pinned.reference)
            self._warnings.warn(self._recipe.name, f"it is not compared with its pinned image: {why}")
            self.went_without_pinned = True
            return None
        return self._pinned
