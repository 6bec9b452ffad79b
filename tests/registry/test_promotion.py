"""Promotion copies every byte, whatever the registry lacks, and never moves a tag."""

import resource
import threading

import pytest

from support import images, logins, oci
from support.faults import Lose, Reply, always, once
from support.proxy import Proxy
from support.registry import Registry
from support.staged import TAG


@pytest.fixture
def elsewhere(tmp_path):
    """A second registry, behind a proxy."""
    with Registry(tmp_path) as second, Proxy(second.host) as between:
        between.direct = second.host
        yield between


def moved(proxy, digest):
    """The requests that carried a blob's bytes."""
    carriers = [each for each in proxy.requests if each.is_pinbots and each.method in ("GET", "PUT")]
    return [each.method for each in carriers if digest in (each.query.get("digest"), each.path.rpartition("/")[2])]


def validate(proxy, staged, layer):
    """The gates read a layer once. What moves after this is promotion's doing."""
    staged.run("validate")
    assert moved(proxy, layer["digest"]) == ["GET"]
    proxy.requests.clear()


def occupy(staged):
    return images.push_image(staged.host, staged.production_path, TAG, files={"other": b""})["digest"]


@pytest.mark.parametrize("shape", ["Docker manifest", "OCI manifest", "Docker list", "OCI index with attestations"])
def test_keeps_the_bytes_and_the_digest(project, staged, shape):
    is_oci = shape.startswith("OCI")
    top = staged.push(oci=is_oci)
    if "manifest" not in shape:
        children = [top, staged.push(None, oci=is_oci, platform="linux/arm64")]
        top = images.push_index(staged.host, staged.staging_path, TAG, children, attestations=is_oci)
    staged.configure()

    staged.run()

    assert project.proposed["ci_cpu"] == f"{staged.production}:{TAG}@{top['digest']}"
    assert staged.is_promoted()


def test_moves_no_layer_within_one_registry(project, proxy, staged):
    proxy.bearer = True
    logins.log_in(project, proxy)
    layer = staged.push_large()
    staged.configure()
    validate(proxy, staged, layer)

    staged.run()

    assert staged.is_promoted() and moved(proxy, layer["digest"]) == []


@pytest.mark.parametrize("refusal", ["ignore", "error", 403, 404])
def test_uploads_what_cannot_be_mounted_in_one_request(proxy, staged, refusal):
    proxy.no_chunks = True
    if isinstance(refusal, int):
        proxy.intercept = always("POST", "mount=", Reply(refusal))
    else:
        proxy.mounts = refusal
    layer = staged.push_large()
    staged.configure()
    validate(proxy, staged, layer)

    staged.run()

    assert staged.is_promoted() and sorted(moved(proxy, layer["digest"])) == ["GET", "PUT"]
    assert "PATCH" not in {request.method for request in proxy.writes}


def test_streams_between_two_registries_with_a_login_each(project, proxy, staged, elsewhere, tmp_path):
    proxy.bearer = proxy.redirect_blobs = elsewhere.bearer = elsewhere.no_chunks = True
    both = (logins.auths(each.host, each.username, each.password)["auths"] for each in (proxy, elsewhere))
    logins.use(project, {"auths": next(both) | next(both)})
    layer = staged.push_large()
    staged.configure(f"production: {elsewhere.host}/{staged.production_path}")
    validate(proxy, staged, layer)

    # No file of its may be as large as the layer.
    staged.run("promote", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000)))

    assert staged.is_promoted(host=elsewhere.direct) and staged.promoted == []
    assert (moved(proxy, layer["digest"]), moved(elsewhere, layer["digest"])) == (["GET"], ["PUT"])
    assert not any("mount" in request.query for request in elsewhere.requests)


def test_a_corrupt_layer_never_arrives_whole(proxy, staged, elsewhere):
    layer = staged.push_large()
    staged.configure(f"production: {elsewhere.host}/{staged.production_path}")
    staged.run("validate")
    proxy.corrupt.add(layer["digest"])

    result = staged.run("promote", code=3)

    assert f"sent content that does not match {layer['digest']}" in result.err
    assert all(request.request_bytes < layer["size"] for request in elsewhere.requests)
    assert not staged.is_promoted(host=elsewhere.direct)


def test_a_layer_that_staging_has_lost_stops_the_promotion(staged):
    layer = staged.push_large()
    staged.configure()
    staged.run("validate")
    images.delete_blob(staged.host, staged.staging_path, layer["digest"])

    assert f"has lost the blob {layer['digest']}" in staged.run("promote", code=1).err
    assert staged.promoted == []


