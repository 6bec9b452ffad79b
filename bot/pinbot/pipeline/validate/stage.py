"""Validate: run the gates and checks that have no passing evidence yet, then the project's own CI."""

from __future__ import annotations

import functools
import shlex

from pinbot.core.config.checks import Check
from pinbot.core.formats import FAILED, NOT_RUN, PASSED
from pinbot.core.oci.manifest import sizes
from pinbot.core.plan import Action, Item
from pinbot.core.validation import gates, verdict
from pinbot.core.validation.evidence import Evidence, Summary, summary_tag
from pinbot.core.validation.inventory import Probe
from pinbot.core.validation.results import Results
from pinbot.errors import Refusal
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.sandbox import CannotRunHere, Sandbox, Subject
from pinbot.project.evidence_store import title
from pinbot.report import progress
from pinbot.report.evidence import outcome, some_tests
from pinbot.report.log import Log, open_log
from pinbot.report.matrix import runner_name
from pinbot.services.registry.documents import read_document
from pinbot.util.parallel import each, once_property


def validate(run: Run, platform: str | None, runner: str | None, jobs: int) -> None:
    """`platform` and `runner` narrow it to one job's share."""
    work = [(item, own) for item in run.unfailed() if item.is_new for own in item.platforms if platform in (None, own)]
    with Sandbox(run.project, run.snapshot.id) as sandbox:
        each(
            lambda pair: run.attempt(pair[:1], lambda item: _Validation(run, sandbox, item, pair[1]).run(runner)),
            work,
            jobs,
        )


class _Validation:
    """Of one platform of one candidate."""

    def __init__(self, run: Run, sandbox: Sandbox, item: Item, platform: str) -> None:
        self._run = run
        self._sandbox = sandbox
        self._item = item
        self._recipe = run.config.recipes[item.name]
        self._subject = Subject(
            run.candidates.source(item), platform, run.candidates.image(item, platform).platforms[platform]
        )

    def run(self, runner: str | None) -> None:
        for check in (None, *self._recipe.checks):
            is_ours = runner in (None, runner_name(self._recipe.runner_for(self._subject.platform, check)))
            if is_ours and not self._ensure(check) and check is None:
                return  # an image that fails its gates is not worth hours of tests

    def _ensure(self, check: Check | None) -> bool:
        """Get one check's verdict, from the registry or by running it. Returns whether it passed."""
        item, evidence = self._item, self._run.evidence
        slot = evidence.slot(item, self._subject.platform, check)
        heading = f"{item.name}: {title(slot[1])}"
        if (known := evidence.read(item, slot)).result == PASSED:
            progress.say(f"{heading}: {outcome(known)}, earlier")
            return True
        self._run.project.registry.require_push(slot[0])
        with progress.task(heading) as task, open_log(self._run.project.logs, heading) as log:
            try:
                found = self._check(check, task, log) if check else self._gates()
                found.where = found.where or self._sandbox.where(self._subject)
            except CannotRunHere as why:
                found = Evidence("", result=NOT_RUN, problems=[str(why)])
        evidence.write(item, slot, found)

        for warning in (*found.warnings, *_tolerated(found)):
            progress.warn(f"{heading}: {warning}")
        if found.result == NOT_RUN:
            progress.warn(f"{heading} did not run: {found.problems[0]}")
        elif found.result == FAILED:
            progress.say(f"{heading}: {outcome(found)}, in {task.elapsed}", "red")
            message = f"{title(found)} failed: {'; '.join(found.problems)}{log.ending() if check else ''}"
            purpose = "to reproduce it" if check else "to look inside it"
            self._run.fail(item, Refusal(message, f"{purpose}: {self._reproduction(check)}"))
        else:
            progress.say(f"{heading}: {outcome(found)}, in {task.elapsed}", "green")
        return found.result == PASSED

    def _gates(self) -> Evidence:
        subject, pinned = self._subject, self._pinned
        if wrong := gates.wrong_architecture(subject.platform, self._sandbox.binaries(subject)):
            return wrong
        probe = self._sandbox.probe(subject, self._recipe.cuda_archs)
        found = gates.judge_gates(self._recipe, subject.platform, subject.image, probe, self._probe_pinned(probe))
        found.sizes = sizes(subject.image, pinned.image if pinned else None)
        return found

    def _probe_pinned(self, probe: Probe) -> Probe:
        """From the summary that its promotion left, where that spares pulling it."""
        if not (pinned := self._pinned):
            return Probe()
        if not probe.broken:
            stored = pinned.repository.tagged(summary_tag(self._item.pinned_digest))
            summary = read_document(self._run.project.registry, stored, Summary)
            if summary and pinned.platform in summary.gates:
                return Probe(summary.gates[pinned.platform].inventory)
        try:
            return self._sandbox.probe(pinned)
        except Refusal:  # a broken pin must not stand in the way of its replacement
            return Probe()

    def _check(self, check: Check, task: progress.Task, log: Log) -> Evidence:
        gpu = self._sandbox.gpu(self._subject, self._recipe) if check.gpu != "no" else ""
        if check.gpu != "no" and not gpu:
            raise CannotRunHere("it needs a GPU, and this machine has none for it")

        def attempt(subject: Subject, into: Log) -> Results:
            def on_output(piece: bytes) -> None:
                into.write(piece)
                if task.is_live:
                    task.update(into.latest_line)

            return self._sandbox.run(subject, self._recipe, check, gpu, on_output)

        @functools.cache
        def baseline() -> Results | None:
            if not self._pinned:
                return None
            task.update("running it on the pinned image", is_step=True)
            with open_log(self._run.project.logs, f"{log.path.stem} pinned") as pinned_log:
                return attempt(self._pinned, pinned_log)

        attempts = [attempt(self._subject, log)]
        while len(attempts) <= check.retries and verdict.is_worth_retrying(check, attempts, baseline):
            task.update(f"attempt {len(attempts) + 1} of {check.retries + 1}", is_step=True)
            log.write(f"\n--- attempt {len(attempts) + 1} ---\n".encode())
            attempts.append(attempt(self._subject, log))
        found = verdict.judge(check, attempts, baseline)
        found.where = f"{gpu} GPU" if gpu else ""
        return found

    @once_property
    def _pinned(self) -> Subject | None:
        baseline, platform = self._item.baseline, self._subject.platform
        image = self._run.project.image(baseline) if baseline else None
        if baseline and image and platform in image.platforms:
            return Subject(baseline, platform, image.platforms[platform])
        return None

    def _reproduction(self, check: Check | None) -> str:
        item = self._item
        words = ["pinbot", "run", item.name, "--candidate", "--platform", self._subject.platform]
        words += ["--tag", item.tag] if item.action == Action.TAKE else []
        return shlex.join([*words, *(["--check", check.name] if check else [])])


def _tolerated(evidence: Evidence) -> list[str]:
    return [f"{kind}: {some_tests(evidence, kind)}" for kind in verdict.TOLERATED if kind in evidence.tests]
