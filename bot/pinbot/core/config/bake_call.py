"""Reads from `bake` and `bake_env` what bake is asked, and so the values of the axis `{target}`."""

import re

from pinbot.core.config.fields import ENVIRONMENT, normal_path
from pinbot.core.config.recipe_fields import PLACEHOLDER, RecipeFields
from pinbot.core.data.bake import ENDINGS, BakeCall, Printed
from pinbot.core.data.document import DataError

AXIS = "target"

# These would steer the programs and not the file, and `prune` reads the INIs of strangers' pull requests.
_STEERS_DOCKER = re.compile(
    r"(LD|DYLD|GCONV|GLIBC|BASH|BUILDX|OTEL)_.*|PATH|ENV|DOCKER_(HOST|CONFIG|CONTEXT|CERT_PATH|TLS.*|CLI_.*)"
)


def read_call(fields: RecipeFields) -> BakeCall:
    written, _, names = ",".join(fields.lines("bake")).partition("#")
    files = [normal_path(path.strip()) for path in written.split(",") if path.strip()] or ["."]
    for path in files:
        if not path.endswith(ENDINGS) or not path.isprintable() or ":" in path or path.split("/")[0] in ("", ".."):
            help = f"write FILE#TARGETS, with a committed file whose name ends in one of {', '.join(ENDINGS)}"
            raise fields.error("bake", f"cannot use '{path}'", help)
    targets = names.replace(",", " ").split() or ["default"]
    if odd := [name for name in targets if not re.fullmatch(r"[\w.*?\[\]^-]+", name)]:
        raise fields.error("bake", f"cannot use '{odd[0]}'", "after '#', list targets, groups or globs")

    if use := ENVIRONMENT.search(fields.written("bake_env")):
        help = "write the value, or pass it in 'args', which keeps it out of what is published"
        raise fields.error("bake_env", f"bake sees none of the caller's variables, such as {use[0]}", help)
    env = fields.assignments("bake_env")
    for name, value in env.items():
        if _STEERS_DOCKER.fullmatch(name):
            raise fields.error("bake_env", f"{name} would change how docker runs", "set it in 'args', or rename it")
        if (word := PLACEHOLDER.search(value)) and word[0] in fields.written("bake_env"):
            help = "only 'cuda' and 'matrix.*' axes can be used here; {commit} and the like work in 'args'"
            raise fields.error("bake_env", f"{name} has {word[0]}", help)
    return BakeCall(tuple(files), tuple(targets), tuple(sorted(env.items())))


def printed_for(fields: RecipeFields, call: BakeCall) -> Printed:
    try:
        return fields.files.baked(call)
    except DataError as error:
        raise fields.error("bake", error.problem, error.help) from None


def target_names(fields: RecipeFields) -> list[str]:
    """Return the targets that `bake` names. bake also prints those that they use as contexts."""
    printed = printed_for(fields, read_call(fields))
    groups, names = printed.get("group") or {}, ["default"]
    for name in names:
        names += [member for member in groups.get(name, {}).get("targets") or [] if member not in names]
    if not (targets := [name for name in names if name in (printed.get("target") or {})]):
        raise fields.error("bake", "it names no target", "after '#', list targets, or services that have a 'build'")
    return targets
