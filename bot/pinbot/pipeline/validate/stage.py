"""Validate: run the gates and checks that have no passing evidence yet, and look for what broke one."""

import contextlib
import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Self

from pinbot.core.config.checks import Check, Runner
from pinbot.core.formats import FAILED, GATES, NOT_RUN, PASSED
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.validation.evidence import Evidence
from pinbot.errors import PinbotError, Refusal
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.check_runner import CheckRunner, pinned_subject, subject_of
from pinbot.pipeline.validate.sandbox import CannotRunHere, Sandbox
from pinbot.report import progress
from pinbot.report.evidence import culprits_in_words, failure, outcome, title, warnings_of
from pinbot.report.folding import MANY
from pinbot.report.log import open_log
from pinbot.report.matrix import runner_name
from pinbot.report.repeats import Repeats, warn_each
from pinbot.services.docker.failures import says_full
from pinbot.store.evidence_store import EvidenceSlot
from pinbot.util.parallel import parallel_map
from pinbot.util.schedule import JobSlot, Schedule


def validate(run: Run, platform: str | None, runner: str | None, jobs: int) -> None:
    """Run the gates and checks that have not passed yet. `platform` and `runner` narrow it to one job's share."""
    schedule = Schedule(jobs)
    with Validator(run, platform, runner) as validator:
        for item, own in validator.work:
            schedule.add((item.name, own), partial(validator.validate, item, own))
        schedule.run()


def collect(run: Run) -> None:
    """Join what other machines have built and validated, and fail each image that lacks evidence. Nothing runs."""
    run.attempt([item for item in run.unfailed() if item.is_new], run.evidence.require)
    run.attempt(run.remaining_images(), run.candidates.publish)  # a job that builds one platform stores no index
    run.attempt(run.remaining_images(), run.candidates.restore_lookup_tags)
    _warn_of_idle_waivers(run)


def _warn_of_idle_waivers(run: Run) -> None:
    """Warn of each waived gate that has passed on every platform. This is no evidence, so the bump stays quiet."""
    warnings = []
    for name, seen in run.evidence.seen.items():
        recipe, item = run.config.recipes[name], run.candidates.items[name]
        verdicts = [seen.get((platform, GATES), Evidence(GATES)) for platform in recipe.platforms or item.platforms]
        if all(found.result == PASSED and (found.differences or not item.pin) for found in verdicts):
            for gate in (gate for gate in recipe.waive if not any(gate in found.waived for found in verdicts)):
                message = f"'waive: {gate}' has nothing to waive, and would hide a later fault; remove it"
                warnings.append((name, message, recipe.at("waive")))
    warn_each(warnings)


class Validator:
    """Validates candidates, within a `with` block that leaves the engine as the store wants it."""

    def __init__(self, run: Run, platform: str | None, runner: str | None = None) -> None:
        new = [item for item in run.unfailed() if item.is_new]
        self.work = [(item, own) for item in new for own in item.platforms if platform in (None, own)]
        project, store = run.project, run.candidates.store
        self.sandbox = Sandbox(project.git, project.registry, run.snapshot.id, keeps_images=store.is_local)
        self.run = run
        self._runner = runner
        self.warnings = Repeats(holds_back=len(new) > MANY)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.sandbox:
            self.warnings.close()
            _warn_of_idle_waivers(self.run)

    def validate(self, item: ImagePlan, platform: str, job: JobSlot) -> None:
        self.run.attempt([item], lambda _: _Validation(self, item, platform, job).run(self._runner))


