"""Points out what may call for `aliases`, `follow` or `copies`. Those let pinbot move things, so a person sets them."""

import re
from collections.abc import Iterator

from pinbot.core.config.config import Config
from pinbot.core.oci.tags import NEWEST, has_order
from pinbot.features.init.files import CI_FILE, OwnFiles, is_auxiliary
from pinbot.features.init.notes import Notes
from pinbot.util.text import first_few

_SCRIPT = re.compile(r"[\w./-]+\.(?:sh|bash|mk|groovy)|(?:[\w./-]+/)?Makefile")
_BUILD = re.compile(r"(?:docker|podman|buildx) build\b")
_PUSH = re.compile(r"(?:docker|podman|manifest|image) push|imagetools create|--push\b|push: *(?:true|\$)")
_PULL = re.compile(r"\b(?:pull|run) +(?!docker\b)|cache-from|\b(?:image|container):")
# After a repository, or as the value of a setting.
_MOVING_TAG = re.compile(
    r"""(?:\S:|(?i:tags?|value) *[=:] *["']?(?:\$\{\w+:?-)?)(latest|main|master|nightly|stable|edge)(?![\w.@/-])"""
)
_BRANCH_AS_TAG = re.compile(r"\S:\$\{{0,2} *(?:BRANCH|BRANCH_NAME|GITHUB_REF_NAME|github\.ref_name)\b")
_BARE_TAG = re.compile(
    r"^[ \t]*(?:export +)?((?:[A-Z0-9]+_)*(?:IMAGE|DOCKER|CONTAINER)_(?:[A-Z0-9]+_)*TAG) *(?:\??=|:) *"
    r"""["']?(?:\$\{\w+:?-)?(\w[\w.-]{0,127})\}?["']?[ \t\r]*$""",
    re.MULTILINE,
)


def suggest_copies(config: Config, files: OwnFiles, notes: Notes) -> None:
    """Note the files that name a pin's repository. What a test or an example holds has to stay as it is."""
    names = [pin.name for pin in config.pinned.values()]
    holders = set(files.git.files_holding(names)) - set(config.copy_patterns) if names else set()
    if paths := [path for path in files.paths if path in holders and not is_auxiliary(path)]:
        notes.say(f"{first_few(paths, 8)} may hold copies of pins; if so, list them as 'copies' under [pinbot]")


def suggest_for_tags(config: Config, files: OwnFiles, notes: Notes) -> None:
    """Note the tags that scripts push or pull, and the pins that nothing builds, each with the line to add."""
    known = {tag for recipe in config.recipes.values() for tag in recipe.aliases}
    known |= {pin.version for pin in config.pinned.values()}
    for path, tag in dict.fromkeys(_pushed_tags(files)):
        if tag not in known:
            notes.unsure(path, f"it seems to push the tag {tag}; to have that follow a pin, add 'aliases: {tag}'")

    for path, advice in bare_tags(files):
        if path not in config.copy_patterns:
            notes.unsure(path, advice)

    for name, pin in config.pinned.items():
        if name in config.without_recipes:
            advice = f"if others publish it, add '{_follow_line(pin.tag or 'latest')}' under [image NAME]"
            notes.unsure(name, f"there is no Dockerfile of that name; {advice}")


def bare_tags(files: OwnFiles) -> Iterator[tuple[str, str]]:
    """Yield a script's path and advice, for each variable that holds a tag to pull, as in `IMAGE_TAG=main`."""
    for path, text in _scripts(files).items():
        if _BUILD.search(text) or _PUSH.search(text):
            continue
        for key, tag in dict(_BARE_TAG.findall(text)).items():
            copy = f"if {key} is the tag of one pin, add 'copies.NAME: {path}#{key}' under [pinbot]"
            recipe = f"an [image NAME] with its repository as 'production' and '{_follow_line(tag)}'"
            yield path, f"{copy}; if others publish that image, also add {recipe}"


def _pushed_tags(files: OwnFiles) -> Iterator[tuple[str, str]]:
    """Yield a script's path with each moving tag that it seems to push."""
    for path, text in _scripts(files).items():
        if not _PUSH.search(text):
            continue
        lines = "\n".join(line for line in text.splitlines() if not _PULL.search(line))
        yield from ((path, tag) for tag in _MOVING_TAG.findall(lines))
        if _BRANCH_AS_TAG.search(lines):
            yield path, "main"


def _scripts(files: OwnFiles) -> dict[str, str]:
    """Return the text of each script and CI file, without its comments."""
    paths = [path for path in files.paths if _SCRIPT.fullmatch(path) or CI_FILE.fullmatch(path)]
    texts = files.small_texts(path for path in paths if path.isprintable() and not is_auxiliary(path))
    return {path: re.sub(r"(?<!\S)#.*", "", text) for path, text in texts.items()}


def _follow_line(tag: str) -> str:
    return f"follow: {NEWEST if has_order(tag) else tag}"
