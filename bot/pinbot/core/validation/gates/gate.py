"""What a gate is given, and what it gives back."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from pinbot.core.config.recipes import Recipe
from pinbot.core.contents.table import Contents
from pinbot.core.oci.manifest import PlatformImage
from pinbot.core.validation.inventory import Probe, library_versions
from pinbot.util.text import first_few, one_line

Key = TypeVar("Key")
_OF_A_RELEASE = re.compile(r"\.(cpython|pypy|abi3)[^./]*|[-.][0-9a-f]{8,16}(?=[-.])|[-_.]?[0-9]+")


@dataclass(frozen=True)
class Facts:
    """What is known of one platform of a candidate."""

    recipe: Recipe
    platform: str
    image: PlatformImage
    contents: Contents
    pinned_contents: Contents | None = None  # None if there is no pinned image, or it cannot be read
    is_local: bool = False  # it was never pushed, so its size is the one on disk
    lacking_platforms: Sequence[str] = ()
    probe: Probe = field(default_factory=Probe)
    pinned: Probe = field(default_factory=Probe)  # empty if there is no pinned image
    unlisted: list[str] = field(default_factory=list)  # what `first_few` has left out of the findings

    def first_few(self, texts: list[str], most: int = 5) -> str:
        """Return the first of some texts for a finding, and keep the rest for the evidence."""
        self.unlisted.extend(texts[most:])
        return first_few(texts, most) + (" (see 'unlisted' in --json)" if texts[most:] else "")

    @property
    def toolkit(self) -> str:
        """The version of CUDA that it has, if any."""
        return self.probe.tools.get("CUDA") or library_versions(self.contents).get("CUDA", "")


class Doubt(str):
    """A finding that is only a warning."""


Findings = Iterator[str]  # any but a Doubt is a problem: it fails the gate, unless the recipe waives that


class Gate(NamedTuple):
    judge: Callable[[Facts], Findings]
    # Returns, as JSON, all that it reads of a recipe for one platform.
    settings: Callable[[Recipe, str], object] = lambda recipe, platform: None
    revision: int = 1  # raise it when the gate may judge an image differently: earlier passes then lapse


def only_new(facts: Facts, heading: str, found: Mapping[Key, str], pinned: Container[Key] | None) -> Findings:
    """Yield a problem for the findings that the pinned image lacks. With no pinned image, all are a brief warning.

    `found` has each finding's text, by a key that stays the same from one release of a package to the next.
    """
    texts = [one_line(text, 400) for key, text in found.items() if pinned is None or key not in pinned]
    if texts and pinned is None:
        yield Doubt(f"{heading}, with no pinned image to compare: {facts.first_few(texts, 2)}")
    elif texts:
        yield f"{heading}: {facts.first_few(texts)}"


def without_versions(path: str) -> str:
    """Return a path as it stays between releases: less Python's tag, auditwheel's hash, and any version."""
    return _OF_A_RELEASE.sub("", path)
