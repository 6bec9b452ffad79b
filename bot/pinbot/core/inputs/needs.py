"""What a build takes from outside its Dockerfile: images, and files of its contexts."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.core.inputs.syntax import InstructionFlag
from pinbot.errors import Place

MAIN_CONTEXT = ""


class BaseImage(NamedTuple):
    image: str  # with its variables expanded
    place: Place
    line: int | None  # where its instruction starts, from 0; None if the name cannot be replaced there
    flag: InstructionFlag | None = None  # the --from or --mount that names it
    starts_stage: bool = False
    is_from: bool = False  # a stage starts from it, on the platform being built
    is_optional: bool = False  # only a machine of some architecture would use it, so it may not exist
    arguments: tuple[str, ...] = ()  # the ARGs that its name is made of


class ContextPath(NamedTuple):
    pattern: str
    place: Place
    context: str = MAIN_CONTEXT
    excludes: tuple[str, ...] = ()
    keeps_parents: bool = False


class BuilderStage(NamedTuple):
    """A stage that runs commands, and whose layers are not the image's."""

    name: str  # as BuildKit shows it
    chain: frozenset[str]  # itself, and the stages that it starts from and the image does not


@dataclass
class Needs:
    images: list[BaseImage] = field(default_factory=list)
    sources: list[ContextPath] = field(default_factory=list)
    triggers: list[str] = field(default_factory=list)  # the ONBUILD lines that it leaves for its children
    overridden: set[str] = field(default_factory=set, compare=False)  # ARGs that a base's ENV takes back
    builders: list[BuilderStage] = field(default_factory=list, compare=False)  # those that may be cached
    arguments: set[str] = field(default_factory=set, compare=False)  # the ARGs whose values a stage can see
    in_image: Needs | None = field(default=None, compare=False)  # of the stages whose layers are the image's
