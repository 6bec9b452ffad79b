"""Which differences between two file tables count."""

import pytest

from pinbot.core.contents.differences import changed_paths, changes_that_matter
from pinbot.core.contents.table import FILE, FOLDER, SYMLINK, Entry, FileTable

PLAIN = Entry(FILE, size=1, hash="a")
REWRITTEN = Entry(FILE, size=2, hash="b")


def tables(path, old, new):
    return [FileTable({"/kept": PLAIN} | ({path: entry} if entry else {})) for entry in (old, new)]


@pytest.mark.parametrize(
    "new",
    [
        None,
        PLAIN._replace(hash="b"),
        PLAIN._replace(mode=0o755),
        PLAIN._replace(uid=1),
        PLAIN._replace(gid=1),
        PLAIN._replace(xattrs=(("security.capability", "x"),)),
        Entry(SYMLINK, target="/kept"),
    ],
)
def test_all_but_a_time_is_a_change(new):
    assert changed_paths(*tables("/file", PLAIN, new)) == changed_paths(*tables("/file", new, PLAIN)) == ["/file"]
    assert changed_paths(*tables("/file", new, new and new._replace(mtime=5))) == []


@pytest.mark.parametrize(
    ("path", "old", "new", "volatile", "matters"),
    [
        ("/var/log/dpkg.log", PLAIN, REWRITTEN, [], False),
        ("/var/log/apt/term.log", None, PLAIN, [], False),
        ("/var/cache/apt/pkgcache.bin", PLAIN, None, [], False),
        ("/var/cache/ldconfig/aux-cache", PLAIN, REWRITTEN, [], False),
        ("/opt/conda/conda-meta/history", PLAIN, REWRITTEN, [], False),
        ("/var/log/nginx", Entry(FOLDER), None, [], True),
        ("/var/log/access.log", PLAIN, Entry(SYMLINK, target="/dev/stdout"), [], True),
        ("/var/log/app.log", PLAIN, REWRITTEN._replace(uid=1000), [], True),
        ("/var/logs/data", PLAIN, REWRITTEN, [], True),
        ("/etc/ld.so.cache", PLAIN, REWRITTEN, [], True),
        ("/var/lib/apt/lists/main_Packages", PLAIN, REWRITTEN, [], True),
        ("/root/.cache/torch/model.pt", PLAIN, REWRITTEN, [], True),
        ("/opt/built-at", PLAIN, REWRITTEN, ["/opt/built-*"], False),
        ("/tmp/x1/y", None, Entry(FOLDER), ["/tmp"], False),
        ("/tmpfiles", PLAIN, REWRITTEN, ["/tmp"], True),
        ("/opt/a/b.stamp", PLAIN, REWRITTEN, ["/opt/*.stamp"], True),
        ("/opt/a/b.stamp", PLAIN, REWRITTEN, ["**/*.stamp"], False),
    ],
)
def test_logs_caches_and_volatile_paths_do_not_matter(path, old, new, volatile, matters):
    assert changes_that_matter(*tables(path, old, new), volatile) == ([path] if matters else [])
