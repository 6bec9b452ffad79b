"""`[check NAME]` and `[runner NAME]`: what validates an image, and where."""

from __future__ import annotations

import fnmatch
import math
import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pinbot.core.config.fields import Fields, without_credentials
from pinbot.core.config.run_flags import Flag, read_run_flags
from pinbot.core.config.scripts import hides_failures, pipes_away_failures
from pinbot.core.pins.ini import Section
from pinbot.core.validation.reports import FORMATS
from pinbot.errors import Place, suggest
from pinbot.util import limits

_CHECK_KEYS = (
    *("run", "shell", "env", "timeout", "retries", "runner", "gpu", "run_flags"),
    *("results", "known_failures", "metric.", "limit."),
)
_RUNNER_KEYS = ("labels", "platform", "driver", "brand")
_INDENTED_KEY = re.compile(r"\n(\w+): ")


@dataclass(frozen=True)
class Runner:
    name: str
    labels: list[str]
    platforms: list[str]  # none: it serves any
    driver: str
    brand: str


@dataclass(frozen=True)
class Limit:
    operator: str
    bound: float
    relative: bool  # the bound multiplies the pinned image's value

    def __str__(self) -> str:
        return f"{self.operator} {self.bound:g}{'x' if self.relative else ''}"

    def admits(self, value: float, pinned: float = 1) -> bool:
        bound = self.bound * pinned if self.relative else self.bound
        return {"<": value < bound, "<=": value <= bound, ">": value > bound, ">=": value >= bound}[self.operator]


@dataclass(frozen=True)
class KnownFailures:
    compares: bool  # a test that fails on the pinned image too is excused
    globs: list[str]  # these tests are excused in any case

    def names(self, test: str) -> bool:
        """Brackets stand for themselves, as in `test_conv[fp16]`."""
        return any(fnmatch.fnmatchcase(test, glob.replace("[", "[[]")) for glob in self.globs)


@dataclass(frozen=True)
class Check:
    name: str
    command: list[str]
    env: dict[str, str]
    timeout: float
    retries: int
    runners: list[Runner]
    gpu: str  # "no", "yes" or "optional"
    run_flags: list[Flag]
    results: str  # one of the report formats, or ""
    known_failures: KnownFailures
    metrics: dict[str, str]  # regexes
    limits: dict[str, Limit]
    definition: dict[str, str]  # what a pass holds for; see `_definition`
    warnings: list[tuple[str, Place]]

    @property
    def compares(self) -> bool:
        """Whether its verdict can depend on the pinned image."""
        return bool(self.results) or self.has_relative_limit

    @property
    def has_relative_limit(self) -> bool:
        return any(limit.relative for limit in self.limits.values())


def runner_for(runners: Iterable[Runner], platform: str) -> Runner | None:
    """The runner that names the platform, or else the first that names none."""
    fitting = [runner for runner in runners if platform in runner.platforms or not runner.platforms]
    return min(fitting, key=lambda runner: not runner.platforms, default=None)


def named(fields: Fields, key: str, kind: str, known: Iterable[str]) -> list[str]:
    """A list of other sections' names, each of which must exist."""
    names = list(dict.fromkeys(word.lower() for word in fields.words(key)))
    for name in names:
        if name not in known:
            raise fields.error(key, f"there is no [{kind} {name}]", suggest(name, known))
    return names


def read_runner(section: Section, environ: Mapping[str, str]) -> Runner:
    fields = Fields(section, _RUNNER_KEYS, environ)
    driver = fields.text("driver")
    if driver and not re.fullmatch(r"[0-9]{3}(\.[0-9]+){0,2}", driver):
        raise fields.error("driver", f"cannot use '{driver}'", "write it as nvidia-smi does, such as 580.65.06")
    brand = fields.text("brand").lower()
    return Runner(section.name, fields.words("labels"), fields.platforms("platform"), driver, brand)


def read_check(section: Section, runners: Mapping[str, Runner], environ: Mapping[str, str]) -> Check:
    fields = Fields(section, _CHECK_KEYS, environ)
    if not fields.raw("run"):
        raise fields.error("run", "there is no command", "add a line such as 'run: pytest'")
    try:
        shell = shlex.split(fields.text("shell", "sh -c"))
    except ValueError as error:
        raise fields.error("shell", str(error).lower(), "write a command such as bash -ec") from None
    metrics = {name: _pattern(fields, f"metric.{name}") for name in fields.family("metric")}
    for name in fields.family("limit"):
        if name not in metrics:
            raise fields.error(f"limit.{name}", f"there is no metric.{name}", "add it: a regex with one group")
    results = fields.choice("results", FORMATS)
    return Check(
        name=section.name,
        command=[*shell, fields.raw("run")],
        env=fields.assignments("env"),
        timeout=fields.seconds("timeout", 3600),
        retries=fields.whole_number("retries"),
        runners=[runners[name] for name in named(fields, "runner", "runner", runners)],
        gpu=fields.choice("gpu", ("yes", "optional", "no"), "no"),
        run_flags=read_run_flags(fields),
        results=results,
        known_failures=_known_failures(fields, results),
        metrics=metrics,
        limits={name: _limit(fields, f"limit.{name}") for name in fields.family("limit")},
        definition=_definition(fields, environ),
        warnings=_warnings(fields, shell),
    )


