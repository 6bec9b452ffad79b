"""Debian's packages: those of dpkg's database, and those of a distroless image, which has a file for each."""

from collections.abc import Iterator

from pinbot.core.contents.managers.reading import fields_of, installed, paragraphs, text_of
from pinbot.core.contents.table import DPKG, FileTable, Package
from pinbot.util.grouping import grouped

_HOME = "/var/lib/dpkg"
_ABSENT = "not-installed", "config-files"


def find(table: FileTable) -> list[str]:
    paths = [f"{_HOME}/status", *table.children(f"{_HOME}/status.d")]
    return [path for path in paths if table.get(path) and not path.endswith(".md5sums")]


def read(table: FileTable, path: str) -> Iterator[Package]:
    stanzas = [fields_of(paragraph) for paragraph in paragraphs(text_of(table, path))]
    native = next((fields.get("Architecture") for fields in stanzas if fields.get("Package") == "dpkg"), None)
    lines = text_of(table, f"{_HOME}/diversions").splitlines()
    diversions = {old: (new, by) for old, new, by in zip(lines[::3], lines[1::3], lines[2::3], strict=True)}
    info = grouped((record.rpartition(".")[0], record) for record in table.children(f"{_HOME}/info"))
    for fields in stanzas:
        if fields.get("Status", "").endswith(_ABSENT):
            continue
        name, architecture = fields["Package"], fields.get("Architecture", "all")
        if "/status.d/" in path:
            stem, records = path, [path, f"{path}.md5sums"]
        else:
            stem = f"{table.resolve(_HOME + '/info')}/{name}"
            stem += f":{architecture}" if f"{stem}:{architecture}" in info else ""
            records = info.get(stem, [])
        hashes = ((_diverted(file, name, diversions), md5) for file, md5 in _files(table, stem))
        is_foreign = native and architecture not in (native, "all")
        full_name = f"{name}:{architecture}" if is_foreign else name
        requires = ",".join(fields.get(kind, "") for kind in ("Pre-Depends", "Depends")).split(",")
        yield Package(
            DPKG,
            full_name,
            fields["Version"],
            files=installed(table, hashes, records),
            requires=tuple(filter(None, map(str.strip, requires))),
        )


def _files(table: FileTable, stem: str) -> Iterator[tuple[str, str]]:
    """Yield a package's paths and hashes. The list decides, as the sums keep what another package has replaced."""
    lines = (line.partition("  ") for line in text_of(table, f"{stem}.md5sums").splitlines())
    sums = {f"/{path.removeprefix('./')}": f"md5:{md5}" for md5, _, path in lines}
    listed = text_of(table, f"{stem}.list").splitlines() if table.get(f"{stem}.list") else sums
    folders = {path.rpartition("/")[0] for path in listed}  # with a merged /usr, /bin is a symlink of another's
    return ((path, sums.get(path, "")) for path in listed if path not in folders)


def _diverted(path: str, package: str, diversions: dict[str, tuple[str, str]]) -> str:
    """Return where dpkg has put a package's file. A diversion holds for all but the package that made it."""
    elsewhere, by = diversions.get(path, (path, package))
    return path if by == package else elsewhere
