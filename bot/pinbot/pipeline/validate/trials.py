"""Runs a check in trials: the newer of two images, with some of its changes put back from the older."""

import contextlib
import functools
import math
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.core.contents.changes import FILES, Change, Changes, Trial
from pinbot.core.contents.patch import patch
from pinbot.core.contents.table import Entry
from pinbot.core.formats import PASSED
from pinbot.core.validation import verdict
from pinbot.core.validation.results import Results
from pinbot.core.validation.search import Search, Unknown
from pinbot.pipeline.validate.sandbox import Sandbox, Subject
from pinbot.report import progress
from pinbot.report.log import open_log
from pinbot.store.file_tables import FileTables, Scratch
from pinbot.util.text import count, duration, first_few

CANNOT_TELL = 125  # the exit code by which a command skips a step of `git bisect run`


class Answer(NamedTuple):
    culprits: list[dict[str, Any]]  # those with the same "cause" fail only together
    runs: int
    unknown: str = ""  # why there are no culprits


@dataclass
class Trials:
    sandbox: Sandbox
    tables: FileTables
    logs: Path
    recipe: Recipe
    check: Check
    old: Subject
    new: Subject
    seconds: float = math.inf

    def __post_init__(self) -> None:
        self._deadline = time.monotonic() + self.seconds
        self._title = f"bisect {self.recipe.name}"
        self._runs = 0
        self._baseline: Results | None = None  # of the first trial, which has the older image's content
        self._collected: set[Entry] = set()
        with progress.task(f"{self._title}: read the files of both images", announce=False):
            old, new = (self.tables.contents(s.reference, s.image, s.is_local) for s in (self.old, self.new))
        self._files = new.files
        self.changes = Changes(old, new)

    def search(self) -> Answer:
        """Return the changes that make the check fail, or why that is not known."""
        changes = self.changes
        progress.say(f"{self._title}: looking for the culprit among {count(len(changes.all), 'change')}")

        def narrowed() -> str:
            names = [_name(change) for change in changes.all if change in search.suspects]
            return f"; it was narrowed to {first_few(names, 10)}" if 0 < len(names) < len(changes.all) else ""

        with tempfile.TemporaryDirectory(prefix="pinbot-") as folder:
            fails = functools.partial(self._fails, Path(folder))
            search = Search(changes.all, fails, functools.cache(self._conflicts))
            try:
                causes = search.run()
            except Unknown as why:
                return Answer([], self._runs, f"{why}{narrowed()}; the runs' logs are in {self.logs}")
            except KeyboardInterrupt:
                progress.say(f"{self._title}: stopped after {count(self._runs, 'run')}{narrowed()}")
                raise
        numbers = {change: number for number, cause in enumerate(causes, 1) for change in cause}
        found = sorted((change for change in changes.all if change in numbers), key=numbers.__getitem__)
        return Answer([changes.to_json(change) | {"cause": numbers[change]} for change in found], self._runs)

    def _conflicts(self, trial: Trial) -> list[Trial]:
        self._time_left()
        return self.changes.conflicts(trial)

    def _time_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise Unknown(f"its bisect_time of {duration(self.seconds)} ran out")
        return left

    def _fails(self, folder: Path, trial: Trial) -> bool | None:
        """Run the check in a trial, with its retries. Return whether it fails, or None if a command cannot tell."""
        back = [_name(change) for change in self.changes.all if change not in trial]
        title = f"{self._title}: run {self._runs + 1}, with {first_few(back) or 'nothing'} put back"
        attempts: list[Results] = []

        def attempt(_number: int) -> Results:
            check = replace(self.check, timeout=min(self.check.timeout, self._time_left()))
            attempts.append(self.sandbox.run(subject, self.recipe, check, gpu, log.write))
            self._runs += 1
            self._time_left()
            return attempts[-1]

        with (
            progress.task(title, announce=False) as task,
            open_log(self.logs, f"{self._title} {self.check.name} run {self._runs + 1}") as log,
            self._image(folder, trial) as subject,
        ):
            set_up = task.elapsed
            gpu = self.sandbox.gpu_for(self.new, self.recipe, self.check)
            found = verdict.run_and_judge(self.check, attempt, lambda: self._baseline or attempts[-1], list)
        self._baseline = self._baseline or attempts[-1]
        is_skipped = self.check.is_command and attempts[-1].exit_code == CANNOT_TELL
        progress.say(f"{title}: {'skipped' if is_skipped else found.result} (set up in {set_up})")
        return None if is_skipped else found.result != PASSED

    @contextlib.contextmanager
    def _image(self, folder: Path, trial: Trial) -> Iterator[Subject]:
        """Make a trial in the engine, as one more layer on the newer image, and remove it afterwards."""
        self._time_left()
        self.sandbox.pull(self.new)
        contents = self.changes.contents(trial)
        layer = patch(self._files.entries, contents.files.entries)
        scratch = Scratch(folder, set(layer.values()) - self._collected)
        for side in (self.old, self.new):
            if scratch.missing:
                self.tables.collect(side.reference, side.image, scratch, side.is_local)
        self._collected.update(layer.values())
        with tempfile.TemporaryFile(dir=folder) as file:
            scratch.write_layer(layer, file)
            with self.sandbox.engine.with_layer(contents.image.config, file) as reference:
                yield Subject(reference, self.new.platform, contents.image, is_local=True)


def _name(change: Change) -> str:
    return change.name or ("the files of no package" if change is FILES else "the config")
