"""Tag lists, redirects and digests: what pinbot believes of what it is sent."""

import json

import pytest

from support import images, logins, oci
from support.faults import Reply, always, busy, once
from support.staged import TAG

NEWEST = "20260402-000000-0123abcde"


def newer_tag(project, code=0):
    return project.pinbot("status", "--json", code=code).json[0]["newer_tag"]


@pytest.fixture
def many_tags(project, proxy, staged):
    """The newest is on page 25."""
    staged.pin()
    staged.push(NEWEST)
    for minute in range(48):
        images.retag(f"{staged.staging}:{NEWEST}", f"20260401-00{minute:02}00-0123abcde")
    proxy.page_size = 2


def test_finds_the_newest_tag_behind_relative_links(project, proxy, many_tags):
    assert newer_tag(project) == NEWEST
    assert sum(request.path.endswith("/tags/list") for request in proxy.requests) == 25


@pytest.mark.parametrize(
    "fault",
    [busy(), Reply(404), Reply(403), Reply(200, body=b"<html>"), Reply(200, body=b'{"errors": []}')],
    ids=["outage", "404", "403", "web page", "error with 200"],
)
def test_never_uses_a_partial_list(project, proxy, staged, many_tags, fault):
    proxy.intercept = always("GET", "last=20260401-0021", fault)

    assert newer_tag(project, code=3) is None
    assert "tags/list" in staged.run("plan", "newest", code=3).err


def test_asks_for_more_after_a_full_page_with_no_link(project, proxy, staged):
    staged.pin()
    staged.push(NEWEST)
    full = [f"0.{number:04}" for number in range(1000)]

    def pages(request):
        if request.path.endswith("/tags/list"):
            assert int(request.query["n"]) <= 1000
            return Reply(200, body=json.dumps({"tags": [NEWEST] if "last" in request.query else full}).encode())
        return None

    proxy.intercept = pages

    assert newer_tag(project) == NEWEST


def test_sends_no_authorization_after_a_redirect_to_storage(project, proxy, staged, tmp_path):
    proxy.bearer, proxy.redirect_blobs, proxy.mounts = True, True, "ignore"
    logins.log_in(project, proxy)
    (tmp_path / ".netrc").write_text("default login someone password from-netrc\n")
    layer = staged.push_large()
    staged.configure()

    staged.run()

    ours = [request for request in proxy.storage_requests if request.is_pinbots]
    assert any(layer["digest"] in request.path for request in ours)
    assert not any(request.authorized for request in ours) and staged.is_promoted()


def test_asks_for_a_new_link_when_storage_refuses_the_old(project, proxy, staged):
    proxy.redirect_blobs = True
    staged.pin()

    proxy.storage.intercept = once("GET", "", Reply(403))
    assert project.pinbot("status", "--json").json[0]["state"] == "ok"

    proxy.storage.intercept = always("GET", "", Reply(400))
    failed = project.pinbot("check", code=3)
    assert "answered 400" in failed.out + failed.err and "presigned" not in failed.out + failed.err


def test_gives_up_on_redirects_without_end(project, proxy, staged):
    staged.pin()
    proxy.intercept = always("HEAD", "/manifests/", Reply(307, {"Location": TAG}))

    assert "redirects without end" in project.pinbot("resolve", "ci_cpu", code=3).err


@pytest.mark.parametrize("part", ["index", "manifest", "config"])
def test_content_must_match_its_digest(project, proxy, staged, part):
    child = staged.pin()
    index = images.push_index(staged.host, staged.production_path, TAG, [child])
    config = images.manifest_of(f"{staged.production}@{child['digest']}")["config"]
    digest = {"index": index, "manifest": child, "config": config}[part]["digest"]
    proxy.corrupt.add(digest)

    (status,) = project.pinbot("status", "--json", code=3).json

    assert status["state"] == "unknown" and f"does not match {digest}" in status["errors"][0]


def test_a_pins_digest_is_checked_where_the_registry_claims_none(project, proxy, staged):
    digest = staged.pin()["digest"]
    project.configure("", pins=f"ci_cpu: @REGISTRY@/ci-cpu:{TAG}@{digest}")
    proxy.no_digest_header, proxy.corrupt = True, {digest}

    assert f"does not match {digest}" in project.pinbot("status", "--json", code=3).json[0]["errors"][0]


@pytest.mark.parametrize(
    "body",
    [
        b"<html>Sign in</html>",
        b'{"schemaVersion": 1, "fsLayers": []}',
        b'{"manifests": [{"digest": "../../other", "size": 1}]}',
        b'{"manifests": 7}',
        b"[" * 100_000,
    ],
    ids=["web page", "schema 1", "path for a digest", "wrong type", "deep JSON"],
)
def test_what_is_no_manifest_is_an_error(project, proxy, staged, body):
    staged.pin()
    proxy.intercept = always("GET", "/manifests/", Reply(200, {"Content-Type": oci.OCI_INDEX}, body))

    (status,) = project.pinbot("status", "--json", code=3).json

    assert "did not give an OCI or Docker version 2 manifest" in status["errors"][0]


def manifest_gets(proxy, repository):
    return [each for each in proxy.requests if each.method == "GET" and f"{repository}/manifests/" in each.path]


def test_resolving_a_pin_costs_no_pull(project, proxy, staged):
    staged.pin()

    project.pinbot("resolve", "ci_cpu")

    assert [request.method for request in proxy.requests if "/manifests/" in request.path] == ["HEAD"]


def test_a_night_with_nothing_to_do_pulls_neither_base_nor_staging(project, proxy, staged):
    images.push_image(staged.host, f"{project.namespace}/base", "1", busybox=True)
    project.with_images("ci_cpu", files={"images/ci_cpu/Dockerfile": "FROM @REGISTRY@/base:1\nCOPY version /\n"})
    project.pinbot("bump")
    proxy.requests.clear()

    project.pinbot("bump")
    summaries = f"{staged.production_path}/manifests/summary-"  # which say that the waiting image has passed
    assert [request for request in manifest_gets(proxy, "") if summaries not in request.path] == []

    project.merge()
    proxy.requests.clear()
    project.pinbot("bump")
    read = [request.path for request in manifest_gets(proxy, "")]
    assert read == [request.path for request in manifest_gets(proxy, staged.production_path)]
    assert len(read) == len(set(read)) == 2  # the pin's index, and its platform's manifest for the stored inputs