def test_needs_no_digest_header(project, proxy, staged):
    digest = staged.push()["digest"]
    staged.configure()
    proxy.no_digest_header = True

    staged.run()

    assert project.proposed["ci_cpu"].endswith(digest) and staged.is_promoted()


@pytest.mark.parametrize("bearer", [True, False])
def test_the_first_push_works_where_a_missing_repository_is_denied(project, proxy, staged, bearer):
    proxy.missing_is_401, proxy.bearer = True, bearer
    logins.log_in(project, proxy)
    project.with_images("ci_cpu")

    project.pinbot("bump")

    (tag,) = staged.promoted
    assert staged.is_promoted(tag)
    assert any(request.status == 401 and "/manifests/" in request.path for request in proxy.requests)


def test_a_denial_is_not_a_missing_pin(project, proxy, staged):
    proxy.missing_is_401 = True
    staged.push()
    project.configure("", pins=f"ci_cpu: @REGISTRY@/ci-cpu:{TAG}")

    assert "401" in project.pinbot("resolve", "ci_cpu", code=3).err


def test_a_tag_that_cannot_be_read_is_not_written(proxy, staged):
    staged.push()
    staged.configure()
    other = occupy(staged)
    proxy.intercept = always("HEAD", f"/ci-cpu/manifests/{TAG}", Reply(403))

    staged.run(code=3)

    assert images.digest_of(f"{staged.production}:{TAG}") == other


def test_never_moves_a_production_tag(project, proxy, staged):
    staged.push()
    staged.configure()
    other = occupy(staged)

    result = staged.run(code=1)

    assert "a production tag is never moved" in result.err
    assert images.tags_of(staged.host, staged.production_path) == [TAG]
    assert images.digest_of(f"{staged.production}:{TAG}") == other and project.git("branch", "--list", "pinbot/*") == ""


@pytest.mark.parametrize("taken_before", ["mount=", f"/ci-cpu/manifests/{TAG}"], ids=["the copy", "an immutable tag"])
def test_leaves_a_tag_that_is_taken_during_the_promotion(proxy, staged, taken_before):
    proxy.immutable = None if taken_before == "mount=" else "/ci-cpu$"
    staged.push()
    staged.configure()
    others, one_at_a_time = [], threading.Lock()

    def take(request):
        with one_at_a_time:
            if proxy.is_write(request) and taken_before in request.target and not others:
                others.append(occupy(staged))

    proxy.intercept = take

    assert "a production tag is never moved" in staged.run(code=1).err
    assert images.digest_of(f"{staged.production}:{TAG}") == others[0]


def test_pins_nothing_that_reads_back_as_another_digest(project, proxy, staged):
    staged.push()
    staged.configure()
    proxy.rival = lambda request: request.method == "PUT" and request.path.endswith(TAG) and occupy(staged)

    assert "reads back as sha256:" in staged.run(code=3).err
    assert project.git("branch", "--list", "pinbot/*") == ""


def test_works_with_immutable_tags_in_production(project, proxy, staged):
    proxy.immutable = "/ci-cpu$"
    staged.configure()
    for tag in (TAG, "20260302-120000-0123abcde"):
        staged.push(tag, version=tag)
        staged.run(tag=tag)
        project.merge()
        assert staged.is_promoted(tag)

    assert 409 not in {request.status for request in proxy.writes}


def test_keeps_the_summary_of_a_run_that_was_quicker(project, proxy, staged):
    proxy.immutable = "/ci-cpu$"
    staged.push()
    staged.configure()
    staged.run("validate")

    def overtake(request):
        if request.method == "PUT" and "/manifests/summary-" in request.path:
            proxy.intercept = None
            project.commit()
            staged.run("promote")

    proxy.intercept = overtake
    staged.run("promote")

    assert staged.is_promoted() and [request.status for request in proxy.writes].count(409) == 1


def test_a_lost_reply_is_no_failure_where_a_tag_takes_one_write_only(proxy, staged):
    staged.push()
    staged.configure()
    refusal = oci.error(400, "TAG_INVALID", "the tag exists, and the repository is immutable")
    first = once("PUT", f"/manifests/{TAG}", Lose())
    again = always("PUT", f"/manifests/{TAG}", Reply(400, body=refusal.body))
    proxy.intercept = lambda request: first(request) or again(request)

    staged.run()

    assert staged.is_promoted() and proxy.writes[-1].status == 400


def test_says_that_staging_must_let_tags_move(project, proxy, staged):
    proxy.immutable = "/staging/"
    staged.push()
    staged.configure("checks: smoke\n[check smoke]\nrun: false")
    staged.run("validate", code=1)
    project.commit()  # the failure is tried again, and its evidence names another commit

    result = staged.run("validate", code=3)

    assert "TAG_IMMUTABLE" in result.err and "tags in staging must be free to move" in result.err