def command_as_check(command: Iterable[str]) -> Check:
    """One that only its exit code judges, and that takes a GPU if there is one."""
    return Check(
        name="command",
        command=list(command),
        env={},
        timeout=86400,
        retries=0,
        runners=[],
        gpu="optional",
        run_flags=[],
        results="",
        known_failures=KnownFailures(compares=False, globs=[]),
        metrics={},
        limits={},
        definition={},
        warnings=[],
    )


def _definition(fields: Fields, environ: Mapping[str, str]) -> dict[str, str]:
    """Each value as the check gets it. A credential counts only as set or not: each job may have its own token."""
    definition = {}
    for key in fields.entries:
        if key == "run" or key.startswith("metric."):
            definition[key] = fields.raw(key)
        elif key == "env":
            definition[key] = Fields(fields.section, _CHECK_KEYS, without_credentials(environ)).expanded(key)
        else:
            definition[key] = fields.expanded(key)
    return definition


def _warnings(fields: Fields, shell: list[str]) -> list[tuple[str, Place]]:
    script, warnings = fields.raw("run"), []
    if key := next((key for key in _INDENTED_KEY.findall(script) if key in _CHECK_KEYS), None):
        warnings.append(f"the line '{key}:' is indented, and so part of the script")
    elif hides_failures(shell, script):
        remedy = "add 'shell: sh -ec' (or bash -ec) to stop at the first that fails"
        warnings.append(f"only its last command can fail the check; {remedy}")
    if pipes_away_failures(shell, script):
        warnings.append("a command before '|' cannot fail the check; add 'shell: bash -eo pipefail -c'")
    return [(f"[{fields.section.title}] run: {warning}", fields.place("run")) for warning in warnings]


def _known_failures(fields: Fields, results: str) -> KnownFailures:
    key = "known_failures"
    items = fields.items(key)
    modes = {item.lower() for item in items} & {"auto", "none"}
    globs = [item for item in items if item.lower() not in modes]
    if len(modes) > 1:
        raise fields.error(key, "it has both auto and none", "keep one of them")
    for glob in globs:
        is_comment = glob.startswith(("#", ";")) or re.match(r"(?i)(auto|none)\s", glob)
        if is_comment or glob.lower() in ("yes", "no", "true", "false", "on", "off", "all"):
            raise fields.error(key, f"cannot use '{glob}'", "write auto, none, or globs such as tests.test_io.*")
    if globs and not results:
        raise fields.error(key, "the check has no tests to name", f"add 'results' with one of: {', '.join(FORMATS)}")
    return KnownFailures(compares="none" not in modes, globs=globs)


def _pattern(fields: Fields, key: str) -> str:
    help = r"write a regex with one group around the number, such as: error: (\S+)"
    pattern = fields.raw(key)
    if len(pattern) > limits.METRIC_PATTERN_LENGTH:
        raise fields.error(key, f"the regex is longer than {limits.METRIC_PATTERN_LENGTH:,} characters", help)
    if _least_repeats(pattern) > limits.METRIC_REPEATS:
        raise fields.error(key, f"the regex repeats something more than {limits.METRIC_REPEATS:,} times", help)
    try:
        groups = re.compile(pattern).groups
    except (re.error, OverflowError, ValueError) as error:
        raise fields.error(key, f"bad regex: {error}", help) from None
    except RecursionError:
        raise fields.error(key, "bad regex: it is nested too deep", help) from None
    if groups != 1:
        raise fields.error(key, f"the regex has {groups} groups", help)
    return pattern


def _least_repeats(pattern: str) -> int:
    """An upper bound on the copies that compiling it makes of one piece. The counts of groups may multiply."""
    counts = [(bracket, int(digits) or 1) for bracket, digits in re.findall(r"(\)?)\s*\{([0-9]+)", pattern)]
    of_groups = math.prod(count for bracket, count in counts if bracket)
    return of_groups * max((count for bracket, count in counts if not bracket), default=1)


def _limit(fields: Fields, key: str) -> Limit:
    text = fields.text(key)
    limit = re.fullmatch(r"([<>]=?)\s*([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)\s*(x?)", text.lower())
    if not limit or not math.isfinite(float(limit[2])):
        raise fields.error(key, f"cannot use '{text}'", "write a limit such as <= 1e-4, >= 90 or <= 1.2x")
    return Limit(limit[1], float(limit[2]), bool(limit[3]))
