"""An upgrade as a plan holds it, and as a commit and a pull request record it. A constraint is a kind of upgrade."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self
from urllib.parse import quote, unquote

from pinbot.core import formats
from pinbot.core.trailers import find_trailers
from pinbot.util.grouping import grouped

CUDA = "cuda"  # the subject of an upgrade that is not of one base image

_RECORDED_USERS = 20
_CONSTRAINT = re.compile(r"([^\s:]+):([^\s!]+)!=([^\s:]+):(\S+)")


class Edit(NamedTuple):
    """New text for a span of a committed file."""

    path: str
    start: int
    end: int
    text: str


class Record(NamedTuple):
    """An upgrade of one image, in a form that is known again after the files around its version have changed."""

    subject: str
    new: str
    user: str

    def __str__(self) -> str:
        return formats.UPGRADE_ID.format(user=self.user, subject=self.subject, new=self.new)


@dataclass(frozen=True)
class Upgrade:
    subject: str  # a repository, CUDA, or a constraint's package
    old: str
    new: str
    users: list[str]  # the images that have the old version
    level: str = ""
    places: list[str] = field(default_factory=list)  # where it is written, as FILE:LINE
    adds_variant: bool = False
    edits: list[Edit] = field(default_factory=list)  # of the plan's commit
    images: list[str] = field(default_factory=list)  # all that the edits reach
    is_proposed: bool = False  # an earlier run put it in the pull request
    broke: str = ""  # only for a constraint, which excludes the new version: the check that this broke

    @property
    def id(self) -> str:
        return str(self.records[0])

    @property
    def records(self) -> list[Record]:
        return [Record(self.subject, self.new, user) for user in self.users[:_RECORDED_USERS]]

    @property
    def line(self) -> str:
        """A constraint's line in its file."""
        return f"{self.subject}!={self.new}"

    @property
    def word(self) -> str:
        """A constraint as its trailer and --constrain have it."""
        return f"{','.join(self.users)}:{self.line}:{quote(self.broke, safe='')}"

    @property
    def trailer(self) -> str:
        users = ",".join(record.user for record in self.records)
        return f"{formats.UPGRADE_TRAILER}: {self.subject} {self.old} {self.new} {users}"

    def replaces(self, other: Self) -> bool:
        """Return whether this upgrade supersedes `other`, a proposed one. A new variant and a patch both stay."""
        is_same_place = (self.subject, self.users) == (other.subject, other.users) and not self.broke
        return is_same_place and self.adds_variant == other.adds_variant and other.is_proposed and not self.is_proposed

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> Self:
        upgrade = cls(**formats.known_fields(document, formats.PLAN_UPGRADE_FIELDS))
        edits = [Edit(str(path), int(start), int(end), str(text)) for path, start, end, text in upgrade.edits]
        return replace(upgrade, edits=edits)


def in_effect(upgrades: list[Upgrade]) -> list[Upgrade]:
    """Return the upgrades that no other replaces."""
    return [upgrade for upgrade in upgrades if not any(other.replaces(upgrade) for other in upgrades)]


def edits_of(upgrades: list[Upgrade]) -> list[Edit]:
    return [edit for upgrade in in_effect(upgrades) for edit in upgrade.edits]


def by_file(edits: Iterable[Edit]) -> dict[str, list[tuple[int, int, str]]]:
    """Return the distinct edits by path, each as start, end and new text."""
    return grouped((edit.path, (edit.start, edit.end, edit.text)) for edit in dict.fromkeys(edits))


def trailers_in(message: str) -> list[Upgrade]:
    found = find_trailers(message, formats.UPGRADE_TRAILER, 4)
    upgrades = [Upgrade(subject, old, new, users.split(",")) for subject, old, new, users in found]
    constraints = map(parse_constraint, re.findall(rf"^{formats.CONSTRAINT_TRAILER}: (\S+)", message, re.MULTILINE))
    return [replace(upgrade, is_proposed=True) for upgrade in (*upgrades, *constraints) if upgrade]


def parse_constraint(word: str) -> Upgrade | None:
    found = _CONSTRAINT.fullmatch(word)
    if not found or not is_exclusion(found[2], found[3]):
        return None
    return Upgrade(found[2], "", found[3], found[1].split(","), broke=unquote(found[4]))


def is_exclusion(name: str, version: str) -> bool:
    """Return whether `name!=version` is valid for pip, and excludes just one version of one package."""
    from packaging.version import VERSION_PATTERN

    pattern = rf"[a-z0-9]([\w.-]*[a-z0-9])?!={VERSION_PATTERN}"
    return bool(re.fullmatch(pattern, f"{name}!={version}", re.VERBOSE | re.IGNORECASE | re.ASCII))


def marker_keys(upgrades: Iterable[Upgrade]) -> dict[str, str]:
    """Return these upgrades' keys for the pull request's hidden marker, so that closing it declines them."""
    return {str(record): "" for upgrade in upgrades for record in upgrade.records}


def parse_id(text: str) -> Record | None:
    found = re.fullmatch(r"([^\s:]+):(\S+)=([^\s=]+)", text)
    return Record(subject=found[2], new=found[3], user=found[1]) if found else None
