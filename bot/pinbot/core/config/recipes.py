"""`[image NAME]` and `[template NAME]`, expanded into one recipe per image."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pinbot.core.config import run_flags
from pinbot.core.config.axes import variants
from pinbot.core.config.checks import Check, Runner, named, runner_for
from pinbot.core.config.fields import Fields, unquote
from pinbot.core.config.run_flags import Flag
from pinbot.core.cuda import short_cuda
from pinbot.core.oci.platforms import normalize_platform
from pinbot.core.pins.ini import Section
from pinbot.errors import Place, UsageError
from pinbot.util import limits

_KEYS = (
    *("dockerfile", "context", "target", "platforms", "args", "args.", "secrets", "network", "build_flags"),
    *("cuda", "cuda_archs", "matrix.", "exclude", "runner", "checks", "max_age", "max_size", "hold"),
    *("contexts", "waive", "run_flags"),
    *("extends", "staging", "production", "tag"),
)
# Flags that would take the build's inputs or output out of pinbot's hands, and the key to use instead.
_OWNED_FLAGS = {
    "--build-arg": "args",
    "--build-context": "contexts",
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
    contexts: dict[str, str] = field(default_factory=dict)  # named ones, to their folders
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
    waive: list[str] = field(default_factory=list)
    run_flags: list[Flag] = field(default_factory=list)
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

    def run_flags_for(self, check: Check | None) -> list[Flag]:
        return run_flags.combine(run_flags.DEFAULTS, self.run_flags, check.run_flags if check else [])

    def at(self, key: str) -> Place:
        return self.places.get(key, self.place)


def fill(template: str, values: Mapping[str, str]) -> str:
    """Fill in the `{placeholders}` that `values` has, and leave all other braces alone."""
    return re.sub(r"\{(\w+)\}", lambda use: values.get(use[1].lower(), use[0]), template)


def context_name(image: str) -> str:
    """The spelling under which BuildKit looks for a named context that stands in for an image."""
    return image.removeprefix("docker.io/").removeprefix("library/").removesuffix(":latest")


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
        layers: list[Fields] = []
        self._stack(Fields(section, _KEYS, self._environ), layers, ())
        entries = {key: entry for layer in layers for key, entry in layer.entries.items()}
        fields = Fields(section._replace(entries=entries), _KEYS, self._environ)
        for variant in variants(fields, own_keys=section.entries):
            yield self._recipe(fields, layers, variant)

    def _stack(self, fields: Fields, layers: list[Fields], trail: tuple[str, ...]) -> None:
        """Add a section to the layers, after all the templates that it extends, each once."""
        for name in named(fields, "extends", "template", self._templates):
            if name in trail or len(trail) >= limits.INHERITANCE_DEPTH:
                raise fields.error(
                    "extends",
                    f"templates form a cycle, or a chain of more than {limits.INHERITANCE_DEPTH}",
                    f"break up {' -> '.join([*trail, name])}",
                )
            if self._templates[name] not in layers:
                self._stack(self._templates[name], layers, (*trail, name))
        layers.append(fields)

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
            contexts={name: folder for layer in layers for name, folder in _contexts(layer, values).items()},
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
            waive=[gate.lower() for gate in fields.words("waive")],
            run_flags=run_flags.read_run_flags(fields),
            hold=_hold(fields),
            places={key: entry.place for key, entry in fields.entries.items()},
        )


def _path(fields: Fields, key: str, values: Mapping[str, str]) -> str:
    text = fill(fields.text(key), values)
    return _in_repository(fields, key, text) if text else ""


def _contexts(fields: Fields, values: Mapping[str, str]) -> dict[str, str]:
    contexts = {}
    for item in fields.items("contexts"):
        written, _, folder = (part.strip() for part in fill(item, values).partition("="))
        name = context_name(written.lower())
        if not folder or not re.fullmatch(r"[a-z0-9][a-z0-9_./:-]*", name) or re.search(r"\s\S+=", folder):
            raise fields.error("contexts", f"cannot use '{item}'", "write one NAME=PATH a line")
        if name in ("scratch", "context"):
            raise fields.error("contexts", f"BuildKit reserves the name '{name}'", "choose another")
        if name in contexts:
            raise fields.error("contexts", f"'{name}' is named twice", "keep one of them")
        if re.match(r"[a-z-]+://|git@|target:", folder):
            help = "name a folder of the repository; an image goes in a FROM, or in 'args'"
            raise fields.error("contexts", f"'{name}' is not a folder", help)
        contexts[name] = _in_repository(fields, "contexts", unquote(folder))
    return contexts


def _in_repository(fields: Fields, key: str, text: str) -> str:
    path = posixpath.normpath(text.replace("\\", "/"))
    if path.startswith("/") or path.split("/")[0] == "..":
        raise fields.error(key, f"'{text}' is outside the repository", "write it relative to the repository's root")
    return path


def _hold(fields: Fields) -> str:
    if (reason := " ".join(fields.lines("hold"))).lower() in ("no", "false", "off", "0"):
        raise fields.error("hold", f"'{reason}' would be its reason for holding", "to lift the hold, delete the key")
    return reason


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
