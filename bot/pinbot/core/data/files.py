"""The data files of one tree. Each is read when it is first needed, and once."""

from collections.abc import Callable

from pinbot.core.data.bake import BakeCall, Baker, Printed, files_for
from pinbot.core.data.document import DataError, Value


class DataFiles:
    def __init__(self, read: Callable[[str], bytes], baker: Baker | None = None) -> None:
        """Take a reader of paths from the repository's root, which raises DataError for a missing file."""
        self._read = read
        self._baker = baker
        self._baked: dict[BakeCall, Printed] = {}
        self.given_to_bake: dict[BakeCall, list[str]] = {}
        self._documents: dict[str, Value] = {}
        self._found: dict[tuple[str, str], Value] = {}

    @property
    def paths(self) -> list[str]:
        """The files that have been read."""
        return sorted({*self._documents, *(path for paths in self.given_to_bake.values() for path in paths)})

    def document(self, path: str) -> Value:
        from pinbot.core.data.parsing import parse  # few projects need PyYAML loaded

        if path not in self._documents:
            self._documents[path] = parse(path, self._read(path))
        return self._documents[path]

    def find(self, path: str, query: str) -> Value:
        """Return what a JMESPath query finds in a file, or with no query, the whole file."""
        from pinbot.core.data.queries import search

        if (path, query) not in self._found:
            self._found[path, query] = search(query or "@", self.document(path))
        return self._found[path, query]

    def baked(self, call: BakeCall) -> Printed:
        """Return what bake prints for this tree's files."""
        assert self._baker, "`get` and `list`, which have none, ask for no target"
        if call not in self._baked:
            files = files_for(call, self._read, self._baker.has)
            self.given_to_bake[call] = list(files)
            self._baked[call] = self._baker.run(call, files)
        return self._baked[call]


def no_file(path: str) -> bytes:
    """Fail as a reader does for a missing file. It serves an INI that has no repository."""
    raise DataError("does not exist", "paths start at the repository's root")