class _Validation:
    """Validates one platform of one candidate. It holds a job's place from its first pull to its last check."""

    def __init__(self, validator: Validator, item: ImagePlan, platform: str, job: JobSlot) -> None:
        self._run = validator.run
        self._sandbox = validator.sandbox
        self._warnings = validator.warnings
        self._item = item
        self._platform = platform
        self._job = job
        self._judge = CheckRunner(self._run, self._sandbox, self._warnings, item, platform)
        self._gates_slot = self._run.evidence.gates_slot(item, platform)

    def run(self, runner: str | None) -> None:
        """Run the gates and then the checks: all, or those that belong to this `runner`."""

        def is_ours(wanted: Runner | None) -> bool:
            return runner in (None, runner_name(wanted))

        recipe, platform, evidence = self._run.config.recipes[self._item.name], self._platform, self._run.evidence
        checks = [check for check in recipe.checks_for(platform) if is_ours(recipe.runner_for(platform, check))]
        slots = [evidence.check_slot(self._item, platform, check) for check in checks]
        has_gates = is_ours(recipe.runner_for(platform))
        # All at once, and before it takes a job's place.
        parallel_map(evidence.peek, [self._gates_slot, *slots] if has_gates else slots)
        try:
            if has_gates and not self._run_gates():
                return  # an image that fails its gates is not worth hours of tests
            for check, slot in zip(checks, slots, strict=True):
                self._run_check(check, slot, is_last=check is checks[-1])
        finally:
            self._release_images_and_job()

    def _run_gates(self) -> bool:
        """Run the gates, unless they passed earlier. Return whether they have passed."""
        slot = self._gates_slot
        if self._passed_earlier(slot):
            return True
        self._run.candidates.store.require_writable(slot.reference)
        if not self._sandbox.engine.footprint.owns(self._judge.subject.reference):  # else it has just been built here
            self._job.take()
        with progress.task(self._heading(slot)) as task:
            found = _verdict_or_not_run(self._judge.gates)
        self._store_and_show(slot, found, task)
        if found.result == FAILED:
            waive = ", ".join([*self._run.config.recipes[self._item.name].waive, *found.failed_gates])
            help = f"if that is meant, write 'waive: {waive}' in its recipe until this image is pinned"
            if (shell := self._judge.shell()) is not None:
                help += f"; to look inside it: {self._run_command(*shell)}"
            self._run.fail(self._item, Refusal(failure(found), help))
        return found.result == PASSED

    def _run_check(self, check: Check, slot: EvidenceSlot, *, is_last: bool) -> None:
        """Run a check that has not passed yet, and store its verdict. One that `is_last` frees the images early."""
        if self._passed_earlier(slot):
            return
        self._run.candidates.store.require_writable(slot.reference)
        # What blocked it last time may have been the pinned image's results, from a better day.
        is_second_try = self._run.evidence.read(self._item, slot).result == FAILED
        heading = self._heading(slot)
        self._job.take()
        with progress.task(heading) as task, open_log(self._run.clone.logs, heading) as log:
            found = _verdict_or_not_run(lambda: self._judge.check(check, task, log, afresh=is_second_try))
        if is_last and found.result != FAILED:
            self._release_images_and_job()
        self._store_and_show(slot, found, task)
        if found.result == FAILED:
            message = failure(found, self._gates_evidence())
            if says_full(log.tail):
                message += "; its output says that a disk was full"
            help = f"to reproduce it: {self._run_command('--check', check.name)}"
            self._run.fail(self._item, Refusal(message + log.ending(), help))

    def _release_images_and_job(self) -> None:
        self._judge.release()
        self._job.end()

    def _passed_earlier(self, slot: EvidenceSlot) -> bool:
        known = self._run.evidence.read(self._item, slot)
        if known.result == PASSED:
            progress.say(f"{self._heading(slot)}: {outcome(known)}, earlier")
            self._show_warnings(slot, known)
        return known.result == PASSED

    def _store_and_show(self, slot: EvidenceSlot, found: Evidence, task: progress.Task) -> None:
        # Without the pinned image, its key would wrongly say that it was compared.
        self._run.evidence.write(self._item, slot, found, lasts=not self._judge.went_without_pinned)
        self._show_warnings(slot, found)
        if found.result == NOT_RUN:
            self._warnings.warn(self._item.name, f"{title(slot.blank)} did not run: {found.problems[0]}")
        else:
            colour = "green" if found.result == PASSED else "red"
            progress.say(f"{self._heading(slot)}: {outcome(found)}, in {task.elapsed}", colour)

    def _show_warnings(self, slot: EvidenceSlot, found: Evidence) -> None:
        for warning in warnings_of(found):
            self._warnings.warn(self._item.name, f"{title(slot.blank)}: {warning}")

    def _heading(self, slot: EvidenceSlot) -> str:
        return f"{self._item.name}: {title(slot.blank)}"

    def _run_command(self, *more: str) -> str:
        """Return the `pinbot run` command that runs the candidate."""
        item = self._item
        source = "--candidate"
        tag = ["--tag", item.tag] if item.action == Action.TAKE else []
        if item.action == Action.BUILD:
            source = self._run.source.run_flag.format(tag=self._run.candidates.build_tag(item, self._platform).tag)
        return shlex.join(["pinbot", "run", item.name, source, "--platform", self._platform, *tag, *more])

    def _gates_evidence(self) -> Evidence | None:
        """Return the gates' evidence, for its inventories. If another runner has yet to store it, run them here."""
        with contextlib.suppress(PinbotError, CannotRunHere):  # the failure is reported without them
            known = self._run.evidence.peek(self._gates_slot)
            return known or (self._judge.gates() if self._run.pinned(self._item) else None)
        return None


