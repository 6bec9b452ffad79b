"""Writes files of a tree as a fresh checkout has them, with submodules, attributes and Git LFS."""

import hashlib
import os
import re
import shutil
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from pinbot.core.inputs.tree import SUBMODULE, SYMLINK, File
from pinbot.services.git.repository import Git
from pinbot.util.parallel import once_property

# The bytes follow the repository's attributes alone, so that every machine builds the same.
_SETTINGS = ("core.autocrlf=false", "core.eol=lf", "core.symlinks=true", f"core.attributesFile={os.devnull}")
_WITHOUT_LFS = ("filter.lfs.process=", "filter.lfs.smudge=", "filter.lfs.required=false")
_WITH_LFS = (
    *("filter.lfs.process=git-lfs filter-process", "lfs.skipdownloaderrors=true"),
    *("lfs.fetchinclude=", "lfs.fetchexclude="),
)
_POINTER = re.compile(rb"version https://(?:git-lfs|hawser)\.github\.com/spec/")
_POINTER_BYTES = 1024


class Missing(NamedTuple):
    submodules: list[str]  # those that are not checked out
    lfs_files: list[str]  # those whose content is not at hand, so that they stay pointers


class Exporter:
    def __init__(self, git: Git, tree_id: str) -> None:
        self._git = git
        self._tree_id = tree_id

    @once_property
    def files(self) -> dict[str, File]:
        return self._git.tree(self._tree_id)

    def write(self, paths: Collection[str], folder: Path) -> Missing:
        """Write files into a folder, with submodules and Git LFS content. Return what the checkout lacks of those."""
        self._write_own_files(paths, folder)
        missing = Missing([], self._fill_pointers(self._lfs_pointers(paths), folder))
        for path in paths:
            mode, commit = self.files[path]
            if mode != SUBMODULE:
                continue
            git = Git(self._git.root / path)
            if (git.root / ".git").exists() and git.find(commit):
                submodule = Exporter(git, commit)
                inner = submodule.write(submodule.files, folder / path)
                missing.submodules.extend(f"{path}/{name}" for name in inner.submodules)
                missing.lfs_files.extend(f"{path}/{name}" for name in inner.lfs_files)
            else:
                missing.submodules.append(path)
        return missing

    def pack(self, folder: Path, prefix: str, empty: str, *, submodules: bool) -> Missing:
        """Write tar files into a folder which, unpacked in order, give the tree under `prefix` and an `empty` folder.

        The first is git's own, which is quick. A second has the few files that a checkout has otherwise.
        Without `submodules` they have only what git itself stores, so they are the same from every checkout.
        """
        missing = Missing([], [])
        with (folder / "1.tar").open("wb", buffering=0) as file:
            file.writelines(map(_folder_header, (empty, prefix)))
            others = self._archive(prefix, file)
        if others:
            with tempfile.TemporaryDirectory(dir=folder) as scratch, tarfile.open(folder / "2.tar", "w") as archive:
                if submodules:
                    missing = self.write(others, Path(scratch))
                else:
                    self._write_own_files(others, Path(scratch))
                os.chmod(scratch, 0o777)
                archive.add(scratch, prefix, filter=_for_anyone)
        return missing

    def _write_own_files(self, paths: Collection[str], folder: Path) -> None:
        """Write files without submodules, and with pointers for those in Git LFS."""
        folder.mkdir(parents=True, exist_ok=True)
        self._check_out([path for path in paths if self.files[path].mode != SUBMODULE], folder, _WITHOUT_LFS)

    def _archive(self, prefix: str, into: IO[bytes]) -> list[str]:
        """Write a tar file of the tree as git stores it, with every entry writable by all.

        Return the paths that a checkout may have otherwise, for `write`. The `export-*` attributes have no effect.
        """
        paths = self._git.text("rev-parse", "--path-format=absolute", "--git-dir", "--git-path", "info/attributes")
        git_folder, own_attributes = paths.splitlines()
        flags = [flag for setting in (*_SETTINGS, *_WITHOUT_LFS, "tar.umask=0") for flag in ("-c", setting)]
        with tempfile.TemporaryDirectory(prefix="pinbot-") as empty:  # where git finds no attributes
            env = {"GIT_DIR": git_folder, "GIT_WORK_TREE": empty, "GIT_INDEX_FILE": f"{empty}/index"}
            command = ["archive", "--worktree-attributes", f"--prefix={prefix}/", f"{self._tree_id}^{{tree}}"]
            Git(empty).run(*flags, *command, env=self._git.env | env | {"GIT_ATTR_NOSYSTEM": "1"}, into=into)
        if os.path.exists(own_attributes):  # which git cannot be told to ignore
            return list(self.files)
        return [path for path, file in self.files.items() if file.mode == SUBMODULE or path in self._attributes]

    def conversions(self, paths: Collection[str]) -> dict[str, str]:
        """Return a hash, or "lfs", for each file that is checked out otherwise than git stores it."""
        found = dict.fromkeys(self._lfs_pointers(paths), "lfs")
        converted = [path for path in paths if self.conversion_attributes(path) and path not in found]
        if not converted:
            return found
        with tempfile.TemporaryDirectory(prefix="pinbot-") as folder:
            self._check_out(converted, Path(folder), _WITHOUT_LFS)
            for path in converted:
                stored = self.files[path].id
                written = _blob_id(Path(folder, path), like=stored)
                if written != stored:
                    found[path] = written
        return found

    def conversion_attributes(self, path: str) -> str:
        """Return the attributes that may change a file on checkout, or ""."""
        return " ".join(sorted(self._attributes.get(path, ())))

    def read(self, path: str) -> bytes:
        """Return a regular file's content as it is checked out, or a link's target."""
        if not self.conversion_attributes(path):
            return self._git.read_all([self.files[path].id])[0] or b""
        with tempfile.TemporaryDirectory(prefix="pinbot-") as folder:
            self.write([path], Path(folder))
            return Path(folder, path).read_bytes()

    @once_property
    def _attributes(self) -> dict[str, list[str]]:
        regular = [path for path, file in self.files.items() if file.mode not in (SYMLINK, SUBMODULE)]
        with self._git.temporary_index(self._tree_id) as env:
            found = self._check_attr(regular, env, "--cached")
        attributes = defaultdict(list)
        for path, name, value in found:
            is_converting = name in ("ident", "working-tree-encoding", "filter") or (name, value) == ("eol", "crlf")
            if is_converting and value != "unset":
                attributes[path].append(f"{name}={value}")
        return attributes

    def _check_attr(self, paths: Sequence[str], env: dict[str, str], *flags: str) -> set[tuple[str, str, str]]:
        """Return the attributes of some files, each as path, name and value."""
        fields = self._run(["check-attr", "--all", *flags], paths, env).split("\0")
        return set(zip(fields[::3], fields[1::3], fields[2::3], strict=False))

    def _check_out(self, paths: Sequence[str], folder: Path, settings: Sequence[str]) -> None:
        if not paths:
            return
        command = ["checkout-index", "--force", "--ignore-skip-worktree-bits", f"--prefix={folder}/"]
        filtered = {path for path in paths if "filter=" in self.conversion_attributes(path)}
        with self._git.temporary_index(self._tree_id) as env, tempfile.TemporaryDirectory(prefix="pinbot-") as empty:
            # Git prefers the work tree's .gitattributes to the index's, so it gets an empty work tree.
            # A filter keeps the real one, where its programs and settings are, if the attributes there agree.
            if self._check_attr(sorted(filtered), env) != self._check_attr(sorted(filtered), env, "--cached"):
                filtered = set()
            env = env | {"GIT_LFS_SKIP_SMUDGE": "0"}
            others = [path for path in paths if path not in filtered]
            self._run(command, others, env | {"GIT_WORK_TREE": empty}, settings)
            self._run(command, sorted(filtered), env, settings)

    def _lfs_pointers(self, paths: Iterable[str]) -> list[str]:
        tracked = [path for path in paths if "filter=lfs" in self._attributes.get(path, ())]
        blobs = self._git.read_all([self.files[path].id for path in tracked]) if tracked else []
        return [path for path, blob in zip(tracked, blobs, strict=True) if blob and _is_pointer(blob)]

    def _fill_pointers(self, pointers: list[str], folder: Path) -> list[str]:
        """Have git-lfs replace pointers in the folder by their content. Return those that stay pointers."""
        if shutil.which("git-lfs"):
            self._check_out(pointers, folder, _WITH_LFS)
        small = [path for path in pointers if (folder / path).stat().st_size < _POINTER_BYTES]
        return [path for path in small if _is_pointer((folder / path).read_bytes())]

    def _run(self, command: list[str], paths: Sequence[str], env: dict[str, str], settings: Sequence[str] = ()) -> str:
        """Run a git command on the paths, with the same settings on every machine, and return its output."""
        if not paths:
            return ""
        flags = [flag for setting in (*_SETTINGS, *settings) for flag in ("-c", setting)]
        listed = b"\0".join(map(os.fsencode, paths))
        return self._git.text(*flags, *command, "-z", "--stdin", stdin=listed, env=env | {"GIT_ATTR_NOSYSTEM": "1"})


