"""Finds, reads and saves the INI. It imports little, because `get` is called by every CI job."""

import os

from pinbot.core.pins.ini import Ini
from pinbot.errors import Place, UsageError
from pinbot.util import limits

USUAL_PATHS = ("ci/docker-images.ini", "ci/jenkins/docker-images.ini", "docker-images.ini")


class Location:
    def __init__(self, file: str | None) -> None:
        file = file or os.environ.get("PINBOT_FILE")
        self._named = file
        self.root = _root_above(os.path.dirname(os.path.realpath(file)) if file else os.getcwd())
        present = [path for path in USUAL_PATHS if os.path.exists(os.path.join(self.root, path))]
        self.usual_path = present[0] if present else USUAL_PATHS[0]  # of the INI that is read when none is named
        self.path = os.path.realpath(file or os.path.join(self.root, self.usual_path))
        self.shown = file or os.path.relpath(self.path)  # for messages

    @property
    def in_repository(self) -> str:
        """The INI's path, as git knows it."""
        path = os.path.relpath(self.path, self.root).replace(os.sep, "/")
        if path.startswith("../"):
            raise UsageError("the file is not in a git repository", "move it into your clone", Place(self.shown))
        self.require_repository()
        return path

    def require_repository(self) -> None:
        if not os.path.exists(os.path.join(self.root, ".git")):
            raise UsageError(f"{self.root} is not a git repository", "run pinbot in a clone, or run 'git init'")

    def read(self) -> Ini:
        try:
            with open(self._named or self.path, "rb") as file:  # a pipe has no real path
                return Ini(file.read(limits.INI_BYTES + 1), self.shown)
        except OSError as error:
            if self._named or not isinstance(error, FileNotFoundError):
                raise UsageError(
                    str(error.strerror).lower(), "check the path given by -f or $PINBOT_FILE", Place(self.shown)
                ) from None
            raise UsageError(
                f"{self.root} has none of {', '.join(USUAL_PATHS)}", "name the file with -f, or run 'pinbot init'"
            ) from None

    def save(self, ini: Ini) -> None:
        write_atomically(self.path, ini.text.encode())


def write_atomically(path: str, data: bytes) -> None:
    """Replace a file so that readers see the old one or the new one, never a part. It keeps its mode."""
    temporary = f"{path}.{os.getpid()}.tmp"
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(path):
            os.chmod(temporary, os.stat(path).st_mode)
        os.replace(temporary, path)
    except OSError as error:
        raise UsageError(
            f"cannot write: {str(error.strerror).lower()}", "check the folder's permissions and space", Place(path)
        ) from None
    finally:
        if os.path.exists(temporary):
            os.remove(temporary)


def _root_above(start: str) -> str:
    """Return the root of the repository that holds a folder or, outside any, the current folder."""
    folder = start
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return os.getcwd()
    return folder
