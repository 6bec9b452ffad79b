"""Copies of pins in other files: workflows, dev containers, Jenkinsfiles, `FROM` lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pinbot.core.oci.reference import DIGEST, TAG, Reference, Repository
from pinbot.core.oci.tags import template_of
from pinbot.errors import UsageError
from pinbot.util.text import splice

_NAME = r"(?:(?<![\w./-])|(?<=docker://)|(?<=:-))(?P<name>\w[\w.-]*+(?::\d+(?=/))?(?:/[\w.-]++)*+)"
_VERSION = rf"(?P<version>(?:{TAG}(?<!\.))?(?:@(?:{DIGEST}))?)(?![\w@/$%{{-]|\.[\w$])"
_FORMS = [
    re.compile(rf"(?={_NAME}(?::(?=\w)|(?=@)){_VERSION})"),
    # YAML, as `repository: tag` on one line, and as keys named `repository` and `tag` on two.
    re.compile(rf"""^[ \t-]*["']?{_NAME}["']?:[ \t]+["']?{_VERSION}["']?[ \t]*(?:#.*)?\r?$""", re.MULTILINE),
    re.compile(rf"""\brepository:[ \t]+["']?{_NAME}["']?[ \t]*(?:#.*)?\r?\n[ \t]*tag:[ \t]+["']?{_VERSION}"""),
]


class Copy(NamedTuple):
    reference: Reference
    pins: list[str]  # those that it may be a copy of
    is_current: bool
    name_span: tuple[int, int]
    version_span: tuple[int, int]


class Copies:
    def __init__(self, pins: Mapping[str, Reference]) -> None:
        self._pins = pins
        self._by_repository: dict[Repository, list[str]] = {}
        for name, pin in pins.items():
            self._by_repository.setdefault(pin.repository, []).append(name)

    def find(self, text: str) -> list[Copy]:
        """Whole references to the pins' repositories, current or stale, in the order that they stand."""
        found = {copy.version_span: copy for form in _FORMS for copy in self._find(form, text)}
        return [found[span] for span in sorted(found)]

    def moved(self, text: str, moves: Mapping[str, Reference]) -> str:
        """The text with the copies of moving pins rewritten, each in the form that it had."""
        edits = []
        for copy in self.find(text):
            # Where several pins fit, the copy follows only if they all go the same way.
            targets = {moves.get(name) for name in copy.pins}
            if len(targets) == 1 and (target := targets.pop()):
                new = target.in_form_of(copy.reference)
                if new.repository != copy.reference.repository:
                    edits.append((*copy.name_span, new.name))
                edits.append((*copy.version_span, new.tag + (new.digest and f"@{new.digest}")))
        return splice(text, edits)

    def blanked(self, text: str) -> str:
        """The text without its copies: what stays the same when the pins move."""
        spans = [span for copy in self.find(text) for span in (copy.name_span, copy.version_span)]
        return splice(text, [(*span, "") for span in spans])

    def _find(self, form: re.Pattern[str], text: str) -> Iterator[Copy]:
        for match in form.finditer(text):
            version = match["version"]
            if not version or not (names := self._by_repository.get(Reference(match["name"]).repository)):
                continue
            try:
                reference = Reference.parse(match["name"] + ("" if version[0] == "@" else ":") + version)
            except UsageError:
                continue
            same = [name for name in names if _agree(reference, self._pins[name])]
            # Variants that share a repository are told apart by what stands around the stamp.
            alike = [name for name in names if template_of(self._pins[name].tag) == template_of(reference.tag)]
            yield Copy(reference, same or alike or names, bool(same), match.span("name"), match.span("version"))


def _agree(copy: Reference, pin: Reference) -> bool:
    """Whether the two say the same, as far as both say anything."""
    pairs = [pair for pair in ((copy.tag, pin.tag), (copy.digest, pin.digest)) if all(pair)]
    return all(ours == theirs for ours, theirs in pairs)
