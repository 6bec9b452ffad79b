"""Finds the compose and bake files that describe a repository's images already."""

import posixpath
import re

from pinbot.core.config.config import Config
from pinbot.core.config.recipes import Recipe
from pinbot.core.pins.edits import add_sections
from pinbot.core.pins.ini import Ini
from pinbot.errors import PinbotError
from pinbot.features.init.dockerfiles import image_name, is_for_another_use
from pinbot.features.init.files import OwnFiles
from pinbot.features.init.notes import Notes
from pinbot.features.init.recipe import platform_in
from pinbot.project import data_files
from pinbot.util.text import first_few

_FILE = re.compile(r"(?:[\w./-]+/)?(?:(?:docker-)?compose([\w.-]*)\.ya?ml|docker-bake([\w.-]*)\.(?:hcl|json))")


def bake_sections(files: OwnFiles, old: Config, notes: Notes) -> tuple[dict[str, dict[str, str]], dict[str, str]]:
    """Return a section for each file that bake can read, and the Dockerfile of each image that they give.

    There is none where a file's Dockerfiles have recipes, or there are pins.
    """
    paths = [path for path in files.paths if _FILE.fullmatch(path) and path not in old.data_files]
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
    endings = {each: "".join(match.groups("")).strip("._-") for each in paths if (match := _FILE.fullmatch(each))}
    text = endings[path] if list(endings.values()).count(endings[path]) == 1 else path
    return text and image_name(text)
