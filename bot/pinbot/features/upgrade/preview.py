"""What the INI, its data files and the Dockerfiles would say after some edits. Nothing is written."""

import os
from collections.abc import Callable, Iterable
from typing import NamedTuple

from pinbot.core.config.config import Config
from pinbot.core.config.recipes import PARENT, Recipe
from pinbot.core.data.bake import Baker
from pinbot.core.inputs.dockerfile import Dockerfile
from pinbot.core.inputs.needs import BaseImage
from pinbot.core.pins.ini import Ini, Section
from pinbot.core.upgrade import Edit, by_file
from pinbot.util.parallel import once_property
from pinbot.util.text import splice


class CommittedFiles(NamedTuple):
    """How to read the committed files."""

    ini: str
    follow: Callable[[str], str]  # from a path, through any links, to the file
    text: Callable[[str], str]  # raises DataError if there is no such file
    platforms: Callable[[Recipe], list[str]]
    baker: Baker | None = None


class BaseImageUse(NamedTuple):
    platform: str
    use: BaseImage


class Preview:
    def __init__(self, committed: CommittedFiles, edits: Iterable[Edit] = (), config: Config | None = None) -> None:
        """Pass the parsed INI as `config` if the edits do not touch the INI, to save parsing it again."""
        self._config = config
        self.committed = committed
        self._edits = by_file(edits)
        self._bases: dict[str, list[BaseImageUse]] = {}

    def read(self, path: str) -> bytes:
        file = self.committed.follow(path)
        return splice(self.committed.text(file), self._edits.get(file, [])).encode(errors="surrogateescape")

    @once_property
    def config(self) -> Config:
        ini, baker = self.committed.ini, self.committed.baker
        return self._config or Config(Ini(self.read(ini), ini), os.environ, read=self.read, baker=baker)

    def section_of(self, recipe: Recipe) -> Section:
        return next(section for section in self.config.ini.of_kind("image") if section.place == recipe.place)

    def base_images(self, recipe: Recipe) -> list[BaseImageUse]:
        """Return a recipe's base images, less parents and the frontend, in an order that no version's edit changes."""
        if recipe.name not in self._bases:
            dockerfile = Dockerfile(self.read(recipe.dockerfile), recipe.dockerfile)
            self._bases[recipe.name] = [
                BaseImageUse(platform, use)
                for platform in self.committed.platforms(recipe)
                for use in dockerfile.needs(
                    recipe.args_for(platform), recipe.target, platform, recipe.contexts, stand_ins=recipe.stand_ins
                ).images
                if (use.starts_stage or use.flag) and not PARENT.search(use.image)
            ]
        return self._bases[recipe.name]
