"""What is within a limit is read, and what is past it is refused by name."""

import json

import pytest

from pinbot.util import limits
from support import images, oci
from support.faults import Reply, always
from support.staged import TAG


def status(project, code):
    (only,) = project.pinbot("status", "--json", code=code).json
    return only


def serve_as_pin(proxy, body):
    proxy.intercept = always("GET", f"/manifests/{TAG}", Reply(200, body=body))


def test_manifest_size(project, proxy, staged):
    index = json.dumps(oci.index([staged.pin()])).encode()

    serve_as_pin(proxy, index.ljust(limits.MANIFEST_BYTES))
    assert status(project, 0)["state"] == "ok"

    serve_as_pin(proxy, index.ljust(limits.MANIFEST_BYTES + 1))
    assert "more than 4 MB, which is pinbot's limit" in status(project, 3)["errors"][0]


def test_stops_reading_a_manifest_at_the_limit(project, proxy, staged):
    staged.pin()
    claim = {"Content-Length": 10**12}  # to read on is to wait for bytes that never come
    proxy.intercept = always("GET", "/manifests/", Reply(200, claim, b" " * 2 * limits.MANIFEST_BYTES))

    assert "which is pinbot's limit" in status(project, 3)["errors"][0]
    assert sum("/manifests/" in request.path for request in proxy.requests) == 1


def test_config_size(project, proxy, staged):
    staged.pin()
    proxy.intercept = always("GET", "/blobs/", Reply(200, body=b" " * (limits.DOCUMENT_BYTES + 1)))

    assert "more than 32 MB, which is pinbot's limit" in status(project, 3)["errors"][0]


def test_index_entries(project, proxy, staged):
    image = staged.pin()

    serve_as_pin(proxy, json.dumps(oci.index([image] * limits.INDEX_ENTRIES)).encode())
    assert status(project, 0)["platforms"] == ["linux/amd64"]

    serve_as_pin(proxy, json.dumps(oci.index([image] * (limits.INDEX_ENTRIES + 1))).encode())
    assert "more than 1,000 entries, which is pinbot's limit" in status(project, 3)["errors"][0]


def test_index_depth(project, staged):
    top = image = staged.push(None)
    signature = images.push_referrer(staged.host, staged.staging_path, image, "application/example.signature")
    for _ in range(limits.INDEX_DEPTH):
        top = images.push_index(staged.host, staged.staging_path, TAG, [top])
    images.push_index(staged.host, staged.staging_path, "deeper", [top])
    staged.configure()

    assert "nests manifests more than 4 deep, which is pinbot's limit" in staged.run(tag="deeper", code=3).err
    staged.run()

    assert staged.promoted == [TAG] and staged.is_promoted()
    assert images.digest_of(f"{staged.production}@{signature['digest']}")


@pytest.mark.parametrize(("pages", "code"), [(limits.TAG_PAGES, 0), (limits.TAG_PAGES + 1, 3)])
def test_tag_pages(project, proxy, staged, pages, code):
    staged.pin()
    newest = "20260402-000000-0123abcde"
    staged.push(newest)

    def listing(request):
        if not request.path.endswith("/tags/list"):
            return None
        if (page := int(request.query.get("page", 1))) == pages:
            return Reply(200, body=json.dumps({"tags": [newest]}).encode())
        return Reply(200, {"Link": f'<?page={page + 1}>; rel="next"'}, b'{"tags": ["20260401-000000-0123abcde"]}')

    proxy.intercept = listing
    found = status(project, code)

    assert found["newer_tag"] == (None if code else newest)
    assert ("more than 1,000 pages, which is pinbot's limit" in "".join(found["errors"])) == bool(code)
