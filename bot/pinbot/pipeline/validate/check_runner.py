"""Runs the gates or a check on one platform of an image, and judges what comes of it."""

import contextlib
import functools
from collections.abc import Callable
from dataclasses import replace

from pinbot.core.config.checks import Check
from pinbot.core.contents.differences import differences
from pinbot.core.contents.reuse import estimate_worth_saying
from pinbot.core.contents.table import Contents
from pinbot.core.formats import FAILED, GATES, LOCAL_SIZE
from pinbot.core.oci.manifest import sizes
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.validation import gates, keys, verdict
from pinbot.core.validation.evidence import Evidence, PinnedRun
from pinbot.core.validation.gates.gate import Facts
from pinbot.core.validation.gates.image import lacking_platforms
from pinbot.core.validation.inventory import TOOLCHAIN, TOOLS, Probe, has_tools
from pinbot.core.validation.results import Results
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.sandbox import Sandbox, Subject, probe_script
from pinbot.report import progress
from pinbot.report.log import Log, open_log
from pinbot.services.docker.failures import says_full
from pinbot.services.registry.errors import Corrupt
from pinbot.store.candidates import Candidates
from pinbot.util.parallel import once_property
from pinbot.util.schedule import JobSlot

_Attempt = Callable[[Subject, Log], Results]


