"""`[image NAME]` and `[template NAME]`, expanded into one recipe per image."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from pinbot.core.config import run_flags
from pinbot.core.config.aliases import read_aliases, require_conditions
from pinbot.core.config.axes import Selectors, Variant, outgrown_rules, platform_of, variants
from pinbot.core.config.build_flags import read_build_flags
from pinbot.core.config.checks import Check, Runner, runner_for, section_names
from pinbot.core.config.fields import Fields, unquote
from pinbot.core.config.recipe_fields import Origin, RecipeFields, UnexpandedFields, fill
from pinbot.core.config.run_flags import Flag
from pinbot.core.data.files import DataFiles
from pinbot.core.oci.platforms import is_covered, names_for
from pinbot.core.oci.reference import TAG
from pinbot.core.oci.tags import NEWEST
from pinbot.core.pins.ini import Section
from pinbot.errors import Place, UsageError
from pinbot.util import limits

_KEYS = (
    *("dockerfile", "context", "target", "platforms", "args", "args.", "secrets", "network", "build_flags"),
    *("cuda", "cuda_archs", "matrix.", "exclude", "runner", "checks", "max_age", "max_size", "hold"),
    *("contexts", "waive", "run_flags", "cuda_archs.", "checks.", "runner.", "aliases", "follow", "cache_stages"),
    *("extends", "staging", "production", "tag", "verify"),
)
PARENT = re.compile(r"\{image:\s*([^{}\s]+)\s*\}", re.IGNORECASE)


@dataclass(frozen=True)
class UnexpandedValues:
    """A recipe's settings with `${NAME}` in the place of each value from the environment."""

    args: dict[str, dict[str, str]] = field(default_factory=dict)  # by platform; under "", those of all
    build_flags: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    variables: dict[str, bool] = field(default_factory=dict)  # of the arguments and flags: whether each is private

    def private_in(self, text: str) -> list[str]:
        return [name for name, is_private in self.variables.items() if is_private and f"${{{name}}}" in text]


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
    written: UnexpandedValues = field(default_factory=UnexpandedValues)
    cache_stages: bool = False
    axes: dict[str, str] = field(default_factory=dict)
    cuda_archs: list[str] = field(default_factory=list)  # of all platforms
    arch_platforms: dict[str, list[str]] = field(default_factory=dict)  # for those that only some have
    runners: list[Runner] = field(default_factory=list)
    chosen_runners: list[Runner] = field(default_factory=list)  # by `runner.VALUE`; they come first
    checks: list[Check] = field(default_factory=list)  # of all platforms
    check_platforms: dict[str, list[str]] = field(default_factory=dict)  # for those that only some have
    max_age: float = 0
    max_size: int = 0
    waive: list[str] = field(default_factory=list)
    run_flags: list[Flag] = field(default_factory=list)
    hold: str = ""
    aliases: list[str] = field(default_factory=list)
    follow: str = ""  # NEWEST, or a moving tag
    verify: bool = True  # whether the project's `verify` applies to its pin
    places: dict[str, Place] = field(default_factory=dict)
    origins: list[Origin] = field(default_factory=list)  # of the values that data files gave
    warnings: list[tuple[str, Place]] = field(default_factory=list)

    @property
    def cuda(self) -> str:
        return self.axes.get("cuda", "")

    @property
    def moving_tag(self) -> str:
        """The one that it follows. Then only its pin's digest says which image that is."""
        return "" if self.follow == NEWEST else self.follow

    @property
    def parents(self) -> list[str]:
        values = [value for args in (self.args, *self.platform_args.values()) for value in args.values()]
        return sorted({name.lower() for value in values for name in PARENT.findall(value)})

    def written_argument(self, name: str, platform: str) -> str:
        """Return its value as it may be shown. If its whole line came from a variable, that is all the variables."""
        text = (self.written.args.get("", {}) | _of_platform(self.written.args, platform)).get(name, "")
        if "${" in text or text == self.args_for(platform)[name]:
            return text
        return " ".join(f"${{{variable}}}" for variable in self.written.variables)

    def args_for(self, platform: str) -> dict[str, str]:
        return self.args | _of_platform(self.platform_args, platform)

    def runner_for(self, platform: str, check: Check | None = None) -> Runner | None:
        choices = check.runners if check else [], self.chosen_runners, self.runners
        return next(filter(None, (runner_for(runners, platform) for runners in choices)), None)

    def checks_for(self, platform: str) -> list[Check]:
        return [
            check for check in self.checks if is_covered(platform, self.check_platforms.get(check.name, [platform]))
        ]

    def cuda_archs_for(self, platform: str) -> list[str]:
        return [arch for arch in self.cuda_archs if is_covered(platform, self.arch_platforms.get(arch, [platform]))]

    def origins_of(self, argument: str, platform: str) -> list[Origin]:
        wanted = next((name for name in names_for(platform)[::-1] if argument in self.platform_args.get(name, {})), "")
        return [each for each in self.origins if each.argument == argument and platform_of(each.key) == wanted]

    def run_flags_for(self, check: Check | None) -> list[Flag]:
        return run_flags.combine(run_flags.DEFAULTS, self.run_flags, check.run_flags if check else [])

    def at(self, key: str) -> Place:
        return self.places.get(key, self.place)