def _verdict_or_not_run(judge: Callable[[], Evidence]) -> Evidence:
    """Return the verdict or, where this machine cannot reach one, evidence that says why."""
    try:
        return judge()
    except CannotRunHere as why:
        return Evidence("", result=NOT_RUN, problems=[str(why)])


def find_culprits(run: Run) -> None:
    """Search once for each image that failed a check. Nothing that goes wrong here changes how the run ends."""
    for item in run.items:
        seen, recipe = run.evidence.seen.get(item.name, {}), run.config.recipes.get(item.name)
        checks = {check.name: check for check in recipe.checks if check.bisect_time} if recipe else {}
        failed = [found for _, found in sorted(seen.items()) if found.result == FAILED and found.check in checks]
        if failed and item.name in run.failures and not failed[0].culprits:
            try:
                _search_for_culprit(run, item, checks[failed[0].check], failed[0])
            except Exception as error:
                progress.warn(f"{item.name}: the search for the culprit stopped: {type(error).__name__}: {error}")


def _search_for_culprit(run: Run, item: ImagePlan, check: Check, failed: Evidence) -> None:
    project, platform = run.project, failed.platform
    gates = run.evidence.peek(run.evidence.gates_slot(item, platform))
    if (gates and not gates.changes) or not (pinned := pinned_subject(run, item, platform)):
        return
    from pinbot.pipeline.validate.trials import Trials  # which loads the layer reader

    subjects = pinned, subject_of(run.candidates, item, platform)
    recipe, keeps = run.config.recipes[item.name], run.candidates.store.is_local
    with Sandbox(project.git, project.registry, run.snapshot.id, keeps_images=keeps) as sandbox:
        trials = Trials(sandbox, run.file_tables, run.clone.logs, recipe, check, *subjects, check.bisect_time)
        if all(str(change.old) == str(change.new) for change in trials.changes.all) and not gates:
            return
        answer = trials.search()
    if not answer.culprits:
        progress.say(f"{item.name}: the culprit is unknown: {answer.unknown}")
        return
    error = run.failures[item.name]
    culprits = culprits_in_words(answer.culprits)
    error.message = f"{culprits}; {error.message}"
    progress.show_error(PinbotError(f"{item.name}: {culprits}", place=run.config.place(item.name)))
    run.evidence.write(item, run.evidence.check_slot(item, platform, check), replace(failed, culprits=answer.culprits))
