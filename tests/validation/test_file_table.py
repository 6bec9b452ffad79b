"""The file table is what the engine makes of the same layers, and a layer that cannot be read is never a pass."""

import gzip
import hashlib
import random
import tarfile
from collections import Counter
from unittest.mock import Mock

import zstandard
from validation.candidates import Case, Image, gates, prepare, take

from pinbot.core.contents.table import FILE
from pinbot.core.oci.reference import Reference
from pinbot.services.docker import local
from pinbot.services.registry.client import Registry
from pinbot.services.registry.images import read_image
from pinbot.store import file_tables
from support import images, oci
from support.faults import Cut, Reply, always, busy, once
from support.images.export import export
from support.images.layers import pack
from support.images.members import file, folder, hard_link, symlink, tar

NAMES = ["a", "b", "c", "caf\udce9", "n" * 120]
CAPABILITY = "SCHILY.xattr.security.capability"  # the one xattr that `docker export` gives
NET_RAW = "\1\0\0\2\0\x20" + "\0" * 14


def random_layer(rng, roots):
    """Members below each root, on so few names that they keep meeting those of other layers."""
    members = []

    def fill(above, depth):
        linkable = None
        for name in rng.sample(NAMES, rng.randint(1, 4)):
            path, owner = f"{above}/{name}", {"uid": rng.choice([0, 1000, 3_000_000]), "gid": rng.choice([0, 5])}
            kind = rng.choice(
                ["file", "hard link", "symlink", "whiteout", "special", "through"] + ["folder"] * depth * 3
            )
            if kind == "folder":
                members.append(folder(path, rng.choice([0o755, 0o1777, 0o700]), **owner))
                members.extend([file(f"{path}/.wh..wh..opq")] * (rng.random() < 0.3))
                fill(path, depth - 1)
            elif kind == "through":
                members.extend([folder(f"{path}-real"), symlink(path, f"{name}-real"), file(f"{path}/in", b"x")])
            elif kind == "whiteout":
                members.append(file(f"{above}/.wh.{name}"))
            elif kind == "symlink":
                members.append(symlink(path, rng.choice([*NAMES, "../a", "/nowhere"]), **owner))
            elif kind == "special":
                type = rng.choice([tarfile.FIFOTYPE, tarfile.CHRTYPE])
                members.append(file(path, type=type, devmajor=1, devminor=3, **owner))
            elif kind == "hard link" and linkable:
                members.append(hard_link(path, linkable[0], **linkable[1]))
            else:
                fields = owner | {"mode": rng.choice([0o644, 0o4755, 0o600]), "mtime": rng.randrange(2**31)}
                fields["pax_headers"] = rng.choice([{}, {CAPABILITY: NET_RAW}])
                members.append(file(path, rng.randbytes(rng.choice([0, 5, 512, 2000])), **fields))
                linkable = path, fields

    for root in roots:
        members.append(folder(root))
        fill(root, 2)
    return members


def exported(project, reference):
    found = {}
    with export(project, reference) as archive:
        for member in archive:
            real = archive.getmember(member.linkname) if member.islnk() else member
            kind = real.type.decode()
            content = real.linkname or "1:3" * real.ischr()
            if kind == FILE:
                content = hashlib.sha256(archive.extractfile(real).read()).hexdigest(), real.mtime
            found[f"/{member.name}"] = kind, real.mode, real.uid, real.gid, content, CAPABILITY in real.pax_headers
    return {path: each for path, each in found.items() if path.startswith("/stack")}


def described(table):
    return {
        path: (e.kind, e.mode, e.uid, e.gid, (e.hash, e.mtime) if e.kind == FILE else e.target, bool(e.xattrs))
        for path, e in table.entries.items()
        if path.startswith("/stack")
    }


