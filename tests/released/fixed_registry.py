"""A registry at the one address that the recordings name, and its content as a recording.

Fingerprints, commits and markers are hashes over references, so another port would change them all.
"""

import errno
import json
import select
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress

from support import oci
from support.images.client import Repository
from support.registry import Registry

ADDRESS = "127.0.0.1", 29011  # below the ports that the kernel hands out
HOST = "127.0.0.1:29011"
NAMESPACE = "acme"
_LARGEST_BLOB = 20_000  # only busybox is larger


@contextmanager
def serving(folder):
    """An empty registry. Tests that run side by side take turns at the address."""
    with Registry(folder) as registry, _listen() as relay:
        relay.upstream = "127.0.0.1", int(registry.host.rpartition(":")[2])
        threading.Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield registry
        finally:
            relay.shutdown()


def dump(paths):
    """Each repository's tags, and all that they lead to. Of a large layer only the size is kept."""
    tags, content = {}, {}

    def keep(data):
        digest = oci.digest(data)
        content[digest] = data if len(data) <= _LARGEST_BLOB else len(data)
        with suppress(UnicodeDecodeError):
            content[digest] = data.decode()
        return digest

    def walk(repository, name):
        response = repository.get_manifest(name)
        for child in response.json().get("manifests", []):
            walk(repository, child["digest"])
        for blob in _blobs(response.json()):
            keep(repository.get_blob(blob))
        return keep(response.content)

    for path in paths:
        repository = Repository(HOST, path)
        tags[path] = {tag: walk(repository, tag) for tag in repository.tags()}
    return {"tags": {path: found for path, found in tags.items() if found}, "content": content}


def restore(registry, recording):
    """Writes the registry's own files, since its API would take no stand-in for a large layer.

    Zeros stand in for one, so an image that has it can be read and promoted, but not run.
    """
    root, content = registry.storage / "docker/registry/v2", recording["content"]

    def link(path, digest):
        _write(root / "repositories" / path / "link", digest.encode())

    def walk(path, digest):
        link(f"{path}/_manifests/revisions/{digest.replace(':', '/')}", digest)
        manifest = json.loads(content[digest])
        for child in manifest.get("manifests", []):
            walk(path, child["digest"])
        for blob in _blobs(manifest):
            link(f"{path}/_layers/{blob.replace(':', '/')}", blob)

    for digest, data in content.items():
        name = digest.removeprefix("sha256:")
        _write(
            root / "blobs/sha256" / name[:2] / name / "data", data.encode() if isinstance(data, str) else bytes(data)
        )
    for path, tags in recording["tags"].items():
        for tag, digest in tags.items():
            link(f"{path}/_manifests/tags/{tag}/current", digest)
            walk(path, digest)


def _blobs(manifest):
    return [blob["digest"] for blob in (manifest["config"], *manifest["layers"])] if "config" in manifest else []


def _write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


class _Relay(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def finish_request(self, client, _):
        with suppress(ConnectionError), socket.create_connection(self.upstream) as upstream:
            other = {client: upstream, upstream: client}
            for end in other:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                for end in select.select(list(other), [], [])[0]:
                    data = end.recv(65536)
                    if not data:
                        return
                    other[end].sendall(data)


def _listen():
    deadline = time.monotonic() + 600
    while True:
        try:
            return _Relay(ADDRESS, None)
        except OSError as error:
            if error.errno != errno.EADDRINUSE or time.monotonic() > deadline:
                raise RuntimeError(f"cannot listen on {HOST}, which the recordings name") from error
            time.sleep(0.1)
