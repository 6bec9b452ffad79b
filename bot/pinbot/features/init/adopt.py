"""Works out what `init` adds to an INI, from the Dockerfiles, compose and bake files and pins that a repository has."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping

from pinbot.core.config.config import Config
from pinbot.core.config.conventions import (
    looks_like_staging,
    repository_for,
    require_not_nested_on_hub,
    usual_repository,
)
from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.edits import add_sections, set_values
from pinbot.core.pins.ini import Ini
from pinbot.errors import PinbotError, Refusal, UsageError
from pinbot.features.init.advice import bare_tags, suggest_copies, suggest_for_tags
from pinbot.features.init.data import DataSearch, NewImage, pins_in_yaml
from pinbot.features.init.dockerfiles import find_dockerfiles, image_name, is_for_another_use, reasons_to_skip, stem
from pinbot.features.init.files import OwnFiles
from pinbot.features.init.notes import Notes
from pinbot.features.init.recipe import guess_recipe, platform_in
from pinbot.project import data_files
from pinbot.project.location import Location
from pinbot.services.git.remote import Remote
from pinbot.services.git.repository import Git
from pinbot.services.github.address import address_of
from pinbot.util.text import first_few

_BAKE_FILE = re.compile(r"(?:[\w./-]+/)?(?:(?:docker-)?compose([\w.-]*)\.ya?ml|docker-bake([\w.-]*)\.(?:hcl|json))")


class Adoption:
    """The INI with recipes for the repository's Dockerfiles added, as `config`, and `notes` on how each was guessed."""

    def __init__(self, location: Location, staging: str | None, production: str | None) -> None:
        self._files = OwnFiles(location)
        self._data = DataSearch(self._files)
        self.notes = Notes()
        ini = location.read() if os.path.exists(location.path) else Ini(b"", location.shown)
        given = {key: template for key, template in (("staging", staging), ("production", production)) if template}
        _require_usable_templates(given, ini)
        self._old = old = data_files.config_in_work_tree(self._files.git, ini)

        sections, targets = _bake_sections(self._files, old, self.notes)
        images = self._new_images(targets)
        if not (images or targets or old.recipes):
            helps = (advice for _, advice in bare_tags(self._files))
            help = next(helps, "add a Dockerfile, such as images/cpu/Dockerfile")
            raise Refusal("the repository has no Dockerfile and no pin", help)

        new = targets | {image.name: image.dockerfile for image in images if image.name not in old.recipes}
        listed = pins_in_yaml(self._files, new, self.notes) if new else {}
        self._pinned = old.pinned | {name: entry.pin for name, entry in listed.items()}
        pins = set_values(old.pins, {name: str(self._pinned.get(name) or "") for name in new})
        sections |= {f"image {image.name}": self._recipe(image) for image in images}
        if not ini.of_kind("pinbot"):
            settings = self._settings(given, [*old.recipes, *new], sorted({pin.file for pin in listed.values()}))
            sections = {"pinbot": settings} | sections if settings else sections

        self.config = data_files.config_in_work_tree(self._files.git, add_sections(pins.ini, sections))
        self.is_changed = bool(sections)
        if self.is_changed:
            if not old.settings.copies:
                suggest_copies(self.config, self._files, self.notes)
            suggest_for_tags(self.config, self._files, self.notes)

    def _new_images(self, targets: Mapping[str, str]) -> list[NewImage]:
        """Return the images that get a recipe, and note why each other Dockerfile gets none.

        `targets` has the Dockerfile of each image that a compose or bake file gives.
        """
        old = self._old
        dockerfiles = find_dockerfiles(self._files, self.notes)
        unwanted = reasons_to_skip(self._files, dockerfiles)
        listed = self._data.listed_images(dockerfiles)
        in_list = {image.dockerfile for image in listed}
        offered = listed + [NewImage(name, path) for path, name in dockerfiles.items() if path not in in_list]
        used = {recipe.dockerfile for recipe in old.recipes.values()} | set(targets.values())
        described = (old.recipes.keys() - old.without_recipes) | targets.keys()

        found, skipped = defaultdict(list), defaultdict(list)
        # Several images of a list may share a Dockerfile. An empty pin asks for one more.
        offered = [new for new in offered if new.dockerfile not in used or (new in listed and new.name in old.recipes)]
        for image in self._named_as_pins(offered):
            if image.name in described:
                continue
            # Where there are pins, a Dockerfile without one is someone's demo or release image.
            why = "no pin has that name" if old.pinned else unwanted.get(image.dockerfile)
            is_listed = not old.pinned and image.dockerfile in in_list
            if why and not is_listed and image.name not in old.recipes:
                skipped[why].append(image.dockerfile)
            else:
                found[image.name].append(image)

        for why, paths in skipped.items():
            help = "to adopt one, add an empty pin of its name and run again"
            self.notes.say(f"skipped {first_few(paths, 8)} ({why}): {help}")
        for name, images in found.items():
            if len(images) > 1:
                choices = " or ".join(image.dockerfile for image in images)
                self.notes.say(f"skipped {name}: it could be {choices}; write its recipe by hand")
        return [images[0] for images in found.values() if len(images) == 1]

    def _named_as_pins(self, images: list[NewImage]) -> list[NewImage]:
        """Rename each image after the pin of a similar name, unless that pin has a Dockerfile of its own."""
        pins, names = self._old.recipes, {image.name for image in images}
        by_stem = {stem(name): name for name in pins if name not in names}
        similar = {name: by_stem.get(stem(name), name) for name in names if name not in pins}
        return [image._replace(name=similar.get(image.name, image.name)) for image in images]

    def _recipe(self, image: NewImage) -> dict[str, str]:
        """Return the keys of an image's section, with `production` if nothing else gives it the right one."""
        name, old = image.name, self._old
        self.notes.say(f"{name}: {image.dockerfile}")
        recipe = guess_recipe(image, self._files, self._data, self.notes, is_pinned=name in self._pinned)
        usual = usual_repository(old.pinned)
        lacks_repository = old.ini.of_kind("pinbot") and name not in old.pinned  # else the new [pinbot] gives it one
        if usual and not old.recipes[name].production and (lacks_repository or _is_misplaced(name, old.pinned, usual)):
            recipe["production"] = repository_for(usual, name).name
        return recipe

    def _settings(self, given: dict[str, str], names: list[str], copies: list[str]) -> dict[str, str]:
        """Return the keys of a new [pinbot] section for these images. `given` has --staging and --production."""
        git, pinned = self._files.git, self._pinned
        staging = given.get("staging") or _default_staging(git, pinned)
        production = given.get("production", "")
        if not production and any(name not in pinned for name in names):
            production = usual_repository(pinned) or _on_ghcr(git, "{dashed}")
        if not staging or (not production and not pinned):
            self.notes.say(
                "a bump also needs repositories: run 'pinbot init' again with "
                "--staging 'HOST/OWNER/{dashed}-staging' --production 'HOST/OWNER/{dashed}', or set both in [pinbot]"
            )
        wanted = {"staging": staging, "production": production, "copies": ", ".join(copies)}
        settings = {key: value for key, value in wanted.items() if value}
        for key, value in settings.items():
            self.notes.say(f"{key}: {value}")
        return settings


