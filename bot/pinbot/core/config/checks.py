"""`[check NAME]` and `[runner NAME]`: what validates an image, and where."""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pinbot.core.config.fields import Fields
from pinbot.core.pins.ini import Section
from pinbot.errors import suggest

_CHECK_KEYS = ("run", "shell", "env", "timeout", "retries", "runner", "gpu", "results", "metric.", "limit.")
_RUNNER_KEYS = ("labels", "platform", "driver", "brand")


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
class Check:
    name: str
    command: list[str]
    env: dict[str, str]
    timeout: float
    retries: int
    runners: list[Runner]
    gpu: str  # "no", "yes" or "optional"
    results: str  # "", "junit" or "bazel"
    metrics: dict[str, re.Pattern[str]]
    limits: dict[str, Limit]
    definition: dict[str, str]  # as written, so that it is the same on every machine

    @property
    def compares(self) -> bool:
        """Whether its verdict can depend on the pinned image."""
        return bool(self.results) or any(limit.relative for limit in self.limits.values())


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
    return Check(
        name=section.name,
        command=[*shell, fields.raw("run")],
        env=fields.assignments("env"),
        timeout=fields.seconds("timeout", 3600),
        retries=fields.whole_number("retries"),
        runners=[runners[name] for name in named(fields, "runner", "runner", runners)],
        gpu=fields.choice("gpu", ("yes", "optional", "no"), "no"),
        results=fields.choice("results", ("junit", "bazel")),
        metrics=metrics,
        limits={name: _limit(fields, f"limit.{name}") for name in fields.family("limit")},
        definition={key: fields.raw(key) for key in fields.entries},
    )


def _pattern(fields: Fields, key: str) -> re.Pattern[str]:
    help = r"write a regex with one group around the number, such as: error: (\S+)"
    try:
        pattern = re.compile(fields.raw(key), re.MULTILINE)
    except re.error as error:
        raise fields.error(key, f"bad regex: {error}", help) from None
    if pattern.groups != 1:
        raise fields.error(key, f"the regex has {pattern.groups} groups", help)
    return pattern


def _limit(fields: Fields, key: str) -> Limit:
    text = fields.text(key)
    limit = re.fullmatch(r"([<>]=?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(x?)", text.lower())
    if not limit or not math.isfinite(float(limit[2])):
        raise fields.error(key, f"cannot use '{text}'", "write a limit such as <= 1e-4, >= 90 or <= 1.2x")
    return Limit(limit[1], float(limit[2]), bool(limit[3]))
