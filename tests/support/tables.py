"""The contents of an image, from a dict or from a real folder, with no layer and no engine."""

import base64
import hashlib
import json
import os
import stat
import zlib
from pathlib import Path, PurePosixPath

from pinbot.core.contents.elf import ElfReader
from pinbot.core.contents.managers import packages_in
from pinbot.core.contents.table import FIFO, FILE, FOLDER, SYMLINK, Contents, Elf, Entry, FileTable, is_record
from pinbot.core.oci.manifest import OCI_MANIFEST, Manifest, PlatformImage

PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def link(target):
    return Entry(SYMLINK, 0o777, target=target)


def table(files):
    """`files` maps paths to text, bytes, an `Elf` or an `Entry`. The folders above them are added."""
    entries = {}
    for name, content in files.items():
        path = "/" + name.lstrip("/")
        entries |= {str(above): Entry(FOLDER, 0o755) for above in PurePosixPath(path).parents[:-1]}
        entries[path] = _entry(path, content)
    return FileTable(entries)


def contents(files, env=None, **settings):
    """`files` is a `FileTable` or what `table` takes. `settings` are those of an image's config, such as `User`."""
    files = files if isinstance(files, FileTable) else table(files)
    blob = {"digest": "sha256:" + "0" * 64, "size": 1000}
    variables = [f"{name}={value}" for name, value in ({"PATH": PATH} | (env or {})).items()]
    image = PlatformImage(
        Manifest.of(OCI_MANIFEST, config=blob, layers=[blob]), {"config": {"Env": variables} | settings}
    )
    return Contents(image, files, packages_in(files))


def of_folder(root, env=None, **settings):
    """The contents of an image whose root is this folder."""
    entries = {}
    for folder, folders, files in os.walk(root):
        for real in (Path(folder, name) for name in folders + files):
            path, mode = f"/{real.relative_to(root)}", real.lstat().st_mode
            if stat.S_ISLNK(mode):
                entries[path] = link(os.readlink(real))
            elif stat.S_ISREG(mode):
                entries[path] = _entry(path, real.read_bytes())._replace(mode=stat.S_IMODE(mode))
            else:
                entries[path] = Entry(FOLDER if stat.S_ISDIR(mode) else FIFO, stat.S_IMODE(mode))
    return contents(FileTable(entries), env, **settings)


def wheel(name, version, files=None, *, requires=(), site="/usr/local/lib/python3.11/site-packages"):
    """What pip installs for a package. `files` are relative to `site`, and are as `table` takes them."""
    record = f"{site}/{name.replace('-', '_')}-{version}.dist-info"
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    lines += [f"Requires-Dist: {requirement}" for requirement in requires]
    rows = [
        f"{path},sha256={base64.urlsafe_b64encode(_sha256(content)).decode().rstrip('=')},1\n"
        for path, content in (files or {}).items()
    ]
    own = {f"{record}/METADATA": "\n".join(lines) + "\n", f"{record}/RECORD": "".join(rows)}
    return own | {os.path.normpath(f"{site}/{path}"): content for path, content in (files or {}).items()}


def conda(name, version, build="0", files=None, *, prefix="/opt/conda"):
    """What conda installs for a package. `files` are relative to `prefix`."""
    files = files or {}
    paths = [{"_path": path, "sha256": _sha256(content).hex()} for path, content in files.items()]
    record = {"name": name, "version": version, "build": build, "files": list(files), "paths_data": {"paths": paths}}
    own = {f"{prefix}/conda-meta/{name}-{version}-{build}.json": json.dumps(record)}
    return own | {f"{prefix}/{path}": content for path, content in files.items()}


def debs(*packages):
    """What dpkg installs. Each package is a name, a version and its files, by absolute path."""
    found = {"/var/lib/dpkg/status": ""}
    for name, version, files in packages:
        stanza = f"Package: {name}\nStatus: install ok installed\nArchitecture: amd64\nVersion: {version}\n\n"
        found["/var/lib/dpkg/status"] += stanza
        found[f"/var/lib/dpkg/info/{name}.list"] = "".join(f"{path}\n" for path in files)
        sums = [f"{hashlib.md5(_bytes(content)).hexdigest()}  {path[1:]}\n" for path, content in files.items()]
        found |= {f"/var/lib/dpkg/info/{name}.md5sums": "".join(sums)} | files
    return found


def _bytes(content):
    return content if isinstance(content, bytes) else str(content).encode()


def _sha256(content):
    return hashlib.sha256(_bytes(content)).digest()


def _entry(path, content):
    if isinstance(content, Entry):
        return content
    data = _bytes(content)
    entry = Entry(FILE, 0o755 if data.startswith(b"#!") else 0o644, size=len(data), hash=_sha256(data).hex())
    if isinstance(content, Elf):
        return entry._replace(mode=0o755, elf=content)
    if data.startswith(b"\x7fELF"):
        reader = ElfReader(len(data))
        reader.feed(data)
        return entry._replace(mode=0o755, elf=reader.finish())
    return entry._replace(record=zlib.compress(data, 1) if is_record(path, len(data)) else b"")