def test_the_table_is_what_the_engine_exports(project, registry, monkeypatch, tmp_path):
    rng, roots = random.Random(1), [f"stack{number}" for number in range(40)]
    formats = [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT, tarfile.PAX_FORMAT, tarfile.PAX_FORMAT]
    tars = [tar(*random_layer(rng, roots), format=format) for format in formats]
    tars += [tar(folder("stack/usr"), symlink("stack/lib", "usr")), tar(file("stack/lib/implied/a"))]
    blobs = [gzip.compress(tars[0]), zstandard.compress(tars[1]), tars[2], *map(gzip.compress, tars[3:])]
    blobs += [gzip.compress(bytes(1024)), blobs[-1]]
    images.push_image(registry, f"{project.namespace}/stacks", "1", layers=blobs, oci=True)
    reference = Reference.parse(f"{project.registry}/stacks:1")
    client = Registry(lambda _: str(tmp_path))

    def read(image, cache, is_local):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / cache))
        return file_tables.FileTables(client).contents(reference, image.platforms["linux/amd64"], is_local).files

    table = read(read_image(client, reference), "first", False)
    expected = exported(project, str(reference))

    assert described(table) == expected
    assert min(Counter(kind for kind, *_ in expected.values()).values()) > 25
    assert read(local.find_image(reference), "second", True).entries == table.entries

    # Of a second image in the engine, only the new layer is read.
    images.push_image(registry, f"{project.namespace}/stacks", "1", layers=[*blobs, pack({"new": b""})], oci=True)
    project.docker("pull", str(reference))
    monkeypatch.setattr(file_tables, "read_layer", counted := Mock(wraps=file_tables.read_layer))
    assert read(local.find_image(reference), "second", True).entries.keys() == {*table.entries, "/new"}
    assert counted.call_count == 1


def test_a_shared_layer_is_read_once_and_a_dropped_download_again(project, proxy):
    shared = pack({"shared": project.namespace.encode() * 1000})
    prepare(
        project, {name: Case("", Image({"name": name}, layers=(shared,)), Image(layers=(shared,))) for name in "ab"}
    )
    cut = once("GET", oci.digest(shared), Cut())
    downloads = []

    def intercept(request):
        if request.method == "GET" and "pinbot" in request.headers.get("User-Agent", ""):
            downloads.append(request.path.rpartition("/")[2])
            return cut(request)
        return None

    proxy.intercept = intercept
    assert [found["result"] for found in gates(take(project, "validate")).values()] == ["passed"] * 2
    assert downloads.count(oci.digest(shared)) == 2


def test_a_pinned_image_that_is_damaged_is_replaced_and_a_candidate_that_is_does_not_pass(project, proxy):
    own = {name: pack({name: project.namespace.encode()}) for name in ("lost", "corrupt", "busy")}
    cases = {name: Case(pinned=Image(layers=(layer,))) for name, layer in own.items()}
    cases["cut"] = Case(pinned=Image(layers=(gzip.compress(tar(file("a", bytes(9000)))[:2000]),)))
    # An engine takes this one.
    cases["bad"] = Case(candidate=Image(layers=(gzip.compress(tar(file("a", pax_headers={"GNU.sparse.x": "1"}))),)))
    prepare(project, cases)
    images.delete_blob(project.host, f"{project.namespace}/lost", oci.digest(own["lost"]))
    corrupt = always("GET", oci.digest(own["corrupt"]), Reply(200, body=own["lost"]))
    outage = always("GET", oci.digest(own["busy"]), busy())
    proxy.intercept = lambda request: corrupt(request) or outage(request)

    replaced = gates(take(project, "validate", "lost", "corrupt", "cut"))
    unknown = take(project, "validate", "busy", code=3)
    refused = take(project, "validate", "bad", code=1)

    for name, why in {"lost": "has lost the blob", "corrupt": "does not match", "cut": "in the middle of a"}.items():
        (warning,) = (each for each in replaced[name]["warnings"] if "pinned image, which is damaged" in each)
        assert replaced[name]["result"] == "passed" and why in warning
    assert "503" in unknown.err
    assert "cannot be read: layer sha256:" in refused.err and "/a has the tar type 'S'" in refused.err