def _default_staging(git: Git, pins: Mapping[str, Reference]) -> str:
    usual = usual_repository(pins)
    if not usual:
        return _on_ghcr(git, "staging/{name}")
    # A sibling namespace counts only if the repository names it: it might be a stranger's.
    namespace = usual.rpartition("/")[0]
    is_named = namespace and git.files_holding([f"{namespace}staging"])
    return f"{namespace}staging/{{name}}" if is_named else f"{usual}-staging"


def _on_ghcr(git: Git, template: str) -> str:
    """Return a template below the repository's own path on GHCR, or "" if the remote is not on github.com."""
    address = address_of(Remote(git).url)
    if not address or address.server != "https://github.com":
        return ""
    return f"ghcr.io/{address.repository.lower()}/{template}"


def _is_misplaced(name: str, pins: Mapping[str, Reference], usual: str) -> bool:
    """Whether a pin points at staging, or at the repository that the template `usual` gives another image."""
    pin = pins.get(name)
    if not pin or pin.name == repository_for(usual, name).name:
        return False
    return looks_like_staging(pin) or any(pin.name == repository_for(usual, other).name for other in pins)


def _require_usable_templates(given: dict[str, str], ini: Ini) -> None:
    for key, template in given.items():
        if not template.isprintable():
            raise UsageError(f"'{template}' cannot name a repository", "give one line of plain text")
        require_not_nested_on_hub(template)
        for section in ini.of_kind("pinbot"):
            if key not in section.entries or section.entries[key].value != template:
                raise UsageError("the INI has a [pinbot] section already", f"set '{key}' there", section.place)


