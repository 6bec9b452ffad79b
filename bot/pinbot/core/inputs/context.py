"""Which files and folders of a build context a Dockerfile's sources reach."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from pinbot.core.inputs.globs import is_glob
from pinbot.core.inputs.ignore import IgnoreRules, Verdict
from pinbot.core.inputs.needs import ContextPath
from pinbot.core.inputs.tree import FOLDER, SUBMODULE, SYMLINK, Tree, folders_above, join, parent_of, relative
from pinbot.errors import Refusal
from pinbot.util import limits
from pinbot.util.text import one_line


@dataclass
class Selection:
    """What a build reads of its context. Paths start at the repository's root."""

    files: set[str] = field(default_factory=set)  # with links and submodules
    empty_folders: set[str] = field(default_factory=set)  # all that they hold is left out
    rules_count: bool = False  # BuildKit has to apply the ignore rules itself, so they are an input
    is_whole: bool = False
    into_submodules: list[ContextPath] = field(default_factory=list)  # only a checkout shows where these lead


def select_files(tree: Tree, context: str, sources: Iterable[ContextPath], ignore: IgnoreRules) -> Selection:
    """Return the files and folders of a build context that these sources reach, less the ignored ones."""
    return _Selector(tree, context, ignore).select(sources)


def within_context(pattern: str) -> str:
    """Return a source's path normalized, with any ".." stopping at the context's root."""
    return posixpath.normpath(f"/{pattern}").lstrip("/") or "."


@dataclass
class _Selector:
    _tree: Tree
    _context: str
    _ignore: IgnoreRules
    _selection: Selection = field(default_factory=Selection)

    def select(self, sources: Iterable[ContextPath]) -> Selection:
        tree, selection = self._tree, self._selection
        distinct = {(source.pattern, source.excludes, source.keeps_parents): source for source in sources}
        kept: set[str] = set()
        searches = 0
        has_excludes = any(source.excludes for source in distinct.values())
        for source in distinct.values():
            found = self._find(source) if searches < limits.SOURCE_SEARCHES else None
            searches += is_glob(source.pattern) or bool(source.excludes) or len(found or ()) > 1
            if found is None:
                selection.is_whole = True
                continue
            visible = self._visible(found)
            may_match_nothing = is_glob(source.pattern) or source.keeps_parents or within_context(source.pattern) == "."
            if not visible and not may_match_nothing:
                if within_context(source.pattern).split("/")[0] == ".git":
                    raise Refusal("the build's context has no .git", "add 'git: yes' to the recipe", source.place)
                raise Refusal(
                    f"'{one_line(source.pattern)}' is {'in .dockerignore' if found else 'not in the repository'}",
                    f"builds see only the files below the recipe's context, '{self._context}', that git does not "
                    "ignore; all but 'try' need them committed",
                    source.place,
                )
            kept.update(visible)
            if has_excludes and not visible:
                kept.update(self._visible(self._searched_folder(source)))
        if selection.is_whole:
            kept.update(self._visible(self._tree.entries_below(self._context)))

        selection.files = {path for path in kept if path in tree.files}
        selection.empty_folders = kept - selection.files - folders_above(kept) - {self._context}
        selection.rules_count |= any(tree.files[path].mode == SUBMODULE for path in selection.files)
        return selection

    def _searched_folder(self, source: ContextPath) -> list[str]:
        """Return the folder that a glob searches, which must be sent even if nothing in it matches."""
        fixed = takewhile(lambda part: not is_glob(part), within_context(source.pattern).split("/"))
        folder = join(self._context, "/".join(fixed))
        return [folder] if self._tree.mode(folder) == FOLDER else []

    def _find(self, source: ContextPath) -> list[str] | None:
        """Return the paths that a source reaches, or None if it may reach anything in the context."""
        pattern = within_context(source.pattern)
        if (pattern == "." and not source.excludes) or len(pattern) > limits.VALUE_LENGTH:
            return None
        if source.keeps_parents and not IgnoreRules([pattern]).is_readable:
            return None
        # With --parents, `/./` marks the folder that is copied; the rest selects from it.
        pivot = within_context(source.pattern.partition("/./")[0]) if "/./" in source.pattern else "."
        if source.keeps_parents and any(self._tree.mode(path) == SYMLINK for path, _ in self._search(pivot)):
            return None

        found = []
        depth = pattern.count("/")
        excludes = IgnoreRules(source.excludes if _excludes_are_plain(source, pivot) else ())
        for path, is_match in self._search(pattern):
            mode, levels = self._tree.mode(path), relative(path, self._context).count("/")
            # COPY follows a link that it names or passes through, to anywhere. A wildcard passes through none.
            is_followed = is_match or f"{pattern}/".startswith(f"{relative(path, self._context)}/")
            if mode == SYMLINK and is_followed and levels <= depth:
                return None
            if is_match:
                copied = join(self._context, pivot) if source.keeps_parents else path
                found += self._without_excluded(path, copied, excludes)
            elif mode == SUBMODULE and (levels < depth or source.keeps_parents):
                found.append(path)
                self._selection.into_submodules.append(source)
        return found

    def _search(self, pattern: str) -> Iterator[tuple[str, bool]]:
        yield from self._tree.search(self._context, pattern)
        literal = join(self._context, pattern)
        if is_glob(pattern) and self._tree.exists(literal):  # a mount takes no globs
            yield literal, True

    def _without_excluded(self, match: str, copied: str, excludes: IgnoreRules) -> list[str]:
        """Return a matched path and all below it, less the excludes, which start at the `copied` folder."""
        paths = [match, *self._tree.entries_below(match)]
        is_inside = copied == "." or f"{match}/".startswith(f"{copied}/")
        if excludes.is_empty or not is_inside:
            return paths
        kept = [path for path in paths if path == copied or excludes.verdict(relative(path, copied)) != Verdict.IGNORED]
        if not kept and self._visible(paths):
            return [parent_of(match)]  # the folder that is copied has to be there
        return kept

    def _visible(self, paths: list[str]) -> list[str]:
        """Return the paths that the ignore file lets through."""
        if self._ignore.is_empty:
            return paths
        visible = []
        for path in paths:
            name = relative(path, self._context)
            verdict = Verdict.KEPT if path == self._context else self._ignore.verdict(name)
            if verdict == Verdict.UNSURE:
                self._selection.rules_count = True
            if verdict != Verdict.IGNORED or (self._tree.mode(path) == SUBMODULE and self._ignore.may_keep_below(name)):
                visible.append(path)
        return visible


def _excludes_are_plain(source: ContextPath, pivot: str) -> bool:
    """Return whether a source's --exclude patterns surely mean one thing. With --parents, they start at `pivot`."""
    text = "".join(source.excludes)
    if not text or not text.isascii() or "!" in text or "$" in text:
        return False
    if source.keeps_parents:
        return not is_glob(pivot)
    return "**" not in source.pattern and "[^" not in source.pattern
