"""`[image NAME]` and `[template NAME]`, expanded into one recipe per image."""

from __future__ import annotations

import itertools
import math
import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pinbot.core import limits
from pinbot.core.checks import Check, Runner, named, runner_for
from pinbot.core.cuda import short_cuda
from pinbot.core.fields import Fields
from pinbot.core.ini import Section
from pinbot.core.platforms import normalize_platform
from pinbot.errors import Place, UsageError, suggest

_KEYS = (
    *("dockerfile", "context", "target", "platforms", "args", "args.", "secrets", "network", "build_flags"),
    *("cuda", "cuda_archs", "matrix.", "exclude", "runner", "checks", "max_age", "max_size", "hold"),
    *("extends", "staging", "production", "tag"),
)
_RESERVED_AXES = ("cuda", "cu", "name", "dashed", "stamp", "image", "out", "platform")
# Flags that would take the build's inputs or output out of pinbot's hands, and the key to use instead.
_OWNED_FLAGS = {
    "--build-arg": "args",
    "--build-context": "context",
    "--file": "dockerfile",
    "-f": "dockerfile",
    "--platform": "platforms",
    "--secret": "secrets",
    "--tag": "tag",
    "-t": "tag",
    "--target": "target",
}
PARENT = re.compile(r"\{image:\s*([^{}\s]+)\s*\}", re.IGNORECASE)


@dataclass(frozen=True)
class Recipe:
    """How one image is made and validated. A pin with no recipe gets an empty one."""

    name: str
    place: Place
    staging: str = ""
    production: str = ""
    tag: str = "{stamp}"
    dockerfile: str = ""
    context: str = ""
    target: str = ""
    platforms: list[str] = field(default_factory=list)
    args: dict[str, str] = field(default_factory=dict)
    platform_args: dict[str, dict[str, str]] = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list)
    network: str = ""
    build_flags: list[str] = field(default_factory=list)
    axes: dict[str, str] = field(default_factory=dict)
    cuda_archs: list[str] = field(default_factory=list)
    runners: list[Runner] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    max_age: float = 0
    max_size: int = 0
    hold: str = ""
    places: dict[str, Place] = field(default_factory=dict)

    @property
    def cuda(self) -> str:
        return self.axes.get("cuda", "")

    @property
    def parents(self) -> list[str]:
        values = [value for args in (self.args, *self.platform_args.values()) for value in args.values()]
        return sorted({name.lower() for value in values for name in PARENT.findall(value)})

    def args_for(self, platform: str) -> dict[str, str]:
        return self.args | self.platform_args.get(platform, {})

    def runner_for(self, platform: str, check: Check | None = None) -> Runner | None:
        return runner_for(check.runners if check else [], platform) or runner_for(self.runners, platform)

    def at(self, key: str) -> Place:
        return self.places.get(key, self.place)


def fill(template: str, values: Mapping[str, str]) -> str:
    """Fill in the `{placeholders}` that `values` has, and leave all other braces alone."""
    return re.sub(r"\{(\w+)\}", lambda use: values.get(use[1].lower(), use[0]), template)


class RecipeReader:
    def __init__(
        self,
        templates: Mapping[str, Section],
        checks: Mapping[str, Check],
        runners: Mapping[str, Runner],
        environ: Mapping[str, str],
    ) -> None:
        self._templates = {name: Fields(section, _KEYS, environ) for name, section in templates.items()}
        self._checks = checks
        self._runners = runners
        self._environ = environ

    def read(self, section: Section) -> Iterator[Recipe]:
        layers = self._layers(Fields(section, _KEYS, self._environ), ())
        entries = {key: entry for layer in layers for key, entry in layer.entries.items()}
        fields = Fields(section._replace(entries=entries), _KEYS, self._environ)
        axes = _axes(fields)
        _check_selectors(fields, axes)
        for variant in _variants(fields, axes):
            yield self._recipe(fields, layers, variant)

    def _layers(self, fields: Fields, trail: tuple[str, ...]) -> list[Fields]:
        """A section after all the templates that it extends, each once."""
        layers: list[Fields] = []
        for name in named(fields, "extends", "template", self._templates):
            if name in trail or len(trail) >= limits.INHERITANCE_DEPTH:
                raise fields.error(
                    "extends",
                    f"templates form a cycle, or a chain of more than {limits.INHERITANCE_DEPTH}",
                    f"break up {' -> '.join([*trail, name])}",
                )
            if self._templates[name] not in layers:
                inherited = self._layers(self._templates[name], (*trail, name))
                layers += [layer for layer in inherited if layer not in layers]
        return [*layers, fields]

    def _recipe(self, fields: Fields, layers: list[Fields], axes: dict[str, str]) -> Recipe:
        values = axes | ({"cu": short_cuda(axes["cuda"])} if "cuda" in axes else {})
        name = fill(fields.section.name, values).lower()
        if not re.fullmatch(r"[a-z0-9_][a-z0-9_.-]*", name):
            raise UsageError(
                f"[{fields.section.title}] gives an image the name '{name}'",
                "use letters, digits, '_', '.' and '-', and as {placeholders} only the recipe's own axes",
                fields.section.place,
            )

        def args(*keys: str) -> dict[str, str]:
            pairs = [pair for key in keys for layer in layers for pair in layer.assignments(key).items()]
            return {arg: fill(value, values) for arg, value in pairs}

        selectors = fields.family("args")
        chosen = {value.lower() for value in values.values()}
        dockerfile = _path(fields, "dockerfile", values)
        return Recipe(
            name=name,
            place=fields.section.place,
            staging=fields.text("staging"),
            production=fields.text("production"),
            tag=fields.text("tag"),
            dockerfile=dockerfile,
            context=_path(fields, "context", values) or posixpath.dirname(dockerfile) or ".",
            target=fill(fields.text("target"), values),
            platforms=fields.platforms("platforms"),
            args=({"CUDA_VERSION": axes["cuda"]} if "cuda" in axes else {})
            | args("args", *(f"args.{selector}" for selector in selectors if selector in chosen)),
            platform_args={normalize_platform(each): args(f"args.{each}") for each in selectors if "/" in each},
            secrets=_secrets(fields),
            network=fields.choice("network", ("default", "host", "none")),
            build_flags=_build_flags(fields),
            axes=values,
            cuda_archs=[
                arch.lower() for arch in fields.words("cuda_archs", r"sm_\d{2,3}[af]?", "a list like sm_75, sm_90")
            ],
            runners=[self._runners[each] for each in named(fields, "runner", "runner", self._runners)],
            checks=[self._checks[each] for each in named(fields, "checks", "check", self._checks)],
            max_age=fields.seconds("max_age"),
            max_size=fields.size("max_size"),
            hold=fields.text("hold"),
            places={key: entry.place for key, entry in fields.entries.items()},
        )


