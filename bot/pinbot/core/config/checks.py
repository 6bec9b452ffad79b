"""`[check NAME]` and `[runner NAME]`: what validates an image, and where."""

import fnmatch
import math
import re
import shlex
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial

from pinbot.core.config.fields import Fields, ini_key, keys_of, without_credentials
from pinbot.core.config.run_flags import Flag, read_run_flags
from pinbot.core.oci.platforms import is_covered
from pinbot.core.pins.ini import Section
from pinbot.core.validation.reports import FORMATS
from pinbot.errors import suggest
from pinbot.util import limits

# The default shell. Only the image knows which shells it has, so the choice is made inside it.
_STRICT_SHELL = """\
command -v bash >/dev/null && exec bash -eo pipefail -c "$1"
(set -o pipefail) 2>/dev/null && exec sh -eo pipefail -c "$1"
exec sh -ec "$1"
"""
_BISECT_TIME = 15 * 60
NO_RULE = {"bisect_time"}  # keys on which no verdict depends
_NO_GLOB = re.compile(r"[#;].*|(auto|none)(\s.*)?|yes|no|true|false|on|off|all", re.IGNORECASE)


@dataclass(frozen=True)
class Runner:
    name: str
    labels: list[str] = ini_key([], Fields.words)
    platforms: list[str] = ini_key([], None, "platform")  # none: it serves any
    driver: str = ini_key("", Fields.text)
    brand: str = ini_key("", lambda fields, key: fields.text(key).lower())


@dataclass(frozen=True)
class Limit:
    operator: str
    bound: float
    relative: bool  # the bound multiplies the pinned image's value

    def __str__(self) -> str:
        return f"{self.operator} {self.bound:g}{'x' if self.relative else ''}"

    def admits(self, value: float, pinned: float = 1) -> bool:
        """Return whether a value is within the limit. A relative one needs the pinned image's value."""
        bound = self.bound * pinned if self.relative else self.bound
        return {"<": value < bound, "<=": value <= bound, ">": value > bound, ">=": value >= bound}[self.operator]


@dataclass(frozen=True)
class Check:
    name: str
    command: list[str] = ini_key([], None, "run", "shell")
    env: dict[str, str] = ini_key({}, Fields.assignments)
    timeout: float = ini_key(3600, Fields.seconds)
    retries: int = ini_key(0, Fields.whole_number)
    bisect_time: float = ini_key(0, None)
    runners: list[Runner] = ini_key([], None, "runner")
    gpu: str = ini_key("no", partial(Fields.choice, choices=("yes", "optional", "no")))
    run_flags: list[Flag] = ini_key([], read_run_flags)
    submodules: bool = ini_key(True, Fields.yes_or_no)  # whether it gets them, and the content of Git LFS files
    results: str = ini_key("", partial(Fields.choice, choices=FORMATS))
    known_failures: list[str] = ini_key([], None)  # globs
    excuses_pinned_failures: bool = False  # `known_failures: auto`
    may_skip: list[str] = ini_key([], None)  # globs
    metrics: dict[str, str] = ini_key({}, None, "metric.")  # regexes
    limits: dict[str, Limit] = ini_key({}, None, "limit.")
    definition: dict[str, str] = field(default_factory=dict)  # what a pass holds for; see `_effective_values`

    @property
    def compares(self) -> bool:
        """Whether its verdict can depend on the pinned image."""
        return bool(self.results) or self.has_relative_limit

    @property
    def is_command(self) -> bool:
        """Whether it is a command line's, and has no section."""
        return not self.definition

    @property
    def has_relative_limit(self) -> bool:
        return any(limit.relative for limit in self.limits.values())


CHECK_KEYS = keys_of(Check)
RUNNER_KEYS = keys_of(Runner)


def runner_for(runners: Iterable[Runner], platform: str) -> Runner | None:
    """Return the runner that names the platform, or else its architecture, or else the first that names none."""
    fitting = [runner for runner in runners if is_covered(platform, runner.platforms) or not runner.platforms]
    return min(fitting, key=lambda runner: (not runner.platforms, platform not in runner.platforms), default=None)


def section_names(fields: Fields, key: str, kind: str, known: Iterable[str]) -> list[str]:
    """Return the names that a key lists, each of which must be a `known` section `[kind NAME]`."""
    names = list(dict.fromkeys(word.lower() for word in fields.words(key)))
    for name in names:
        if name not in known:
            raise fields.error(key, f"there is no [{kind} {name}]", suggest(name, known))
    return names


def read_runner(section: Section, environ: Mapping[str, str]) -> Runner:
    fields = Fields(section, RUNNER_KEYS, environ)
    runner = Runner(section.name, platforms=fields.platforms("platform"), **fields.read(RUNNER_KEYS))
    if runner.driver and not re.fullmatch(r"[0-9]{3}(\.[0-9]+){0,2}", runner.driver):
        raise fields.error("driver", f"cannot use '{runner.driver}'", "write it as nvidia-smi does, such as 580.65.06")
    return runner