def _of_platform(args: Mapping[str, dict[str, str]], platform: str) -> dict[str, str]:
    return {name: value for each in names_for(platform) for name, value in args.get(each, {}).items()}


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
        files: DataFiles | None,
    ) -> None:
        self._templates = {name: RecipeFields(section, _KEYS, environ, files) for name, section in templates.items()}
        self._checks = checks
        self._runners = runners
        self._environ = environ
        self._files = files

    def read(self, section: Section) -> Iterator[Recipe]:
        fields, layers = self._merged(section)
        kept = variants(fields, own_keys=section.entries)
        if "aliases" in section.entries:
            require_conditions(fields, kept)
        warnings = [(f"[{section.title}] {each}", fields.place("exclude")) for each in outgrown_rules(fields, kept)]
        for variant in kept:
            own_layers = [layer.of_variant(*variant) for layer in layers]
            yield replace(self._recipe(fields.of_variant(*variant), own_layers, variant), warnings=warnings)

    def outline(self, section: Section) -> list[Recipe]:
        """Recipes that have only their names."""
        fields, _ = self._merged(section)
        return [Recipe(_name(section, variant), section.place) for variant in variants(fields, own_keys=())]

    def _merged(self, section: Section) -> tuple[RecipeFields, list[RecipeFields]]:
        """The section with all that it inherits, and its layers: its templates, and last itself."""
        layers: list[RecipeFields] = []
        self._stack(RecipeFields(section, _KEYS, self._environ, self._files), layers, ())
        entries = {key: entry for layer in layers for key, entry in layer.entries.items()}
        return RecipeFields(section._replace(entries=entries), _KEYS, self._environ, self._files), layers

    def _stack(self, fields: RecipeFields, layers: list[RecipeFields], trail: tuple[str, ...]) -> None:
        """Add a section to the layers, after all the templates that it extends, each once."""
        for name in section_names(fields, "extends", "template", self._templates):
            if name in trail or len(trail) >= limits.INHERITANCE_DEPTH:
                raise fields.error(
                    "extends",
                    f"templates form a cycle, or a chain of more than {limits.INHERITANCE_DEPTH}",
                    f"break up {' -> '.join([*trail, name])}",
                )
            if self._templates[name] not in layers:
                self._stack(self._templates[name], layers, (*trail, name))
        layers.append(fields)

    def _recipe(self, fields: RecipeFields, layers: list[RecipeFields], variant: Variant) -> Recipe:
        name = _name(fields.section, variant)
        dockerfile = _path(fields, "dockerfile")
        platforms = fields.platforms("platforms")
        selected = Selectors(fields, variant, platforms)
        arguments = selected.arguments(layers)
        archs = selected.listed("cuda_archs", lambda key: _cuda_archs(fields, key))
        checks = selected.listed("checks", lambda key: section_names(fields, key, "check", self._checks))
        recipe = Recipe(
            name=name,
            place=fields.section.place,
            staging=fields.text("staging"),
            production=fields.text("production"),
            tag=fields.text("tag"),
            dockerfile=dockerfile,
            context=_path(fields, "context") or posixpath.dirname(dockerfile) or ".",
            contexts={name: folder for layer in layers for name, folder in _contexts(layer).items()},
            target=fields.text("target"),
            platforms=platforms,
            args=arguments.shared,
            platform_args=arguments.by_platform,
            secrets=_secrets(fields),
            network=fields.choice("network", ("default", "host", "none")),
            build_flags=read_build_flags(fields),
            written=_written(selected, UnexpandedFields(fields), [UnexpandedFields(layer) for layer in layers]),
            cache_stages=fields.choice("cache_stages", ("yes", "no"), "no") == "yes",
            axes=variant.values,
            cuda_archs=archs.items,
            arch_platforms=archs.platforms,
            runners=[self._runners[each] for each in section_names(fields, "runner", "runner", self._runners)],
            chosen_runners=selected.runners(self._runners),
            checks=[self._checks[each] for each in checks.items],
            check_platforms=checks.platforms,
            max_age=fields.seconds("max_age"),
            max_size=fields.size("max_size"),
            waive=[gate.lower() for gate in fields.words("waive")],
            run_flags=run_flags.read_run_flags(fields),
            hold=_hold(fields),
            aliases=read_aliases(fields, variant),
            follow=read_follow(fields),
            verify=fields.choice("verify", ("yes", "no"), "yes") == "yes",
            places={key: entry.place for key, entry in fields.entries.items()},
        )
        of_contexts = [origin for layer in layers for origin in layer.origins if origin.key == "contexts"]
        return replace(recipe, origins=[*variant.origins, *arguments.origins, *of_contexts, *fields.origins])


