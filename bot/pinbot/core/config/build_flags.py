"""A recipe's `build_flags`: which it may have, which are inputs, and which `try` leaves out."""

from collections.abc import Collection

from pinbot.core.config.fields import Fields

# Flags that would take the build's inputs or output out of pinbot's hands, and the key to use instead.
_OWNED = {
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
_SWITCHES = ("--debug", "-D", "--push")  # of those below, the ones that take no value
_HOW_AND_WHERE = (
    *("--builder", "--cache-from", "--cache-to", "--cgroup-parent"),
    *("--progress", "--debug", "-D", "--iidfile", "--metadata-file"),
)
_LEAVE_THE_MACHINE = ("--builder", "--cache-to", "--output", "-o", "--push")


def read_build_flags(fields: Fields, key: str) -> list[str]:
    flags = fields.flags(key)
    for name in map(_flag_name, flags):
        if instead := _OWNED.get(name):
            raise fields.error(key, f"pinbot sets {name} itself", f"use the key '{instead}'")
    return flags


def input_flags(flags: list[str]) -> list[str]:
    """Return the flags that can change the image."""
    return _without_flags(flags, _HOW_AND_WHERE)


def local_flags(flags: list[str]) -> list[str]:
    """Return the flags for a build of which nothing may leave this machine."""
    return _without_flags(flags, _LEAVE_THE_MACHINE)


def values_of(flags: list[str], *names: str) -> list[str]:
    """Return the values that the long flags of these names are given."""
    pairs = zip(flags, [*flags[1:], ""], strict=False)
    return [word.partition("=")[2] or following for word, following in pairs if _flag_name(word) in names]


def _without_flags(flags: list[str], names: Collection[str]) -> list[str]:
    kept, words = [], iter(flags)
    for word in words:
        if _flag_name(word) not in names:
            kept.append(word)
        elif word in names and word not in _SWITCHES:
            next(words, None)  # its value
    return kept


def _flag_name(word: str) -> str:
    return word.partition("=")[0] if word.startswith("--") else word[:2]
