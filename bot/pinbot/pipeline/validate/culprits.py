"""After a check has failed, looks for the packages that broke it, and stores the answer with the verdict."""

from dataclasses import replace

from pinbot.core.config.checks import Check
from pinbot.core.formats import FAILED
from pinbot.core.plan import ImagePlan
from pinbot.core.validation.evidence import Evidence
from pinbot.errors import PinbotError
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.check_runner import subject_of
from pinbot.pipeline.validate.sandbox import Sandbox, Subject
from pinbot.report import progress
from pinbot.report.evidence import culprits_in_words


def find_culprits(run: Run) -> None:
    """Search once for each image that failed a check. Nothing that goes wrong here changes how the run ends."""
    for item in run.items:
        seen, recipe = run.evidence.seen.get(item.name, {}), run.config.recipes.get(item.name)
        checks = {check.name: check for check in recipe.checks if check.bisect_time} if recipe else {}
        failed = [found for _, found in sorted(seen.items()) if found.result == FAILED and found.check in checks]
        if failed and item.name in run.failures and not failed[0].culprits:
            try:
                _search(run, item, checks[failed[0].check], failed[0])
            except Exception as error:
                progress.warn(f"{item.name}: the search for the culprit stopped: {type(error).__name__}: {error}")


def _search(run: Run, item: ImagePlan, check: Check, failed: Evidence) -> None:
    project, platform, pin = run.project, failed.platform, item.baseline
    gates = run.evidence.peek(run.evidence.gates_slot(item, platform))
    if not pin or (gates and not gates.changes):
        return
    pinned = project.images.get(pin)
    if not pinned or platform not in pinned.platforms:
        return
    from pinbot.pipeline.validate.trials import Trials  # which loads the layer reader

    subjects = Subject.of(pin, pinned, platform), subject_of(run.candidates, item, platform)
    recipe, keeps = run.config.recipes[item.name], run.candidates.store.keeps_images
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
