"""References that are written in one piece, in a file of any kind."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.mentions.mention import (
    ANY,
    VARIABLE,
    VERSION,
    Mention,
    Quoting,
    Slot,
    version_form,
    yaml_quoting,
)

# Every repetition is possessive or bounded, and begins where a word does. So a long line takes linear time.
_WORD_START = r"(?:(?<![\w./-])|(?<=docker://)|(?<=:-))"
_HOST = r"\w[\w.-]*+(?::\d++(?=/))?"
_NAME = rf"{_WORD_START}(?P<name>{_HOST}(?>(?:/[\w.-]++)*))"
_NAME_WITH_VARIABLE = (
    rf"{_WORD_START}(?P<name>(?:{_HOST}/)?(?:{VARIABLE})(?:/(?:{VARIABLE})){{0,3}}(?:/[\w.-]++){{1,9}}+)"
)
_VERSION = rf"(?=[\w@])(?P<version>{VERSION})(?![\w@/$%{{-]|\.[\w$])"
# NAME:TAG, NAME@DIGEST, or NAME:${VARIABLE:-TAG}.
_JOINT = r"(?::(?=\w)|(?=@)|(?P<default>:\$\{\w++:?-(?=[\w.@:-]{1,300}+\})))"

_WHOLE = [re.compile(rf"(?={name}{_JOINT}{_VERSION})") for name in (_NAME_WITH_VARIABLE, _NAME)]
# `NAME: TAG`, as a line of YAML.
_YAML_LINE = re.compile(
    rf"""^\ufeff?[ \t-]*+["']?{_NAME}["']?:[ \t]++(?P<quote>["'])?{_VERSION}["']?[ \t]*+(?:#.*+)?\r?$""",
    re.MULTILINE,
)


def inline_mentions(text: str, is_wanted: Callable[[str], bool]) -> Iterator[Mention]:
    for form in (*_WHOLE, _YAML_LINE):
        for match in form.finditer(text):
            name = re.sub(VARIABLE, ANY, match["name"])
            if match["version"] and is_wanted(name):
                yield _mention(name, match)


def _mention(name: str, match: re.Match[str]) -> Mention:
    tag, digest = match["tag"] or "", match["digest"] or ""
    is_yaml = match.re is _YAML_LINE
    quoting = yaml_quoting(tag) if is_yaml and not match["quote"] else Quoting.NONE
    return Mention(
        Reference(name, tag, digest),
        name_slots=(Slot(*match.span("name"), "{name}"),),
        version_slots=(Slot(*match.span("version"), version_form(tag, digest), quoting),),
        is_whole=not is_yaml and not match["default"],
    )
