"""Runs the gates or a check on one platform of an image, and judges what comes of it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.core.formats import FAILED, GATES, LOCAL_SIZE, PASSED
from pinbot.core.oci.manifest import sizes
from pinbot.core.validation import gates, verdict
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.gates.gate import Facts
from pinbot.core.validation.inventory import Probe, lacks_builds
from pinbot.core.validation.results import Results
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.validate.sandbox import CannotRunHere, Sandbox, Subject, probe_script
from pinbot.report import progress
from pinbot.report.log import Log, open_log
from pinbot.report.repeats import Repeats, cause
from pinbot.services.docker.disk import says_full
from pinbot.services.docker.failures import NoGpu
from pinbot.services.docker.options import Gpu
from pinbot.store.evidence_store import Baselines


class Pinned(NamedTuple):
    """The image that a candidate is compared with."""

    subject: Subject
    earlier: Baselines  # what it gave for other candidates


class CheckRunner:
    """Judges one platform of a candidate. It raises CannotRunHere where this machine cannot give a verdict."""

    def __init__(
        self,
        sandbox: Sandbox,
        recipe: Recipe,
        subject: Subject,
        pinned: Pinned | None,
        warnings: Repeats,
        promoted: Callable[[], list[Evidence]] = list,
        unread_pin: ServiceError | None = None,
    ) -> None:
        """`promoted` gives this platform's evidence in the pinned image's summary.

        `unread_pin` is why there is no `pinned`, where `try` could not look it up.
        """
        self._unread_pin = unread_pin
        self._sandbox = sandbox
        self._recipe = recipe
        self._subject = subject
        self._pinned = pinned
        self._warnings = warnings
        self._promoted = functools.cache(promoted)
        self.went_without_pinned = False  # the gates needed it, and it could not be pulled

    def gates(self, lacking_platforms: Sequence[str] = ()) -> Evidence:
        """Probe the image, and return the gates' verdict."""
        sandbox, subject = self._sandbox, self._subject
        self._make_room_for_candidate()
        with sandbox.probe_container(subject, self._recipe.cuda_archs_for(subject.platform)) as container:
            facts = Facts(
                self._recipe,
                subject.platform,
                subject.image,
                is_local=subject.is_local,
                lacking_platforms=lacking_platforms,
                binaries=sandbox.binaries(subject, container),
            )
            # Nothing runs in an image that is not what it claims to be.
            found = gates.judge_only(["architecture"], facts)
            probe = sandbox.run_probe(subject, container) if found.result != FAILED else None
        if probe:
            found = gates.judge(replace(facts, probe=probe, pinned=self._probe_pinned(probe)))
            found.sizes = self._sizes()
        found.where = sandbox.where(subject)
        return found

    def check(self, check: Check, task: progress.Task, log: Log, *, afresh: bool = False) -> Evidence:
        """Run a check, with its retries, and return its verdict. `afresh` ignores the pinned image's stored results."""
        self._make_room_for_candidate()
        gpu = self._gpu_for(check)
        where = f"{gpu.vendor} GPU" if gpu else self._sandbox.where(self._subject)

        def attempt(subject: Subject, into: Log) -> Results:
            def on_output(piece: bytes) -> None:
                into.write(piece)
                if task.is_live:
                    task.update(into.latest_line)

            return self._sandbox.run(subject, self._recipe, check, gpu, on_output)

        @functools.cache
        def baseline() -> Results | None:
            if self._unread_pin:
                raise _needed_by(check, self._unread_pin)
            if not self._pinned:
                return None
            is_reusable = not check.has_relative_limit  # which needs a measurement from this machine, and now
            results = self._pinned.earlier.results(check, where) if is_reusable and not afresh else None
            if results:
                task.update("comparing it with the pinned image's earlier results", is_step=True)
                return results
            try:
                self._pull(self._pinned.subject)
            except ServiceError as error:
                raise _needed_by(check, error) from None
            task.update("running it on the pinned image", is_step=True)
            with open_log(log.path.parent, f"{log.path.stem} pinned") as pinned_log:
                results = attempt(self._pinned.subject, pinned_log)
            if is_reusable and not says_full(pinned_log.tail):
                self._pinned.earlier.keep_results(check, where, results)
            return results

        attempts = [attempt(self._subject, log)]
        while len(attempts) <= check.retries and verdict.is_worth_retrying(check, attempts, baseline):
            number = len(attempts) + 1
            task.update(f"attempt {number} of {check.retries + 1}", is_step=True)
            log.write(f"\n--- attempt {number} ---\n".encode())
            self._make_room_for_candidate()
            attempts.append(attempt(self._subject, log))
        try:
            found = verdict.judge(check, attempts, baseline, self._promoted)
        except ServiceError:
            # A failure that the pinned image could only have explained is still a failure.
            found = verdict.judge(check, attempts, lambda: None)
            if found.result == PASSED or check.excuses_pinned_failures:
                raise
        found.where = where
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
        return sizes(self._subject.image, self._pinned.subject.image if self._pinned else None)

    def _probe_pinned(self, probe: Probe) -> Probe:
        """Return the pinned image's inventory: a stored one if that will do, which spares pulling it."""
        if not self._pinned:
            return Probe()
        stored = [Probe(each.inventory) for each in self._promoted() if each.check == GATES]
        if stored and not probe.broken and not lacks_builds(stored[0].inventory):
            return stored[0]
        pinned, earlier = self._pinned
        found = earlier.probe(probe_script())
        if found or not self._pull_for_gates(pinned):
            return found or Probe()
        try:
            found = self._sandbox.probe(pinned)
        except Refusal:  # a broken pin must not stand in the way of its replacement
            return Probe()
        earlier.keep_probe(probe_script(), found)
        return found

    def _make_room_for_candidate(self) -> None:
        if self._pinned:
            self._sandbox.make_room(self._subject, self._pinned.subject)

    def _pull(self, pinned: Subject) -> None:
        self._sandbox.make_room(pinned, self._subject)
        self._sandbox.pull(pinned)

    def _pull_for_gates(self, pinned: Subject) -> bool:
        """Return whether the pinned image could be pulled. `try` may have no login, and then its gates go on."""
        try:
            self._pull(pinned)
        except ServiceError as error:
            if not self._subject.is_local:
                raise
            why = cause(error, pinned.reference)
            self._warnings.warn(self._recipe.name, f"its packages are not compared with the pinned image's: {why}")
            self.went_without_pinned = True
        return not self.went_without_pinned


def _needed_by(check: Check, error: ServiceError) -> ServiceError:
    return ServiceError(f"check {check.name} cannot be judged without the pinned image: {error.message}", error.help)
