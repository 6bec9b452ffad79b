"""Any bytes, as any package manager's record, give packages or a record that is called damaged."""

from pinbot.core.contents.requirements import unmet_requirements
from pinbot.core.contents.table import FileTable
from pinbot.core.validation.inventory import compare, inventory_of
from support import rpmdb, tables

_SITE = "/v/lib/python3.11/site-packages"
_RECORDS = (
    [f"/var/lib/dpkg/{name}" for name in ("status", "diversions", "info/a.md5sums")],
    [f"/var/lib/rpm/{name}" for name in rpmdb.FORMATS],
    [f"{_SITE}/a-1.dist-info/METADATA", f"{_SITE}/a-1.dist-info/RECORD", "/c/conda-meta/a-1-0.json"],
    ["/lib/apk/db/installed", f"{_SITE}/b.egg-info", "/var/lib/dpkg/status.d/b"],
)
_SOUND = {
    **tables.debs(("a", "1", {"/bin/a": "a"})),
    **tables.conda("a", "1", files={"bin/a": "a"}, prefix="/c"),
    **tables.wheel("a", "1", {"a.py": "a"}, requires=["a>=1; python_version > '3'"], site=_SITE),
}
_CONTENTS = tables.contents(_SOUND)
_INVENTORY = inventory_of(_CONTENTS, {})

SEEDS = [
    *(_SOUND[path].encode() for paths in _RECORDS for path in paths if path in _SOUND),
    *(make(("a", "1", "2", {"/bin/a": "a"})) for make in rpmdb.FORMATS.values()),
    b"P:a\nV:1\nF:bin\nR:a\nZ:Q1ab\n\n",
]
WORDS = [b"\n", b"\n\n", b"\0", b"\xff\xff\xff\xff", *b': , " = / .. [ ] { } null 1 ~= Version: "files":'.split()]


def run(data):
    for paths in zip(*_RECORDS, strict=True):  # one of each manager's at a time, as its first damage hides the rest
        contents = tables.contents(
            FileTable(_CONTENTS.files.entries | tables.table(dict.fromkeys(paths, data)).entries)
        )
        assert all(bool(package.version) != bool(package.damage) for package in contents.packages)
        unmet_requirements(contents, "amd64")
        compare(_INVENTORY, inventory_of(contents, {}))
