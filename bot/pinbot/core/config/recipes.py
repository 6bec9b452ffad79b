"""The recipe of one image. Its fields declare the keys of `[image NAME]` and `[template NAME]`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from pinbot.core.config import run_flags
from pinbot.core.config.aliases import read_aliases
from pinbot.core.config.axes import platform_of
from pinbot.core.config.build_flags import read_build_flags
from pinbot.core.config.checks import Check, Runner, runner_for
from pinbot.core.config.fields import Fields, ini_key, keys_of, normal_path, unquote
from pinbot.core.config.recipe_fields import Origin
from pinbot.core.config.run_flags import Flag, read_run_flags
from pinbot.core.data.bake import BakeCall
from pinbot.core.oci.platforms import is_covered, names_for
from pinbot.core.oci.reference import TAG
from pinbot.core.oci.tags import NEWEST
from pinbot.errors import Place

PARENT = re.compile(r"\{image:\s*([^{}\s]+)\s*\}", re.IGNORECASE)


def context_name(image: str) -> str:
    """Return the name under which BuildKit looks for a named context that stands in for an image."""
    return image.removeprefix("docker.io/").removeprefix("library/").removesuffix(":latest")


def read_cuda_archs(fields: Fields, key: str) -> list[str]:
    """Return architectures as `sm_90a`, also where they are in PyTorch's spelling, `9.0a`."""
    words = fields.words(key, r"(sm_\d{2,3}|\d{1,2}\.\d)[af]?", "a list like sm_75, sm_90")
    return ["sm_" + word.lower().removeprefix("sm_").replace(".", "") for word in words]


def _read_path(fields: Fields, key: str) -> str:
    text = fields.text(key)
    return _checked_repository_path(fields, key, text) if text else ""


def read_contexts(fields: Fields) -> dict[str, str]:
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
        contexts[name] = _checked_repository_path(fields, "contexts", unquote(folder))
    return contexts


def _checked_repository_path(fields: Fields, key: str, text: str) -> str:
    path = normal_path(text)
    if path.startswith("/") or path.split("/")[0] == "..":
        raise fields.error(key, f"'{text}' is outside the repository", "write it relative to the repository's root")
    return path


def _read_follow(fields: Fields, key: str) -> str:
    text = fields.text(key)
    if not text:
        return ""
    if not re.fullmatch(TAG, text) or text.lower() in ("yes", "no", "true", "false", "on", "off"):
        help = "write 'newest', or a moving tag such as 'main'; the repository is the pin's"
        raise fields.error(key, f"cannot use '{text}'", help)
    for other in ("dockerfile", "bake", "aliases"):
        if fields.raw(other):
            help = f"delete '{other}', or 'follow': pinbot writes nothing to a repository that it follows"
            raise fields.error(key, f"an image that others publish cannot have '{other}'", help)
    return NEWEST if text.lower() == NEWEST else text


def _read_hold(fields: Fields, key: str) -> str:
    if (reason := " ".join(fields.lines(key))).lower() in ("no", "false", "off", "0"):
        raise fields.error(key, f"'{reason}' would be its reason for holding", "to lift the hold, delete the key")
    return reason


def _read_volatile(fields: Fields, key: str) -> list[str]:
    globs = fields.words(key, r"(\*\*)?/[^/\s]\S*", "paths inside the image, such as /opt/built-at or **/*.stamp")
    return [glob.rstrip("/") for glob in globs]


def secret_lines(fields: Fields) -> list[str]:
    """Return the lines of `secrets`, without spaces around `,` and `=`."""
    return [re.sub(r"\s*([,=])\s*", r"\1", line) for line in fields.lines("secrets")]


def _read_secrets(fields: Fields, key: str) -> list[str]:
    secrets = secret_lines(fields)
    for secret in secrets:
        keys = [part.partition("=")[0] for part in secret.split(",")]
        if keys.count("id") != 1 or not set(keys) <= {"id", "type", "src", "source", "env"}:
            raise fields.error(key, "a line is not one secret", "write id=NAME,src=FILE or id=NAME,env=VAR")
    return secrets


@dataclass(frozen=True)
class UnexpandedValues:
    """A recipe's settings with `${NAME}` in the place of each value from the environment."""

    args: dict[str, dict[str, str]] = field(default_factory=dict)  # by platform; under "", those of all
    build_flags: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    variables: dict[str, bool] = field(default_factory=dict)  # of the arguments and flags: whether each is private

    def private_in(self, text: str) -> list[str]:
        """Return the variables in a text that may hold a secret."""
        return [name for name, is_private in self.variables.items() if is_private and f"${{{name}}}" in text]


class BakeTarget(NamedTuple):
    """The target that a recipe was made from."""

    call: BakeCall
    files: list[str]  # all that bake was given
    flags: list[str]  # those of the recipe's `build_flags` that it gave
    tags: list[str]
    links: dict[str, str]  # the contexts that are other targets, with their names


