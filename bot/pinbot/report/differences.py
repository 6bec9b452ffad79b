"""How two images differ besides their packages, in words."""

from collections.abc import Callable, Iterator

from pinbot.core.contents.differences import ConfigChange, Differences, Folder
from pinbot.util.text import common_start, count, size

CONFIG, ADDED, REMOVED, FILES = "config", "new programs", "programs that are gone", "files"
_CONTEXT = 20


def describe(found: Differences, show: Callable[[str], str] = str, most: int = 10) -> Iterator[tuple[str, str]]:
    """Yield the kind and the words of each difference. `show` formats an image's own text; a list has `most` names."""

    def listed(names: list[str], total: int) -> str:
        rest = total - len(names[:most])
        return ", ".join(map(show, names[:most])) + (f" and {rest:,} more" if rest else "")

    def say_change(change: ConfigChange) -> str:
        values = change["old"], change["new"]
        cut = len(common_start(value or "" for value in values)) - _CONTEXT  # so that two long PATHs look different
        shortened = [f"…{value[cut:]}" if value and cut > _CONTEXT else value for value in values]
        old, new = ("none" if value is None else show(value or '""') for value in shortened)
        return f"{show(change['name'])} {old} → {new}"

    def say_folder(folder: Folder) -> str:
        return f"{show(folder['path'])} ({count(folder['files'], 'file')}, {size(folder['bytes'])})"

    counts = found["counts"]
    yield from ((CONFIG, say_change(change)) for change in found["config"])
    if rest := counts["config"] - len(found["config"]):
        yield CONFIG, f"{rest:,} more"
    if found["added_programs"]:
        yield ADDED, listed(found["added_programs"], counts["added_programs"])
    if found["removed_programs"]:
        yield REMOVED, listed(found["removed_programs"], counts["removed_programs"])
    if found["folders"]:
        folders = ", ".join(map(say_folder, found["folders"][:most]))
        yield FILES, f"{counts['files']:,} changed that no package owns, most in {folders}"
