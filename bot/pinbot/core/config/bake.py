"""The keys `bake` and `bake_env`: each target of a bake or compose file becomes an ordinary recipe."""

import posixpath
import re
from dataclasses import replace
from typing import Any

from pinbot.core import formats
from pinbot.core.config.bake_call import AXIS, printed_for, read_call
from pinbot.core.config.recipe_fields import RecipeFields
from pinbot.core.config.recipes import BakeTarget, Recipe, context_name
from pinbot.core.oci.platforms import ARCHITECTURES, architecture, normalize_platform
from pinbot.errors import UsageError
from pinbot.util.text import one_line

# These say where an image goes and what is stored beside it, or how fast it is built.
_IGNORED = {
    *("tags", "output", "attest", "annotations", "description"),
    *("cache-from", "cache-to", "no-cache", "no-cache-filter", "pull"),
}
_FLAGS = {"labels": "--label", "shm-size": "--shm-size", "ulimits": "--ulimit", "extra-hosts": "--add-host"}
_HONOURED = {"dockerfile", "context", "contexts", "target", "args", "platforms", "secret", "network", *_FLAGS}
_HARMLESS = {"entitlements": ["network.host"], "call": "build"}  # the first comes with `network`
_OWN_LABELS = (formats.CREATED_LABEL, formats.REVISION_LABEL, formats.TITLE_LABEL, formats.VERSION_LABEL)


def with_target(recipe: Recipe, fields: RecipeFields) -> Recipe:
    """Return a variant's recipe, with what its bake target gives wherever the INI's own keys say nothing."""
    call, name = read_call(fields), fields.axes[AXIS]
    printed = printed_for(fields, call)
    target = _definition(printed["target"][name])

    def error(problem: str, help: str) -> UsageError:
        return fields.error("bake", f"the target {name} {one_line(problem)}", help)

    def inside(what: str, folder: str, written: str) -> str:
        path = posixpath.normpath(posixpath.join(folder, written))
        if re.match(r"[\w-]+://|git@|target:", written) or path.split("/")[0] in ("", ".."):
            raise error(f"has the {what} '{written}', which is outside the repository", "name a committed one")
        return path

    if unknown := sorted(target.keys() - _HONOURED):
        help = f"take it out, or leave the target out with 'exclude: target={name}'"
        raise error(f"sets '{unknown[0]}', which pinbot cannot honour", help)
    again = _definition(printed["again"].get(name, {})) if "again" in printed else target
    if varying := [key for key in target if target[key] != again.get(key)]:
        help = "use a variable there, and give it a value in 'bake_env'"
        raise error(f"has '{varying[0]}' from timestamp(), uuidv4() or homedir(), which no commit fixes", help)

    listed = {each.strip() for item in target.get("platforms", []) for each in item.split(",")}
    platforms = recipe.platforms or sorted(normalize_platform(each) if "/" in each else each for each in listed)
    if odd := [each for each in platforms if "/" not in each or architecture(each) not in ARCHITECTURES]:
        raise error(f"has the platform '{odd[0]}'", "set the recipe's 'platforms'")

    folders, images, links = {}, {}, {}
    for written, source in target.get("contexts", {}).items():
        if context_name(written) in recipe.contexts:
            continue
        if source.startswith("target:"):
            links[context_name(written)] = source.removeprefix("target:")
        elif source.startswith("docker-image://"):
            images[context_name(written)] = source.removeprefix("docker-image://")
        else:
            folders[context_name(written)] = inside("context", call.folder, source)

    context = recipe.context or inside("context", call.folder, target["context"])
    tags = printed["target"][name].get("tags", [])
    return replace(
        recipe,
        context=context,
        dockerfile=recipe.dockerfile or inside("Dockerfile", context, target["dockerfile"]),
        contexts=folders | recipe.contexts,
        stand_ins=images,
        target=recipe.target or target.get("target", ""),
        args={key: _unescaped(value) for key, value in target.get("args", {}).items() if value is not None},
        platforms=list(dict.fromkeys(platforms)),
        secrets=recipe.secrets or [_secret_line(secret, call.folder) for secret in target.get("secret", [])],
        network=recipe.network or target.get("network", ""),
        build_flags=[*_flags(target), *recipe.build_flags],
        bake=BakeTarget(call, fields.files.given_to_bake[call], _flags(target), tags, links),
    )


def _definition(printed: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a printed target that may change its image, less the labels that pinbot writes."""
    labels = printed.get("labels", {}).items()
    theirs = {key: text for key, text in labels if key not in _OWN_LABELS and not key.startswith("dev.pinbot.")}
    fields = (printed | {"labels": theirs}).items()
    return {key: value for key, value in fields if value and key not in _IGNORED and value != _HARMLESS.get(key)}


def _flags(target: dict[str, Any]) -> list[str]:
    flags = []
    for key, flag in _FLAGS.items():
        values = target.get(key, [])
        if isinstance(values, dict):
            values = [f"{name}={_unescaped(text)}" for name, text in values.items() if text is not None]
        flags += [f"{flag}={value}" for value in ([values] if isinstance(values, str) else values)]
    return flags


def _secret_line(secret: str | dict[str, str], folder: str) -> str:
    """Return a secret as a line of `secrets`, whose files are named from the repository's root."""
    parts = dict(part.partition("=")[::2] for part in secret.split(",")) if isinstance(secret, str) else dict(secret)
    if "src" in parts and parts.get("type") != "env":
        parts["src"] = posixpath.normpath(posixpath.join(folder, parts["src"]))
    return ",".join(map("=".join, parts.items()))


def _unescaped(text: str) -> str:
    """Return a value as the build gets it. bake prints it as a bake file would have to spell it."""
    return text.replace("$${", "${").replace("%%{", "%{")