@dataclass(frozen=True)
class Recipe:
    """How one image is made and validated. A pin with no recipe gets an empty one.

    A key with no reader here takes selectors or merges through templates, so `RecipeReader` reads it.
    """

    name: str
    place: Place
    dockerfile: str = ini_key("", _read_path, takes_axes=True)
    bake: BakeTarget | None = ini_key(None, None, "bake", "bake_env", takes_axes=True)
    platforms: list[str] = ini_key([], None, "platforms", "platforms.")
    staging: str = ini_key("", Fields.text)
    production: str = ini_key("", Fields.text)
    tag: str = ini_key("", Fields.text)
    context: str = ini_key("", _read_path, takes_axes=True)
    contexts: dict[str, str] = ini_key({}, None, takes_axes=True)  # named ones, to their folders
    target: str = ini_key("", Fields.text, takes_axes=True)
    args: dict[str, str] = ini_key({}, None, takes_axes=True)
    platform_args: dict[str, dict[str, str]] = ini_key({}, None, "args.")
    secrets: list[str] = ini_key([], _read_secrets)
    network: str = ini_key("", partial(Fields.choice, choices=("default", "host", "none")))
    build_flags: list[str] = ini_key([], read_build_flags)
    build_retries: int = ini_key(1, None)
    git: bool = ini_key(False, Fields.yes_or_no)
    cache_stages: bool = ini_key(False, Fields.yes_or_no)
    layers: str = ini_key("", partial(Fields.choice, choices=("plain", "reuse")))
    constraints: str = ini_key("", _read_path, takes_axes=True)
    axes: dict[str, str] = ini_key({}, None, "cuda", "matrix.", "exclude")
    cuda_archs: list[str] = ini_key([], None)  # of all platforms
    arch_platforms: dict[str, list[str]] = ini_key({}, None, "cuda_archs.")  # for those that only some have
    runners: list[Runner] = ini_key([], None, "runner")
    chosen_runners: list[Runner] = ini_key([], None, "runner.")  # they come first
    checks: list[Check] = ini_key([], None)  # of all platforms
    check_platforms: dict[str, list[str]] = ini_key({}, None, "checks.")  # for those that only some have
    max_age: float = ini_key(0, Fields.seconds)
    volatile: list[str] = ini_key([], _read_volatile)
    max_size: int = ini_key(0, Fields.size)
    waive: list[str] = ini_key([], lambda fields, key: [gate.lower() for gate in fields.words(key)])
    run_flags: list[Flag] = ini_key([], read_run_flags)
    hold: str = ini_key("", _read_hold)
    aliases: list[str] = ini_key([], read_aliases)
    follow: str = ini_key("", _read_follow, takes_axes=True)  # NEWEST, or a moving tag
    verify: bool = ini_key(True, Fields.yes_or_no)  # whether the project's `verify` applies to its pin
    # By a name that the Dockerfile has for an image or stage: the image, or {image:NAME}, that takes its place.
    stand_ins: dict[str, str] = field(default_factory=dict)
    written: UnexpandedValues = field(default_factory=UnexpandedValues)
    places: dict[str, Place] = field(default_factory=dict)
    origins: list[Origin] = field(default_factory=list)  # of the values that data files gave

    @property
    def cuda(self) -> str:
        return self.axes.get("cuda", "")

    @property
    def moving_tag(self) -> str:
        """The tag that the image follows, such as `main`, or "". Then only its pin's digest says which image it is."""
        return "" if self.follow == NEWEST else self.follow

    @property
    def parents(self) -> list[str]:
        """The images that its arguments or stand-ins name as `{image:NAME}`."""
        values = [
            value for args in (self.args, self.stand_ins, *self.platform_args.values()) for value in args.values()
        ]
        return sorted({name.lower() for value in values for name in PARENT.findall(value)})

    def written_argument(self, name: str, platform: str) -> str:
        """Return an argument's value with `${NAME}` unexpanded. If a variable gave its whole line, name them all."""
        text = (self.written.args.get("", {}) | _args_of_platform(self.written.args, platform)).get(name, "")
        if "${" in text or text == self.args_for(platform)[name]:
            return text
        return " ".join(f"${{{variable}}}" for variable in self.written.variables)

    def args_for(self, platform: str) -> dict[str, str]:
        return self.args | _args_of_platform(self.platform_args, platform)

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
        """Return where in data files an argument's value is written."""
        wanted = next((name for name in names_for(platform)[::-1] if argument in self.platform_args.get(name, {})), "")
        return [each for each in self.origins if each.argument == argument and platform_of(each.key) == wanted]

    def run_flags_for(self, check: Check | None) -> list[Flag]:
        return run_flags.combine(run_flags.DEFAULTS, self.run_flags, check.run_flags if check else [])

    def at(self, key: str) -> Place:
        """Return the line of the INI that sets a key, or else the recipe's header."""
        return self.places.get(key, self.place)


RECIPE_KEYS = keys_of(Recipe, "extends")
SELECTABLE = [key[:-1] for key in RECIPE_KEYS if key.endswith(".") and key != "matrix."]  # they take a `.VALUE`


def _args_of_platform(args: Mapping[str, dict[str, str]], platform: str) -> dict[str, str]:
    return {name: value for each in names_for(platform) for name, value in args.get(each, {}).items()}