class CheckRunner:
    """Judges one platform of a candidate. It raises CannotRunHere where this machine cannot give a verdict."""

    def __init__(self, run: Run, sandbox: Sandbox, item: ImagePlan, platform: str, job: JobSlot) -> None:
        self._run = run
        self._sandbox = sandbox
        self.item = item
        self.job = job
        self.recipe = run.config.recipes[item.name]
        self._promoted = functools.cache(self._read_promoted)
        self.subject = subject_of(run.candidates, item, platform)
        self._used = [self.subject]  # the images that it may have pulled
        self.uncompared = ""  # a warning, if the gates needed the pinned image and it could not be pulled

    def gates(self) -> Evidence:
        """Probe the image, and return the gates' verdict."""
        sandbox, subject = self._sandbox, self.subject
        self._make_room_for_candidate()
        facts = Facts(
            self.recipe,
            subject.platform,
            subject.image,
            self._contents(subject),
            is_local=subject.is_local,
            lacking_platforms=self._lacking_platforms(),
        )
        # Nothing runs in an image that is not what it claims to be.
        found = gates.judge_only(["architecture"], facts)
        if found.result != FAILED:
            probe = sandbox.probe(subject, self.recipe.cuda_archs_for(subject.platform))
            pinned_contents, warnings = self._read_pinned_contents()
            pinned = self._probe_pinned() if pinned_contents and has_tools(pinned_contents) else Probe()
            found = gates.judge(replace(facts, probe=probe, pinned=pinned, pinned_contents=pinned_contents))
            found.warnings += warnings
            found.sizes = self._sizes()
            if pinned_contents:
                found.differences = differences(pinned_contents, facts.contents, self.recipe.volatile)
                if self.item.action == Action.BUILD and not self.recipe.layers and not subject.is_local:
                    found.sizes |= estimate_worth_saying(pinned_contents, facts.contents)
        found.where = sandbox.where(subject)
        return found

    def check(self, check: Check, task: progress.Task, log: Log, *, afresh: bool = False) -> Evidence:
        """Run a check, with its retries, and return its verdict. `afresh` ignores the pinned image's stored results."""
        self._make_room_for_candidate()
        gpu = self._sandbox.gpu_for(self.subject, self.recipe, check)
        where = f"{gpu.vendor} GPU" if gpu else self._sandbox.where(self.subject)

        def attempt(subject: Subject, into: Log) -> Results:
            def on_output(piece: bytes) -> None:
                into.write(piece)
                if task.is_live:
                    task.update(into.latest_line)

            return self._sandbox.run(subject, self.recipe, check, gpu, on_output)

        def on_candidate(number: int) -> Results:
            if number > 1:
                task.update(f"attempt {number} of {check.retries + 1}", is_step=True)
                log.write(f"\n--- attempt {number} ---\n".encode())
                self._make_room_for_candidate()
            return attempt(self.subject, log)

        baseline = functools.cache(lambda: self._pinned_results(check, where, attempt, task, log, afresh=afresh))
        found = verdict.run_and_judge(check, on_candidate, baseline, self._promoted)
        found.where = where
        return found

    def has_shell(self) -> bool:
        return bool(self._contents(self.subject).files.get("/bin/sh"))

    def release(self) -> None:
        """Remove the candidate and the pinned image from the engine, if this run put them there, and end the job."""
        for subject in self._used:
            self._sandbox.release(subject)
        self.job.end()

    @once_property
    def _pinned(self) -> Subject | None:
        """The same platform of the pinned image, which the candidate is compared with."""
        if pinned := pinned_subject(self._run, self.item, self.subject.platform):
            self._used.append(pinned)
        return pinned

    def _contents(self, subject: Subject) -> Contents:
        """Return what is in an image. It is not kept, so that an image that waits for its checks holds no table."""
        return self._run.file_tables.contents(subject.reference, subject.image, subject.is_local)

    def _read_pinned_contents(self) -> tuple[Contents | None, list[str]]:
        """Return what is in the pinned image, and warnings. A damaged one must not block its replacement."""
        if not (pinned := self._pinned):
            return None, []
        try:
            return self._contents(pinned), []
        except (Refusal, Corrupt) as error:
            return None, [f"it is not compared with the pinned image, which is damaged: {error.message}"]
        except ServiceError as error:
            self._go_on_without(pinned, error)
            return None, []

    def _read_promoted(self) -> list[Evidence]:
        """Return this platform's evidence in the pinned image's summary."""
        run, pin, summary = self._run, self.item.baseline, None
        tolerated = [ServiceError] if run.candidates.store.is_local else []  # `try` may have no login
        with contextlib.suppress(*tolerated):
            summary = run.summaries.first(self.item.name, pin) if pin else None
        return [found for found in summary.evidence if found.platform == self.subject.platform] if summary else []

    def _lacking_platforms(self) -> list[str]:
        """Return the platforms that the candidate lacks. Only one that pinbot did not build can lack any."""
        if self.item.action == Action.BUILD:
            return []
        image, pinned = self._run.candidates.image(self.item), self._run.pinned(self.item)
        return lacking_platforms(self.recipe, image.platforms, pinned.platforms if pinned else ())

    def _pinned_results(
        self, check: Check, where: str, attempt: _Attempt, task: progress.Task, log: Log, *, afresh: bool
    ) -> Results | None:
        """Return a check's results on the pinned image, or None if there is none. `afresh` ignores stored results."""
        if unread := self._run.project.images.unread_pins.get(self.item.pin):
            raise no_pinned_image_error(check, unread)
        if not (pinned := self._pinned):
            return None
        evidence, digest = self._run.evidence, pinned.image.digest
        is_reusable = not check.has_relative_limit  # which needs a measurement from this machine, and now
        key = keys.of_pinned_check(self.recipe, check, pinned.platform, self._run.snapshot.content_hash, where)
        stored = evidence.read_baseline(self.item, key, digest) if is_reusable and not afresh else None
        if stored and stored.tests:
            task.update("comparing it with the pinned image's earlier results", is_step=True)
            return stored.results
        try:
            self._pull_pinned(pinned)
        except ServiceError as error:
            raise no_pinned_image_error(check, error) from None
        task.update("running it on the pinned image", is_step=True)
        with open_log(log.path.parent, f"{log.path.stem} pinned") as pinned_log:
            results = attempt(pinned, pinned_log)
        if is_reusable and not says_full(pinned_log.tail) and (to_store := PinnedRun.of_check(digest, results)):
            evidence.write_baseline(self.item, key, to_store)
        return results

    def _sizes(self) -> dict[str, int]:
        if self.subject.is_local:  # not to be compared with the pinned image's, which is compressed
            return {LOCAL_SIZE: self.subject.image.size}
        return sizes(self.subject.image, self._pinned.image if self._pinned else None)

    def _probe_pinned(self) -> Probe:
        """Return the versions of the pinned image's tools, stored ones if possible. Empty if that image is broken."""
        if not (pinned := self._pinned):
            return Probe()
        key = keys.of_pinned_probe(" ".join([probe_script(), *TOOLS]))
        promoted = next((found for found in self._promoted() if found.check == GATES), None)
        if stored := promoted or self._run.evidence.read_baseline(self.item, key, pinned.image.digest):
            return Probe(stored.inventory.get(TOOLCHAIN, {}))
        try:
            self._pull_pinned(pinned)
        except ServiceError as error:
            self._go_on_without(pinned, error)
            return Probe()
        try:
            found = self._sandbox.probe(pinned)
        except Refusal:  # a broken pin must not stand in the way of its replacement
            return Probe()
        pinned_run = PinnedRun(pinned.image.digest, inventory={TOOLCHAIN: found.tools})
        self._run.evidence.write_baseline(self.item, key, pinned_run)
        return found

    def _make_room_for_candidate(self) -> None:
        if self._pinned:
            self._sandbox.make_room(self.subject, self._pinned)

    def _pull_pinned(self, pinned: Subject) -> None:
        self._sandbox.make_room(pinned, self.subject)
        self._sandbox.pull(pinned)

    def _go_on_without(self, pinned: Subject, error: ServiceError) -> None:
        """Raise the error that keeps the pinned image from the gates. `try` may have no login, and only warns."""
        if not self.subject.is_local:
            raise error
        why = progress.general_message(error, pinned.reference)
        self.uncompared = f"its packages are not compared with the pinned image's: {why}"


def subject_of(candidates: Candidates, item: ImagePlan, platform: str) -> Subject:
    """Return one platform of a candidate, as the sandbox runs it."""
    image = candidates.image(item, platform).platforms[platform]
    return Subject(candidates.platform_image(item, platform), platform, image, candidates.is_in_engine(item))


def pinned_subject(run: Run, item: ImagePlan, platform: str) -> Subject | None:
    """Return one platform of the pinned image, if it has that."""
    pin, image = item.baseline, run.pinned(item)
    return Subject.of(pin, image, platform) if pin and image and platform in image.platforms else None


def no_pinned_image_error(check: Check, error: ServiceError) -> ServiceError:
    return ServiceError(f"check {check.name} cannot be judged without the pinned image: {error.message}", error.help)
