"""Validate: run the gates and checks that have no passing evidence yet, and look for what broke one."""

import contextlib
import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial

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


class Validator(contextlib.ExitStack[None]):
    """Validates candidates, within a `with` block that leaves the engine as the store wants it."""

    def __init__(self, run: Run, platform: str | None, runner: str | None = None) -> None:
        """With a `runner`, it runs only the gates and checks that belong there."""
        super().__init__()
        new = [item for item in run.unfailed() if item.is_new]
        self.work = [(item, own) for item in new for own in item.platforms if platform in (None, own)]
        self.sandbox = self.enter_context(_sandbox_for(run))
        self._run = run
        self._runner = runner
        self._warnings = progress.Repeats(holds_back=len(new) > MANY)
        self.callback(self._warnings.close)

    def validate(self, item: ImagePlan, platform: str, job: JobSlot) -> None:
        """Validate one platform of one candidate. It holds a job's place from its first pull to its last check."""
        self._run.attempt([item], lambda _: self._validate(CheckRunner(self._run, self.sandbox, item, platform, job)))

    def _validate(self, judge: CheckRunner) -> None:
        def is_ours(wanted: Runner | None) -> bool:
            return self._runner in (None, runner_name(wanted))

        recipe, platform, evidence = judge.recipe, judge.subject.platform, self._run.evidence
        checks = [check for check in recipe.checks_for(platform) if is_ours(recipe.runner_for(platform, check))]
        slots = [evidence.check_slot(judge.item, platform, check) for check in checks]
        gates_slot = evidence.gates_slot(judge.item, platform)
        has_gates = is_ours(recipe.runner_for(platform))
        # All at once, and before it takes a job's place.
        parallel_map(evidence.peek, [gates_slot, *slots] if has_gates else slots)
        try:
            if has_gates and not self._run_gates(judge, gates_slot):
                return  # an image that fails its gates is not worth hours of tests
            for check, slot in zip(checks, slots, strict=True):
                self._run_check(judge, check, slot, is_last=check is checks[-1])
        finally:
            judge.release()

    def _run_gates(self, judge: CheckRunner, slot: EvidenceSlot) -> bool:
        """Run the gates, unless they passed earlier. Return whether they have passed."""
        run, item = self._run, judge.item
        if (known := run.evidence.read(item, slot)).result == PASSED:
            self._show(item, slot, known, "earlier")
            return True
        run.candidates.store.require_writable(slot.reference)
        if not self.sandbox.engine.footprint.owns(judge.subject.reference):  # else it has just been built here
            judge.job.take()
        with progress.task(_heading(item, slot)) as task:
            found = _verdict_or_not_run(judge.gates)
        self._store_and_show(judge, slot, found, task)
        if found.result == FAILED:
            waive = ", ".join([*judge.recipe.waive, *found.failed_gates])
            help = f"if that is meant, write 'waive: {waive}' in its recipe until this image is pinned"
            if judge.has_shell():
                help += f"; to look inside it: {self._run_command(judge)}"
            run.fail(item, Refusal(failure(found), help))
        return found.result == PASSED

    def _run_check(self, judge: CheckRunner, check: Check, slot: EvidenceSlot, *, is_last: bool) -> None:
        """Run a check that has not passed yet, and store its verdict. One that `is_last` frees the images early."""
        run, item = self._run, judge.item
        if (known := run.evidence.read(item, slot)).result == PASSED:
            self._show(item, slot, known, "earlier")
            return
        run.candidates.store.require_writable(slot.reference)
        heading = _heading(item, slot)
        judge.job.take()
        with progress.task(heading) as task, open_log(run.clone.logs, heading) as log:
            # What blocked it last time may have been the pinned image's results, from a better day.
            found = _verdict_or_not_run(lambda: judge.check(check, task, log, afresh=known.result == FAILED))
        if is_last and found.result != FAILED:
            judge.release()
        self._store_and_show(judge, slot, found, task)
        if found.result == FAILED:
            message = failure(found, self._gates_evidence(judge))
            if says_full(log.tail):
                message += "; its output says that a disk was full"
            help = f"to reproduce it: {self._run_command(judge, '--check', check.name)}"
            run.fail(item, Refusal(message + log.ending(), help))

    def _store_and_show(self, judge: CheckRunner, slot: EvidenceSlot, found: Evidence, task: progress.Task) -> None:
        # Without the pinned image, its key would wrongly say that it was compared.
        self._run.evidence.write(judge.item, slot, found, lasts=not judge.uncompared)
        if judge.uncompared and found.check == GATES:
            self._warnings.warn(judge.item.name, judge.uncompared)
        self._show(judge.item, slot, found, f"in {task.elapsed}")

    def _show(self, item: ImagePlan, slot: EvidenceSlot, found: Evidence, when: str) -> None:
        for warning in warnings_of(found):
            self._warnings.warn(item.name, f"{title(slot.blank)}: {warning}")
        if found.result == NOT_RUN:
            self._warnings.warn(item.name, f"{title(slot.blank)} did not run: {found.problems[0]}")
        else:
            colour = "green" if found.result == PASSED else "red"
            progress.say(f"{_heading(item, slot)}: {outcome(found)}, {when}", colour)

    def _run_command(self, judge: CheckRunner, *more: str) -> str:
        """Return the `pinbot run` command that runs the candidate."""
        item, platform = judge.item, judge.subject.platform
        source = "--candidate"
        tag = ["--tag", item.tag] if item.action == Action.TAKE else []
        if item.action == Action.BUILD:
            source = self._run.source.run_flag.format(tag=self._run.candidates.build_tag(item, platform).tag)
        return shlex.join(["pinbot", "run", item.name, source, "--platform", platform, *tag, *more])

    def _gates_evidence(self, judge: CheckRunner) -> Evidence | None:
        """Return the gates' evidence, for its inventories. If another runner has yet to store it, run them here."""
        evidence = self._run.evidence
        with contextlib.suppress(PinbotError, CannotRunHere):  # the failure is reported without them
            known = evidence.peek(evidence.gates_slot(judge.item, judge.subject.platform))
            return known or (judge.gates() if self._run.pinned(judge.item) else None)
        return None


def _sandbox_for(run: Run) -> Sandbox:
    return Sandbox(run.project.git, run.project.registry, run.snapshot.id, keeps_images=run.candidates.store.is_local)


def _heading(item: ImagePlan, slot: EvidenceSlot) -> str:
    return f"{item.name}: {title(slot.blank)}"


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
    platform, recipe = failed.platform, run.config.recipes[item.name]
    gates = run.evidence.peek(run.evidence.gates_slot(item, platform))
    if (gates and not gates.changes) or not (pinned := pinned_subject(run, item, platform)):
        return
    from pinbot.pipeline.validate.trials import Trials  # which loads the layer reader

    subjects = pinned, subject_of(run.candidates, item, platform)
    with _sandbox_for(run) as sandbox:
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
