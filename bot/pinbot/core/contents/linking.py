"""Loads each program on an image's PATH and each extension module of its Python environments, on the model."""

import posixpath
import re
from collections.abc import Iterator

from pinbot.core.contents.loader import Loader, Process
from pinbot.core.contents.table import PIP, Contents, FileTable, programs_on_path
from pinbot.core.oci.platforms import ALSO_RUNS
from pinbot.util.grouping import grouped

_MODULE = re.compile(r"(\w+\.(cpython|pypy|abi3)[^./]*|(?!lib)\w+)\.so")
_SITE = re.compile(r"(.*?)/(?:local/(?=lib/[^/]+/dist-))?lib(?:64)?/(python[^/]*)/(?:\w+-packages|lib-dynload)(?=/)")


def load_all(contents: Contents) -> dict[str, Process]:
    """Return what loading each program and extension module gives, by real path. One with `faults` does not load."""
    loader, files = Loader(contents), contents.files
    programs = programs_on_path(contents)
    paths = dict.fromkeys(files.resolve(path) or path for path in programs.values())
    loaded = {path: loader.load(path) for path in paths if _is_native(contents, path)}
    sites = grouped(_libraries_by_site(contents))
    pythons = {site: _python_of(files, site, programs.get("python3", "")) for site in sites}
    venvs = {site for site in sites if files.get(f"{_prefix(site)}/pyvenv.cfg")}
    for site, libraries in sites.items():
        host = loader.load(pythons[site]) if _is_native(contents, pythons[site]) else None
        modules = {path: loader.load(path, host) for path in libraries if _MODULE.fullmatch(posixpath.basename(path))}
        # Before it imports a module, a package may load any library that it sees, or import a module that does.
        seen = [other for other in sites if _prefix(other) == _prefix(site) or other not in venvs]
        shipped = [path for other in seen if pythons[other] == pythons[site] for path in sites[other]]
        known = [(name, path) for path in shipped for name in _names(files, path)]
        known += [(name, found.path) for module in modules.values() for name, found in module.loaded.items()]
        preloaded = grouped(dict.fromkeys(known))
        for path, module in modules.items():
            loaded[path] = loader.load(path, host, preloaded) if module.faults else module
    return loaded


def package_folder(path: str) -> str:
    """Return the folder of the Python package that a module is in, or else the path itself."""
    site = _SITE.match(path)
    return f"{site[0]}/{path[site.end() :].split('/')[1]}" if site else path


def _libraries_by_site(contents: Contents) -> Iterator[tuple[str, str]]:
    """Yield each module and library of a Python environment, after the folder that it is imported from."""
    of_wheels = {path: each.environment for each in contents.packages if each.source == PIP for path in each.files}
    for path, entry in contents.files.entries.items():
        if entry.elf and ".so" in path and _is_native(contents, path):
            site = _SITE.match(path)
            if site and not contents.files.get(f"{site[1]}/info/index.json"):  # which marks conda's cache
                yield site[0], path
            elif not site and path in of_wheels:
                yield of_wheels[path], path


def _python_of(files: FileTable, site: str, default: str) -> str:
    """Return the real path of the interpreter that imports from a folder."""
    match = _SITE.match(f"{site}/")
    own = [f"{_prefix(site)}/bin/{name}" for name in (match[2] if match else "python", "python3")]
    return next(filter(None, map(files.resolve, [*own, default])), "")


def _prefix(site: str) -> str:
    match = _SITE.match(f"{site}/")
    return match[1] if match else site


def _names(files: FileTable, path: str) -> set[str]:
    elf = files.entries[path].elf
    return {posixpath.basename(path), elf.soname if elf else ""}


def _is_native(contents: Contents, path: str) -> bool:
    """Return whether a path is an ELF file, and not one for another machine, as debuggers and cross compilers ship."""
    entry, own = contents.files.entries.get(path), contents.image.config.get("architecture")
    return bool(entry and entry.elf and (not own or entry.elf.architecture in ("", own, ALSO_RUNS.get(own))))