def _bake_sections(files: OwnFiles, old: Config, notes: Notes) -> tuple[dict[str, dict[str, str]], dict[str, str]]:
    """Return a section for each file that bake can read, and the Dockerfile of each image that they give.

    There is none where a file's Dockerfiles have recipes, or there are pins.
    """
    paths = [path for path in files.paths if _BAKE_FILE.fullmatch(path) and path not in old.data_files]
    paths = [path for path in paths if not is_for_another_use(path) and ".override." not in path]
    if paths and old.pinned:
        notes.say(f"skipped {first_few(paths)} (there are pins): to adopt one, add a recipe with 'bake: FILE#TARGETS'")
        return {}, {}
    used = {recipe.dockerfile for recipe in old.recipes.values()}
    readable = {path: recipes for path in paths if (recipes := _recipes_of(files, path, notes))}
    sections = {}
    dockerfiles: dict[str, str] = {}
    for path, recipes in readable.items():
        if not used.isdisjoint(recipe.dockerfile for recipe in recipes):
            continue
        label = _label(path, list(readable))
        ending = f"-{label}" if label and (len(readable) > 1 or old.recipes) else ""
        keys = sections[f"image {{target}}{ending}"] = {"bake": _with_override(files, path)}
        if (platform := platform_in(label)) and not any(recipe.platforms for recipe in recipes):
            keys["platforms"] = platform
        dockerfiles |= {recipe.name + ending: recipe.dockerfile for recipe in recipes}
        notes.say(f"{first_few([recipe.name + ending for recipe in recipes], 4)}: the default targets of {path}")
        tagged = [(recipe.name, tag) for recipe in recipes if recipe.bake for tag in recipe.bake.tags]
        for target, reference in tagged[:1]:
            line = f"aliases: {posixpath.basename(reference).partition(':')[2] or 'latest'} if target={target}"
            notes.unsure(path, f"its tags are not pushed; to keep a name such as {reference}, add '{line}'")
    return sections, dockerfiles


def _recipes_of(files: OwnFiles, path: str, notes: Notes) -> list[Recipe]:
    ini = add_sections(Ini(b"", path), {"image {target}": {"bake": _with_override(files, path)}})
    try:
        return list(data_files.config_in_work_tree(files.git, ini).recipes.values())
    except PinbotError as error:
        notes.say(f"skipped {path}: {error.message.removeprefix('[image {target}] bake: ')}; {error.help}")
        return []


def _with_override(files: OwnFiles, path: str) -> str:
    """Return the files to give to bake. Docker reads an override file by itself only where no file is named."""
    override = "{}.override{}".format(*posixpath.splitext(path))
    return f"{path}, {override}" if override in files.paths else path


def _label(path: str, paths: list[str]) -> str:
    """Return what tells a file's images from another's: the end of its name, or else its whole path."""
    endings = {each: "".join(match.groups("")).strip("._-") for each in paths if (match := _BAKE_FILE.fullmatch(each))}
    text = endings[path] if list(endings.values()).count(endings[path]) == 1 else path
    return text and image_name(text)
