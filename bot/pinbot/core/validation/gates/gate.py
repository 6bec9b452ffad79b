"""What a gate is given, and what it gives back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.manifest import PlatformImage
from pinbot.core.validation.inventory import TOOLCHAIN, Probe


@dataclass(frozen=True)
class Facts:
    """What is known of one platform of a candidate."""

    recipe: Recipe
    platform: str
    image: PlatformImage
    is_local: bool = False  # it was never pushed, so its size is the one on disk
    lacking_platforms: Sequence[str] = ()
    binaries: Mapping[str, str] = field(default_factory=dict)  # their architectures, by path
    probe: Probe = field(default_factory=Probe)
    pinned: Probe = field(default_factory=Probe)  # empty if there is no pinned image

    @property
    def toolkit(self) -> str:
        """The version of CUDA that it has, if any."""
        return self.probe.inventory.get(TOOLCHAIN, {}).get("CUDA", "")


@dataclass(frozen=True)
class Doubt:
    """A finding that is only a warning."""

    text: str


Findings = Iterator[str | Doubt]  # a text is a problem: it fails the gate, unless the recipe waives that


class Gate(NamedTuple):
    judge: Callable[[Facts], Findings]
    # Returns, as JSON, all that it reads of a recipe for one platform.
    settings: Callable[[Recipe, str], object] = lambda recipe, platform: None
    revision: int = 1  # raise it when the gate may judge an image differently: earlier passes then lapse
