"""No two packages of one environment install different files at one path.

pip and conda let the last one win, so which is broken depends on the order of installing.
"""

import hashlib
import itertools
import re

from pinbot.core.contents.table import PIP, Contents, FileTable, Package
from pinbot.core.validation.gates.gate import Facts, Findings, only_new
from pinbot.util.grouping import grouped
from pinbot.util.text import count

# What packages ship by accident or for people to read, and what is made from other files.
_HARMLESS = re.compile(
    r"""^/(lib[^/]*/[^/]+/(site|dist)-packages/)?(tests?|testing|docs?|examples?|benchmarks?|scripts)/
      | /share/(doc|man|info|licenses)/
      | /(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE|HISTORY|CONTRIBUTING|MANIFEST)[^/]*$
      | -packages/(setup\.py|conftest\.py|[^/]+\.(txt|toml|cfg))$
      | \.(pyc|md|rst)$
    """,
    re.VERBOSE,
)
_PROSE = re.compile(r"#[^\n]*|(\"{3}|'{3}).*?\1", re.DOTALL)
_SHARES_FOLDER = re.compile(r"\b(extend_path|declare_namespace)\(")
_STUB_LINE = re.compile(rf"|pass|try:|except.*:|(import|from) pkg(util|_resources).*|.*{_SHARES_FOLDER.pattern}.*")
_BLANK = {f"sha256:{hashlib.sha256(content).hexdigest()}" for content in (b"", b"\n", b"\r\n")}


def judge_overwrites(facts: Facts) -> Findings:
    """Fail if two packages newly record one path with different content."""
    contents, pinned = facts.contents, facts.pinned_contents
    known = _conflicts(pinned, contents) if pinned else None
    yield from only_new(facts, "packages overwrite each other", _conflicts(contents, pinned or contents), known)


def _conflicts(contents: Contents, compared: Contents) -> dict[tuple[str, ...], str]:
    """Return a text for each two packages in conflict, by their names, since paths change with releases.

    Their environment is in the key if the `compared` image has it too. Otherwise it may just have moved.
    """
    lasting = {package.environment for package in compared.packages}
    entries = contents.files.entries
    paths = grouped(
        (pair, path)
        for path, owners in contents.owners.items()
        for pair in itertools.combinations(sorted(owners, key=lambda owner: owner.key), 2)
        if _disagree(*pair, path) and not _is_harmless(pair, path, contents.files)
    )
    found: dict[tuple[str, ...], str] = {}
    for (one, other), shared in paths.items():
        largest = max(shared, key=lambda path: entries[path].size)
        more = f" and {count(len(shared) - 1, 'more file')}" if shared[1:] else ""
        environment = one.environment if one.environment in lasting else ""
        found[one.source, environment, one.name, other.name] = f"{one} and {other} both install {largest}{more}"
    return found


def _disagree(one: Package, other: Package, path: str) -> bool:
    """Return whether two packages expect different content. Two managers may both list what one has installed."""
    if one.source != other.source or one.name.partition(":")[0] == other.name.partition(":")[0]:
        return False
    ours, theirs = (package.files[path].partition(":") for package in (one, other))
    return ours[0] == theirs[0] and ours != theirs


def _is_harmless(pair: tuple[Package, Package], path: str, files: FileTable) -> bool:
    if files.entries[path].elf:
        return False
    inside = path.removeprefix(pair[0].environment.rstrip("/"))
    is_launcher = pair[0].source == PIP and inside.startswith("/bin/")  # as both fastapi and fastapi-cli have
    is_namespace = path.endswith("/__init__.py") and _is_stub(pair, path, files)
    return is_launcher or is_namespace or bool(_HARMLESS.search(inside))


def _is_stub(pair: tuple[Package, Package], path: str, files: FileTable) -> bool:
    """Return whether an __init__.py only declares a namespace, or has no code and took the place of a blank one."""
    entry, content = files.entries[path], files.read(path)
    code = _PROSE.sub("", content.decode("utf-8-sig", "replace"))
    if len(content) != entry.size or not all(_STUB_LINE.fullmatch(line.strip()) for line in code.splitlines()):
        return False
    lost = {package.files[path] for package in pair} - {f"sha256:{entry.hash}"}  # only its hash is left
    return bool(_SHARES_FOLDER.search(code)) or lost <= _BLANK
