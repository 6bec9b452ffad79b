"""Build arguments that use other arguments, or the commit."""

import graphlib
import re
from collections.abc import Callable, Mapping

from pinbot.core.oci.platforms import names_for
from pinbot.errors import UsageError
from pinbot.util import limits

# What `{commit}` becomes until the build, so that it differs from those characters in a value from a file.
COMMIT = "{git:commit}"
# Marks a use of another argument, for the same reason. UTF-8 cannot spell this character.
USE = "\ud803{name}\ud803"
_USE = re.compile(USE.format(name=r"(\w+)"))

ByPlatform = dict[str, dict[str, str]]  # under "", those of all


def with_uses_filled(
    args: ByPlatform, platforms: list[str], baked: Mapping[str, str], error: Callable[[str, str, str, str], UsageError]
) -> ByPlatform:
    """Return the arguments with each USE filled in, as each platform has it.

    `error` takes a platform, an argument's name, the problem and the remedy.
    """
    filled = {scope: {name: text for name, text in own.items() if not _USE.search(text)} for scope, own in args.items()}
    if filled == args:
        return args
    for platform in platforms if platforms and len(args) > 1 else args:
        values = {
            **baked,
            **{name: text for scope in ("", *names_for(platform)) for name, text in args.get(scope, {}).items()},
        }
        uses = {name: _USE.findall(text) for name, text in values.items()}
        try:
            order = list(graphlib.TopologicalSorter(uses).static_order())
        except graphlib.CycleError as found:
            cycle = found.args[1][::-1]
            raise error(platform, cycle[0], f"uses itself: {' -> '.join(cycle)}", "write one of them out") from None
        for name in filter(uses.get, order):
            if missing := [used for used in uses[name] if used not in values]:
                problem = f"uses {{{missing[0]}}}, which not every platform has"
                raise error(platform, name, problem, "give it a value in 'args', or on each of the 'platforms'")
            if sum(len(values[used]) for used in uses[name]) > limits.VALUE_LENGTH:
                problem = f"takes more than {limits.VALUE_LENGTH:,} characters from other arguments"
                raise error(platform, name, problem, "shorten them")
            values[name] = "".join(
                values[part] if index % 2 else part for index, part in enumerate(_USE.split(values[name]))
            )
            filled.setdefault(platform, {})[name] = values[name]
    return filled
