"""Works out what `init` adds to an INI, from the Dockerfiles and pins that a repository has."""

from __future__ import annotations

import os
from functools import partial

from pinbot.core.config.config import Config
from pinbot.core.config.conventions import repository_for, require_not_nested_on_hub, usual_repository
from pinbot.core.pins.edits import add_sections, set_values
from pinbot.core.pins.ini import Ini
from pinbot.errors import Refusal, UsageError
from pinbot.features.init.aliases import aliases_for
from pinbot.features.init.data import Data, ListedImage
from pinbot.features.init.dockerfiles import find_dockerfiles, not_for_ci, stem
from pinbot.features.init.following import followed_by_scripts, how_to_follow, note_bare_tags, note_pins_without_source
from pinbot.features.init.moving_tags import BareTag, Scripts
from pinbot.features.init.notes import Notes
from pinbot.features.init.pins import files_with_copies, pins_in_yaml
from pinbot.features.init.recipe import recipe_for
from pinbot.features.init.repositories import default_production, default_staging, is_astray
from pinbot.features.init.tree import WorkTree
from pinbot.project import data_files
from pinbot.project.location import Location
from pinbot.util.text import first_few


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
        scripts = Scripts(self._work)
        bare_tags = scripts.bare_tags()
        # Beside images of the repository's own, a bare tag is as likely to be one of theirs.
        followed = {} if images or old.recipes else followed_by_scripts(bare_tags)
        if not images and not old.recipes and not followed:
            raise _nothing_to_adopt(bare_tags)

        new = {image.name: image.dockerfile for image in images if image.name not in old.recipes}
        listed = pins_in_yaml(self._work, new, self._notes) if new else {}
        self._pinned = old.pinned | {name: each.pin for name, each in listed.items()}
        self._pinned |= {name: each.pin for name, each in followed.items() if each.pin}
        pins = set_values(old.pins, {name: str(self._pinned.get(name) or "") for name in (*new, *followed)})

        sections = {f"image {image.name}": self._recipe(image) for image in images}
        for name, each in followed.items():
            self._notes.say(f"{name}: follows {each.repository}, for {each.copy.place}")
            sections[f"image {name}"] = each.recipe
        if not ini.of_kind("pinbot"):
            if followed:
                settings = given | {f"copies.{name}": each.copy.place for name, each in followed.items()}
            else:
                settings = self._settings(given, [*old.recipes, *new], sorted({each.file for each in listed.values()}))
            sections = {"pinbot": settings} | sections if settings else sections

        def configured() -> Config:
            return Config(add_sections(pins.ini, sections), os.environ, read=read)

        built = [image.name for image in images]
        for name, tags in aliases_for(configured(), built, scripts.published(), self._notes).items():
            sections[f"image {name}"]["aliases"] = ", ".join(tags)
        self.config = configured()
        self.is_changed = bool(sections)
        if self.is_changed:
            self._suggest_copies()
            note_bare_tags(self.config, bare_tags, self._notes)
            note_pins_without_source(self.config, _described(old), self._notes)
        self.notes = self._notes.lines

    def _images(self) -> list[ListedImage]:
        """Those that get a recipe."""
        old = self._old
        dockerfiles = find_dockerfiles(self._work, self._notes)
        unwanted = not_for_ci(self._work, dockerfiles)
        listed = self._data.listed_images(dockerfiles)
        in_list = {image.dockerfile for image in listed}
        offered = listed + [ListedImage(name, path, None) for path, name in dockerfiles.items() if path not in in_list]
        used = {recipe.dockerfile for recipe in old.recipes.values()}
        described = _described(old)

        found: dict[str, list[ListedImage]] = {}
        skipped: dict[str, list[str]] = {}
        # Several images of a list may share a Dockerfile. An empty pin asks for one more.
        offered = [
            each for each in offered if each.dockerfile not in used or (each in listed and each.name in old.recipes)
        ]
        for image in self._named_as_pins(offered):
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
                f"skipped {first_few(paths, 8)} ({why}): to adopt one, add an empty pin of its name and run again"
            )
        for name, images in found.items():
            if len(images) > 1:
                choices = " or ".join(image.dockerfile for image in images)
                self._notes.say(f"skipped {name}: it could be {choices}; write its recipe by hand")
        return [images[0] for images in found.values() if len(images) == 1]

    def _named_as_pins(self, images: list[ListedImage]) -> list[ListedImage]:
        """A pin takes a Dockerfile of a similar name only where there is none of its own."""
        pins, names = self._old.recipes, {image.name for image in images}
        by_stem = {stem(name): name for name in pins if name not in names}
        return [
            image if image.name in pins else image._replace(name=by_stem.get(stem(image.name), image.name))
            for image in images
        ]

    def _recipe(self, image: ListedImage) -> dict[str, str]:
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
                "--staging 'HOST/OWNER/{dashed}-staging' --production 'HOST/OWNER/{dashed}', or set both in [pinbot]"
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
            self._notes.say(f"{first_few(paths, 8)} may hold copies of pins; list them as 'copies' under [pinbot]")


def _described(config: Config) -> set[str]:
    """The images that have a section."""
    sections = {section.place for section in config.ini.of_kind("image")}
    return {name for name, recipe in config.recipes.items() if recipe.place in sections}


def _nothing_to_adopt(bare_tags: list[BareTag]) -> Refusal:
    help = "add a Dockerfile, such as images/cpu/Dockerfile"
    if bare_tags:
        help = f"{bare_tags[0].place} holds a tag; {how_to_follow(bare_tags[0])}"
    return Refusal("the repository has no Dockerfile and no pin", help)


def _require_usable(given: dict[str, str], ini: Ini) -> None:
    for key, template in given.items():
        if not template.isprintable():
            raise UsageError(f"'{template}' cannot name a repository", "give one line of plain text")
        require_not_nested_on_hub(template)
        for section in ini.of_kind("pinbot"):
            if key not in section.entries or section.entries[key].value != template:
                raise UsageError("the INI has a [pinbot] section already", f"set '{key}' there", section.place)