def _written(selected: Selectors, fields: UnexpandedFields, layers: list[UnexpandedFields]) -> UnexpandedValues:
    variables = fields.variables("build_flags")
    for layer in layers:
        variables |= {name: private or variables.get(name, False) for name, private in layer.variables("args").items()}
    arguments = selected.arguments(layers if variables else [])
    args = {"": arguments.shared, **arguments.by_platform}
    return UnexpandedValues(args, fields.flags("build_flags"), _secret_lines(fields), variables)


def _name(section: Section, variant: Variant) -> str:
    name = fill(section.name, variant.values).lower()
    if not re.fullmatch(r"[a-z0-9_][a-z0-9_.-]*", name):
        raise UsageError(
            f"[{section.title}] gives an image the name '{name}'",
            "use letters, digits, '_', '.' and '-', and as {placeholders} only the recipe's own axes",
            section.place,
        )
    return name


def _cuda_archs(fields: Fields, key: str) -> list[str]:
    """PyTorch's spelling, `9.0a`, is the one that most files have."""
    words = fields.words(key, r"(sm_\d{2,3}|\d{1,2}\.\d)[af]?", "a list like sm_75, sm_90")
    return ["sm_" + word.lower().removeprefix("sm_").replace(".", "") for word in words]


def _path(fields: Fields, key: str) -> str:
    text = fields.text(key)
    return _in_repository(fields, key, text) if text else ""


def _contexts(fields: Fields) -> dict[str, str]:
    contexts = {}
    for item in fields.items("contexts"):
        written, _, folder = (part.strip() for part in item.partition("="))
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


def read_follow(fields: Fields) -> str:
    text = fields.text("follow")
    if not text:
        return ""
    if not re.fullmatch(TAG, text) or text.lower() in ("yes", "no", "true", "false", "on", "off"):
        help = "write 'newest', or a moving tag such as 'main'; the repository is the pin's"
        raise fields.error("follow", f"cannot use '{text}'", help)
    for key in ("dockerfile", "aliases"):
        if fields.raw(key):
            help = f"delete '{key}', or 'follow': pinbot writes nothing to a repository that it follows"
            raise fields.error("follow", f"an image that others publish cannot have '{key}'", help)
    return NEWEST if text.lower() == NEWEST else text


def _hold(fields: Fields) -> str:
    if (reason := " ".join(fields.lines("hold"))).lower() in ("no", "false", "off", "0"):
        raise fields.error("hold", f"'{reason}' would be its reason for holding", "to lift the hold, delete the key")
    return reason


def _secret_lines(fields: Fields) -> list[str]:
    return [re.sub(r"\s*([,=])\s*", r"\1", line) for line in fields.lines("secrets")]


def _secrets(fields: Fields) -> list[str]:
    secrets = _secret_lines(fields)
    for secret in secrets:
        keys = [part.partition("=")[0] for part in secret.split(",")]
        if keys.count("id") != 1 or not set(keys) <= {"id", "type", "src", "source", "env"}:
            raise fields.error("secrets", "a line is not one secret", "write id=NAME,src=FILE or id=NAME,env=VAR")
    return secrets