def read_check(section: Section, runners: Mapping[str, Runner], environ: Mapping[str, str]) -> Check:
    fields = Fields(section, CHECK_KEYS, environ)
    if not fields.raw("run"):
        raise fields.error("run", "there is no command", "add a line such as 'run: pytest'")
    try:
        shell = shlex.split(fields.text("shell")) or ["sh", "-c", _STRICT_SHELL, "sh"]
    except ValueError as error:
        raise fields.error("shell", str(error).lower(), "write a command such as bash -ec") from None
    metrics = {name: _read_metric_regex(fields, f"metric.{name}") for name in fields.family("metric")}
    for name in fields.family("limit"):
        if name not in metrics:
            raise fields.error(f"limit.{name}", f"there is no metric.{name}", "add it: a regex with one group")
    modes = {item.lower() for item in fields.items("known_failures")} & {"auto", "none"}
    if len(modes) > 1:
        raise fields.error("known_failures", "it has both auto and none", "keep one of them")
    return Check(
        name=section.name,
        command=[*shell, fields.raw("run")],
        **fields.read(CHECK_KEYS),
        runners=[runners[name] for name in section_names(fields, "runner", "runner", runners)],
        known_failures=_read_test_globs(fields, "known_failures", besides=modes),
        excuses_pinned_failures="auto" in modes,
        bisect_time=0 if fields.text("bisect_time") == "0" else fields.seconds("bisect_time") or _BISECT_TIME,
        may_skip=_read_test_globs(fields, "may_skip"),
        metrics=metrics,
        limits={name: _read_limit(fields, f"limit.{name}") for name in fields.family("limit")},
        definition=_effective_values(fields, environ),
    )


def command_as_check(command: Iterable[str]) -> Check:
    """Return a check that only its exit code judges, and that takes a GPU if there is one."""
    return Check("command", list(command), timeout=86400, gpu="optional")


def matches_test(globs: Iterable[str], test: str) -> bool:
    """Return whether a glob matches a test's name. Brackets stand for themselves, as in `test_conv[fp16]`."""
    return any(fnmatch.fnmatchcase(test, glob.replace("[", "[[]")) for glob in globs)


def glob_for(test: str) -> str:
    """Return a glob for a test's name, with `?` for each character that would mean something else in the INI."""
    glob = re.sub(r"[^\w ./:@<>=+()\[\]-]", "?", test)
    return f"?{glob[1:]}" if _NO_GLOB.fullmatch(glob) else glob


def _effective_values(fields: Fields, environ: Mapping[str, str]) -> dict[str, str]:
    """Return each value as the check gets it. A credential counts only as set or not: each job may have its own."""
    masked = Fields(fields.section, CHECK_KEYS, without_credentials(environ))
    readers = {"run": fields.raw, "metric": fields.raw, "env": masked.expanded}
    keys = [key for key in fields.entries if key not in NO_RULE]
    return {key: readers.get(key.partition(".")[0], fields.expanded)(key) for key in keys}


def _read_test_globs(fields: Fields, key: str, besides: Collection[str] = ()) -> list[str]:
    """Return the globs of tests that a key lists, less the keywords in `besides`."""
    globs = [item for item in fields.items(key) if item.lower() not in besides]
    for glob in globs:
        if _NO_GLOB.fullmatch(glob):
            raise fields.error(key, f"cannot use '{glob}'", "write names of tests, or globs such as tests.test_io.*")
    if globs and not fields.text("results"):
        raise fields.error(key, "the check has no tests to name", f"add 'results' with one of: {', '.join(FORMATS)}")
    return globs


def _read_metric_regex(fields: Fields, key: str) -> str:
    help = r"write a regex with one group around the number, such as: error: (\S+)"
    pattern = fields.raw(key)
    if len(pattern) > limits.METRIC_PATTERN_LENGTH:
        raise fields.error(key, f"the regex is longer than {limits.METRIC_PATTERN_LENGTH:,} characters", help)
    if _repeat_bound(pattern) > limits.METRIC_REPEATS:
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


def _repeat_bound(pattern: str) -> int:
    """Return an upper bound on the copies that compiling a regex makes of one piece. Groups' counts may multiply."""
    counts = [(bracket, int(digits) or 1) for bracket, digits in re.findall(r"(\)?)\s*\{([0-9]+)", pattern)]
    of_groups = math.prod(count for bracket, count in counts if bracket)
    return of_groups * max((count for bracket, count in counts if not bracket), default=1)


def _read_limit(fields: Fields, key: str) -> Limit:
    text = fields.text(key)
    limit = re.fullmatch(r"([<>]=?)\s*([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)\s*(x?)", text.lower())
    if not limit or not math.isfinite(float(limit[2])):
        raise fields.error(key, f"cannot use '{text}'", "write a limit such as <= 1e-4, >= 90 or <= 1.2x")
    return Limit(limit[1], float(limit[2]), bool(limit[3]))