def _folder_header(path: str) -> bytes:
    """Return a tar file's entry for a folder that all may write in."""
    entry = tarfile.TarInfo(path)
    entry.type, entry.mode = tarfile.DIRTYPE, 0o777
    return entry.tobuf()


def _for_anyone(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """Make an archive's entry writable by all, since the image may run as any user."""
    entry.mode |= 0o666
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def write_git_folder(git: Git, commit: str, folder: Path) -> None:
    """Make `folder` a repository at `commit`, with its list of files, its ancestors and its nearest tags.

    No remote, login, setting, hook or file content of the clone is in it.
    """
    # `git describe` takes the nearest annotated tag, and with --tags the nearest of any kind.
    nearest = {git.text("describe", "--abbrev=0", *flags, commit, ok=(0, 128)) for flags in ((), ("--tags",))}
    tags = {ref: git.text("rev-parse", ref) for ref in sorted(f"refs/tags/{name}" for name in nearest if name)}
    listing = "rev-list", "--objects", "--no-object-names"
    history = git.run(*listing, "--filter=tree:0", commit, *tags).stdout
    trees = git.run(*listing, "--filter=blob:none", "--no-walk", commit).stdout
    pack = git.run("pack-objects", "--stdout", stdin=history + trees).stdout

    new, own = Git(folder), folder / ".git"
    new.env = {"GIT_DIR": str(own), "GIT_WORK_TREE": ".", "GIT_INDEX_FILE": str(own / "index")}
    new.env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    new.run("init", "--template=", f"--object-format={git.text('rev-parse', '--show-object-format')}")
    new.run("index-pack", "--stdin", stdin=pack)
    for ref, target in (tags | {"HEAD": commit}).items():
        new.run("-c", "core.logAllRefUpdates=false", "update-ref", "--no-deref", ref, target)
    new.run("read-tree", commit)


def _is_pointer(content: bytes) -> bool:
    return len(content) < _POINTER_BYTES and bool(_POINTER.match(content))


def _blob_id(path: Path, like: str) -> str:
    """Return git's hash of a file, by the algorithm of another hash."""
    hasher = hashlib.new("sha1" if len(like) == 40 else "sha256", b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hasher).hexdigest()