def _axes(fields: Fields) -> dict[str, list[str]]:
    axes = {}
    if versions := fields.words("cuda", r"\d{1,2}\.\d{1,2}(\.\d+)?", "CUDA versions such as 12.4, 13.0"):
        axes["cuda"] = versions
    for axis in fields.family("matrix"):
        key = f"matrix.{axis}"
        if axis in _RESERVED_AXES or not axis.isidentifier():
            raise fields.error(key, f"'{axis}' cannot name an axis", "choose another name")
        axes[axis] = fields.words(key)
        if not axes[axis]:
            raise fields.error(key, "the axis has no values", "list them, or delete the key")
    if math.prod(map(len, axes.values())) > limits.VARIANTS_PER_RECIPE:
        raise UsageError(
            f"[{fields.section.title}] expands to more than {limits.VARIANTS_PER_RECIPE} images",
            "shorten its axes",
            fields.section.place,
        )
    return axes


def _variants(fields: Fields, axes: dict[str, list[str]]) -> list[dict[str, str]]:
    rules = []
    for line in fields.lines("exclude"):
        terms = [term.partition("=") for term in re.sub(r"\s*=\s*", "=", line.lower()).replace(",", " ").split()]
        rules.append(rule := {axis: value for axis, _, value in terms})
        if len(rule) < len(terms):
            raise fields.error("exclude", f"'{line}' names an axis twice", "write one rule a line")
        for axis, value in rule.items():
            if value not in map(str.lower, axes.get(axis, ())):
                known = [f"{each}={option}" for each, options in axes.items() for option in options]
                raise fields.error("exclude", f"nothing has {axis}={value}", suggest(f"{axis}={value}", known))
    variants = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    return [
        variant
        for variant in variants
        if not any(all(variant[axis].lower() == value for axis, value in rule.items()) for rule in rules)
    ]


def _check_selectors(fields: Fields, axes: dict[str, list[str]]) -> None:
    """An `args.VALUE` that can never apply is a typo, unless it came with a template that others use."""
    known = [value.lower() for values in axes.values() for value in values]
    known += [short_cuda(version) for version in axes.get("cuda", ())]
    platforms = fields.platforms("platforms")
    for selector in fields.family("args"):
        key = f"args.{selector}"
        is_own = fields.section.place.line < fields.place(key).line and fields.entries[key].end <= fields.section.end
        applies = normalize_platform(selector) in platforms or not platforms if "/" in selector else selector in known
        if is_own and not applies:
            raise fields.error(
                key, f"no platform or axis has the value '{selector}'", suggest(selector, known + platforms)
            )


def _path(fields: Fields, key: str, values: Mapping[str, str]) -> str:
    if not (text := fill(fields.text(key), values)):
        return ""
    path = posixpath.normpath(text.replace("\\", "/"))
    if path.startswith("/") or path.split("/")[0] == "..":
        raise fields.error(key, f"'{text}' is outside the repository", "write it relative to the repository's root")
    return path


def _secrets(fields: Fields) -> list[str]:
    secrets = [re.sub(r"\s*([,=])\s*", r"\1", line) for line in fields.lines("secrets")]
    for secret in secrets:
        keys = [part.partition("=")[0] for part in secret.split(",")]
        if keys.count("id") != 1 or not set(keys) <= {"id", "type", "src", "source", "env"}:
            raise fields.error("secrets", "a line is not one secret", "write id=NAME,src=FILE or id=NAME,env=VAR")
    return secrets


def _build_flags(fields: Fields) -> list[str]:
    try:
        flags = shlex.split(fields.expanded("build_flags"))
    except ValueError as error:
        raise fields.error("build_flags", str(error).lower(), "quote the flags as in a shell") from None
    for flag in flags:
        if key := _OWNED_FLAGS.get(name := flag.partition("=")[0]):
            raise fields.error("build_flags", f"pinbot sets {name} itself", f"use the key '{key}'")
    return flags
