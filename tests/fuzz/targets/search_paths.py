"""Any ld.so.cache, ld.so.conf or musl path file gives a list of places."""

import struct
import zlib

from pinbot.core.contents import loader
from pinbot.core.contents.table import FILE, FOLDER, Entry, FileTable

CACHE = struct.pack("<20sI24x4xII4xQ", b"glibc-ld.so.cache1.1", 1, 77, 72, 0) + b"/opt/libx.so\0"
CONF = b"/opt # a comment\ninclude ld.so.conf.d/*.conf /etc/ld.so.conf\n"
SEEDS = [CACHE, CONF]
WORDS = [b"include ", b"*", b"[", b"]", b"/", b"..", b":", b"\n", b"\0", b"\3", b"\xff" * 4]
NAMES = "ld.so.cache", "ld.so.conf", "ld.so.conf.d/x.conf", "ld-musl-x86_64.path"


def run(data):
    entries = {f"/etc/{name}": Entry(FILE, record=zlib.compress(data, 1)) for name in NAMES}
    files = FileTable(entries | dict.fromkeys(["/etc", "/etc/ld.so.conf.d"], Entry(FOLDER)))
    cached, folders = loader.cached_libraries(files), loader.configured_folders(files)
    assert all(folder.startswith("/") for folder in folders) and all(loader.musl_folders(files))
    assert data != CACHE or cached == {"libx.so": ["/opt/libx.so"]}
    assert data != CONF or folders == ["/opt", "/opt"]
