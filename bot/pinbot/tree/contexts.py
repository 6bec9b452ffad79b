"""One build context of an image: its folder, its ignore file, and what the Dockerfile reaches in it."""

import os
from collections.abc import Sequence
from itertools import takewhile

from pinbot.core.inputs.context import Selection, select_files, within_context
from pinbot.core.inputs.globs import is_glob
from pinbot.core.inputs.ignore import parse_ignore_file
from pinbot.core.inputs.needs import ContextPath
from pinbot.core.inputs.tree import FOLDER, LINKS_IN_A_ROW, relative
from pinbot.errors import Place, Refusal
from pinbot.tree.snapshot import Snapshot
from pinbot.util.text import one_line


class Context:
    def __init__(self, snapshot: Snapshot, folder: str, sources: Sequence[ContextPath], own_ignore_file: str) -> None:
        """`own_ignore_file` is the Dockerfile's, which if it exists replaces the context's."""
        self._snapshot = snapshot
        self.folder = snapshot.locate(folder).path
        own = self._find_file(".", own_ignore_file) if own_ignore_file else []
        self.has_own_rules = bool(own)
        self.ignore_files = own or self._find_file(self.folder, ".dockerignore")  # any links, and then the file
        self.rules = snapshot.read(self.ignore_files[-1]) or b"" if self.ignore_files else b""

        submodule = snapshot.tree.submodule_holding(self.folder)
        if submodule:
            self.selection = Selection({submodule} if sources else set(), rules_count=True, is_whole=True)
        else:
            ignore = parse_ignore_file(self.rules)
            if ignore.malformed and sources:
                problem = f"BuildKit cannot read the rule '{one_line(ignore.malformed)}'"
                help = "separate folders with '/', and write a range from low to high"
                raise Refusal(problem, help, Place(self.ignore_files[-1]))
            self.selection = select_files(snapshot.tree, self.folder, sources, ignore)
            for source in sources:
                # Following a link selects the whole context. With --parents or --exclude, it may not be followed.
                if self.selection.is_whole and not source.keeps_parents and not source.excludes:
                    self._require_link_targets(source)

    def identities(self) -> dict[str, str]:
        """Return, by path, a text that changes whenever what the build gets does."""
        paths = self.selection.files | set(self.ignore_files if self.selection.rules_count else ())
        return self._snapshot.checked_out(paths) | dict.fromkeys(self.selection.empty_folders, FOLDER)

    def _require_link_targets(self, source: ContextPath) -> None:
        """Refuse a source that follows a link to something that the build will not have."""
        snapshot, files, pattern = self._snapshot, self.selection.files, within_context(source.pattern)
        before_globs = "/".join(takewhile(lambda part: not is_glob(part), pattern.split("/")))
        matches = [path for path, is_match in snapshot.tree.search(self.folder, pattern) if is_match]
        for path in (before_globs, *(relative(match, self.folder) for match in matches)):
            target, links = snapshot.locate(path, self.folder)
            is_sent = target in files or snapshot.tree.mode(target) == FOLDER or snapshot.tree.submodule_holding(target)
            if links and links[0] in files and (not is_sent or len(links) > LINKS_IN_A_ROW):
                text = one_line(os.fsdecode(snapshot.read(links[-1]) or b""))
                raise Refusal(
                    f"{one_line(links[-1])} is a link to '{text}', which is not in the context",
                    f"a build sees only what is below '{self.folder}' and not ignored; set the recipe's 'context' to "
                    "a folder that holds the link's target too, or name that in 'contexts'",
                    source.place,
                )

    def _find_file(self, root: str, path: str) -> list[str]:
        """Return the links that lead to a file, and then the file, or nothing if it does not exist."""
        found = self._snapshot.locate(path, root)
        return [*found.links, found.path] if self._snapshot.tree.is_file(found.path) else []
