"""Works out what `init` adds to an INI, from the Dockerfiles and pins that a repository has."""

from __future__ import annotations

import os
from functools import partial

from pinbot.core.config.config import Config
from pinbot.core.config.conventions import repository_for, usual_repository
from pinbot.core.pins.edits import add_sections, set_values
from pinbot.core.pins.ini import Ini
from pinbot.errors import Refusal, UsageError
from pinbot.project import data_files
from pinbot.project.location import Location
from pinbot.tasks.init.data import Data, Listed
from pinbot.tasks.init.dockerfiles import find_dockerfiles, not_for_ci, stem
from pinbot.tasks.init.notes import Notes
from pinbot.tasks.init.pins import files_with_copies, pins_in_yaml
from pinbot.tasks.init.recipe import recipe_for
from pinbot.tasks.init.repositories import default_production, default_staging, is_astray
from pinbot.tasks.init.tree import WorkTree
from pinbot.util.text import some


class Adoption:
    def __init__(self, location: Location, staging: str | None, production: str | None) -> None:
        self._work = WorkTree(location)
        self._data = Data(self._work)
        self._notes = Notes()
        ini = location.read() if os.path.exists(location.path) else Ini(b"", location.shown)
        given = {key: each for key, each in (("staging", staging), ("production", production)) if each}
        _require_usable(given, ini)
        read = partial(data_files.from_work_tree, self._work.git)
        self._old = old = Config(ini, os.environ, read=read)

        images = self._images()
        if not images and not old.recipes:
            help = "add a Dockerfile, such as images/cpu/Dockerfile"
            raise Refusal("the repository has no Dockerfile and no pin", help)
        new = {image.name: image.dockerfile for image in images if image.name not in old.recipes}
        listed = pins_in_yaml(self._work, new, self._notes) if new else {}
        self._pinned = old.pinned | {name: each.pin for name, each in listed.items()}
        pins = set_values(old.pins, {name: str(self._pinned.get(name) or "") for name in new})

        sections = {f"image {image.name}": self._recipe(image) for image in images}
        if not ini.of_kind("pinbot"):
            settings = self._settings(given, [*old.recipes, *new], sorted({each.file for each in listed.values()}))
            sections = {"pinbot": settings} | sections if settings else sections
        self.config = Config(add_sections(pins.ini, sections), os.environ, read=read)
        self.is_changed = bool(sections)
        if self.is_changed:
            self._suggest_copies()
        self.notes = self._notes.lines

    def _images(self) -> list[Listed]:
        """Those that get a recipe."""
        old = self._old
        dockerfiles = find_dockerfiles(self._work, self._notes)
        unwanted = not_for_ci(self._work, dockerfiles)
        listed = self._data.listed_images(dockerfiles)
        in_list = {image.dockerfile for image in listed}
        offered = listed + [Listed(name, path, None) for path, name in dockerfiles.items() if path not in in_list]
        used = {recipe.dockerfile for recipe in old.recipes.values()}
        sections = {section.place for section in old.ini.of_kind("image")}
        described = {name for name, recipe in old.recipes.items() if recipe.place in sections}

        found: dict[str, list[Listed]] = {}
        skipped: dict[str, list[str]] = {}
        for image in self._named_as_pins([each for each in offered if each.dockerfile not in used]):
            if image.name in described:
                continue
            # Where there are pins, a Dockerfile without one is someone's demo or release image.
            why = "no pin has that name" if old.pinned else unwanted.get(image.dockerfile)
            is_listed = not old.pinned and image.dockerfile in in_list
            if why and not is_listed and image.name not in old.recipes:
                skipped.setdefault(why, []).append(image.dockerfile)
            else:
                found.setdefault(image.name, []).append(image)

        for why, paths in skipped.items():
            self._notes.say(
                f"skipped {some(paths, 8)} ({why}): to adopt one, add an empty pin of its name and run again"
            )
        for name, images in found.items():
            if len(images) > 1:
                choices = " or ".join(image.dockerfile for image in images)
                self._notes.say(f"skipped {name}: it could be {choices}; write its recipe by hand")
        return [images[0] for images in found.values() if len(images) == 1]

    def _named_as_pins(self, images: list[Listed]) -> list[Listed]:
        """A pin takes a Dockerfile of a similar name only where there is none of its own."""
        pins, names = self._old.recipes, {image.name for image in images}
        by_stem = {stem(name): name for name in pins if name not in names}
        return [
            image if image.name in pins else image._replace(name=by_stem.get(stem(image.name), image.name))
            for image in images
        ]

    def _recipe(self, image: Listed) -> dict[str, str]:
        name, old = image.name, self._old
        self._notes.say(f"{name}: {image.dockerfile}")
        recipe = recipe_for(image, self._work, self._data, self._notes, is_pinned=name in self._pinned)
        usual = usual_repository(old.pinned)
        is_homeless = old.ini.of_kind("pinbot") and name not in old.pinned  # else the new [pinbot] gives it one
        if usual and not old.recipes[name].production and (is_homeless or is_astray(name, old.pinned, usual)):
            recipe["production"] = repository_for(usual, name).name
        return recipe

    def _settings(self, given: dict[str, str], names: list[str], copies: list[str]) -> dict[str, str]:
        git, pinned = self._work.git, self._pinned
        staging = given.get("staging") or default_staging(git, pinned)
        production = given.get("production", "")
        if not production and any(name not in pinned for name in names):
            production = default_production(git, pinned)
        if not staging or (not production and not pinned):
            self._notes.say(
                "a bump also needs repositories: run 'pinbot init' again with "
                "--staging 'HOST/staging/{name}' --production 'HOST/{dashed}', or set the two under [pinbot]"
            )
        wanted = {"staging": staging, "production": production, "copies": ", ".join(copies)}
        settings = {key: value for key, value in wanted.items() if value}
        for key, value in settings.items():
            self._notes.say(f"{key}: {value}")
        return settings

    def _suggest_copies(self) -> None:
        if not self._pinned or self._old.settings.copies:
            return
        paths = [
            path for path in files_with_copies(self._work, self._pinned) if path not in self.config.settings.copies
        ]
        if paths:
            self._notes.say(f"{some(paths, 8)} may hold copies of pins; list them as 'copies' under [pinbot]")


def _require_usable(given: dict[str, str], ini: Ini) -> None:
    for key, template in given.items():
        if not template.isprintable():
            raise UsageError(f"'{template}' cannot name a repository", "give one line of plain text")
        for section in ini.of_kind("pinbot"):
            if key not in section.entries or section.entries[key].value != template:
                raise UsageError("the INI has a [pinbot] section already", f"set '{key}' there", section.place)
