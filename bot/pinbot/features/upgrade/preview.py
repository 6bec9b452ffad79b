"""What the INI, its data files and the Dockerfiles would say after some edits. Nothing is written."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from pinbot.core.config.config import Config
from pinbot.core.config.recipes import PARENT, Recipe
from pinbot.core.data.bake import Baker
from pinbot.core.inputs.dockerfile import Dockerfile
from pinbot.core.inputs.needs import BaseImage
from pinbot.core.pins.ini import Ini, Section
from pinbot.core.upgrade import Edit, by_file
from pinbot.util.parallel import once_property
from pinbot.util.text import splice


class BaseImageUse(NamedTuple):
    platform: str
    use: BaseImage


@dataclass
class Preview:
    """The committed files, or those with some edits."""

    ini: str
    follow: Callable[[str], str]  # from a path, through any links, to the file
    text: Callable[[str], str]  # as committed; raises DataError if there is no such file
    platforms: Callable[[Recipe], list[str]]
    baker: Baker | None = None
    edits: Sequence[Edit] = ()
    known_config: Config | None = None  # where the edits do not touch the INI, to save parsing it again
    _bases: dict[str, list[BaseImageUse]] = field(default_factory=dict, init=False)

    def edited(self, edits: Sequence[Edit], config: Config | None = None) -> Self:
        """Return the committed files with these edits."""
        return replace(self, edits=edits, known_config=config)

    def read(self, path: str) -> bytes:
        file = self.follow(path)
        return splice(self.text(file), by_file(self.edits).get(file, [])).encode(errors="surrogateescape")

    @once_property
    def config(self) -> Config:
        if self.known_config:
            return self.known_config
        return Config(Ini(self.read(self.ini), self.ini), os.environ, read=self.read, baker=self.baker)

    def section_of(self, recipe: Recipe) -> Section:
        return next(section for section in self.config.ini.of_kind("image") if section.place == recipe.place)

    def base_images(self, recipe: Recipe) -> list[BaseImageUse]:
        """Return a recipe's base images, less parents and the frontend, in an order that no version's edit changes."""
        if recipe.name not in self._bases:
            dockerfile = Dockerfile(self.read(recipe.dockerfile), recipe.dockerfile)
            self._bases[recipe.name] = [
                BaseImageUse(platform, use)
                for platform in self.platforms(recipe)
                for use in dockerfile.needs(
                    recipe.args_for(platform), recipe.target, platform, recipe.contexts, stand_ins=recipe.stand_ins
                ).images
                if (use.starts_stage or use.flag) and not PARENT.search(use.image)
            ]
        return self._bases[recipe.name]
