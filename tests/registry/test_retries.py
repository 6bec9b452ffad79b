"""Time-outs, throttling, server errors and dropped connections."""

import email.utils
import math
import time

import pytest

from support import images, logins
from support.faults import Cut, Drop, Lose, Reply, Stall, always, busy, once
from support.staged import TAG


def name_of(value):
    return str(getattr(value, "status", value))


def look_ups(proxy):
    return [request for request in proxy.requests if "/manifests/" in request.path]


@pytest.mark.parametrize("fault", [*map(Reply, (408, 429, 500, 502, 503, 504)), Drop(), Cut()], ids=name_of)
def test_a_passing_fault_is_tried_again(project, proxy, staged, fault):
    digest = staged.pin()["digest"]
    proxy.intercept = once("GET", "/manifests/", fault)

    assert project.pinbot("status", "--json").json[0]["digest"] == digest
    assert len(look_ups(proxy)) == 2


@pytest.mark.parametrize(("status", "tries"), [(429, 5), (503, 5), (400, 1), (501, 1)])
def test_tries_are_bounded(project, proxy, staged, status, tries):
    staged.pin()
    proxy.intercept = always("HEAD", "/manifests/", busy(status))

    result = project.pinbot("resolve", "ci_cpu", code=3)

    assert f"HEAD {proxy.url}/v2/{staged.production_path}/manifests/{TAG} answered {status}" in result.err
    assert len(look_ups(proxy)) == tries


@pytest.mark.parametrize("path", ["/v2/", "/token"])
def test_tries_do_not_multiply(project, proxy, staged, path):
    staged.pin()
    proxy.bearer, proxy.intercept = True, always("GET", f"^{path}$", busy())

    project.pinbot("resolve", "ci_cpu", code=3)

    assert sum(request.path == path for request in proxy.requests) == 5


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_waits_as_long_as_it_is_asked_to(project, proxy, staged, form):
    staged.pin()
    reopens = []

    def throttle(request):
        if "/manifests/" not in request.path:
            return None
        if not reopens:
            reopens.append(time.time() + 2 if form == "seconds" else int(time.time()) + 3)
        pause = 2 if form == "seconds" else email.utils.formatdate(reopens[0], usegmt=True)
        return busy(429, pause) if time.time() < reopens[0] else None

    proxy.intercept = throttle
    project.pinbot("resolve", "ci_cpu")

    assert [request.status for request in look_ups(proxy)] == [429, 200]


def test_does_not_wait_for_hours(project, proxy, staged):
    staged.pin()
    proxy.intercept = always("HEAD", "/manifests/", busy(429, 21600))

    result = project.pinbot("resolve", "ci_cpu", code=3)

    assert "asks for a pause of 21600s" in result.err and "log in, or wait" in result.err
    assert len(look_ups(proxy)) == 1


@pytest.mark.long
def test_a_silent_registry_is_hung_up_on(project, proxy, registry):
    """One run for both silences, since each lasts a minute."""
    for name in ("head", "body"):
        images.push_image(registry, f"{project.namespace}/{name}", TAG)
    project.configure("", pins=f"head: @REGISTRY@/head:{TAG}\nbody: @REGISTRY@/body:{TAG}")
    in_head, in_body = once("HEAD", "/head/manifests/summary", Stall()), once("GET", "/body/blobs/", Stall())
    proxy.intercept = lambda request: in_head(request) or in_body(request)

    project.pinbot("check")

    assert sum("/head/manifests/summary" in request.path for request in proxy.requests) == 2
    assert sum(request.method == "GET" and "/body/blobs/" in request.path for request in proxy.requests) == 2


@pytest.mark.parametrize(
    ("method", "fault"),
    [("GET", Cut()), ("GET", Reply(502)), ("PUT", Drop()), ("PUT", Lose()), ("PUT", Reply(404)), ("PUT", busy(429))],
    ids=name_of,
)
def test_a_layer_that_breaks_off_is_copied_anew(proxy, staged, method, fault):
    proxy.mounts = "ignore"
    digest = staged.push_large()["digest"].removeprefix("sha256:")
    staged.configure()
    staged.run("validate")
    proxy.requests.clear()
    proxy.intercept = once(method, digest, fault)

    staged.run("promote")

    assert sum(request.method == method and digest in request.target for request in proxy.requests) == 2
    assert staged.is_promoted()


def test_throttled_halfway_it_finishes_and_a_rerun_repeats_nothing(proxy, staged):
    child = staged.push(None)
    images.push_index(staged.host, staged.staging_path, TAG, [child])
    staged.configure()
    staged.run("validate")
    proxy.intercept = once("PUT", f"/manifests/{child['digest']}", busy(429, 1), times=2)

    staged.run("promote")
    assert staged.is_promoted() and sum(request.status == 429 for request in proxy.writes) == 2

    proxy.requests.clear()
    assert "earlier" in staged.run("promote").err and proxy.writes == []


def test_a_rerun_uploads_only_what_an_outage_left_out(proxy, staged):
    proxy.mounts = "ignore"
    digest = staged.push_large()["digest"]
    staged.configure()
    staged.run("validate")
    proxy.intercept = always("PUT", digest.removeprefix("sha256:"), busy())
    staged.run("promote", code=3)
    assert staged.promoted == []
    proxy.intercept = None
    proxy.requests.clear()

    staged.run("promote")

    assert [request.query["digest"] for request in proxy.writes if "digest" in request.query] == [digest]
    assert staged.is_promoted()


def test_an_outage_of_the_token_server_does_not_fail_what_comes_after_it(project, proxy, staged):
    proxy.bearer = True
    logins.log_in(project, proxy)
    staged.push()
    shared = "staging: @REGISTRY@/staging/ci_cpu"
    project.configure(f"[image first]\n{shared}\n[image second]\n{shared}", pins="first:\nsecond:")
    outage = once("GET", "^/token", busy(), times=5)

    def begin(request):
        if "/manifests/evidence-" in request.path:
            proxy.intercept = outage
            proxy.expire_tokens()

    proxy.intercept = begin
    result = project.pinbot("validate", "--tag", TAG, "--jobs", 1, "--json", code=3)

    assert "/token answered 503" in result.images["first"]["error"]["message"]
    assert result.images["second"]["error"] is None


@pytest.mark.parametrize(("times", "code"), [(1, 0), (math.inf, 3)], ids=["passing", "lasting"])
def test_a_pull_that_fails_is_tried_again_and_is_no_verdict(proxy, staged, times, code):
    staged.push()
    staged.configure()
    outage = once("GET", "/manifests/", Reply(503), times)
    proxy.intercept = lambda request: None if request.is_pinbots else outage(request)

    result = staged.run("validate", code=code)

    assert ("could not pull" in result.err) == bool(code)
    assert any(tag.startswith("evidence-") for tag in images.tags_of(staged.host, staged.staging_path)) != bool(code)


def test_a_push_that_meets_an_outage_is_no_failed_build(project, proxy):
    project.with_images("ci_cpu")
    outage = always("PUT", "/manifests/", Reply(503))
    proxy.intercept = lambda request: None if request.is_pinbots else outage(request)

    assert "the build for linux/amd64 could not finish" in project.pinbot("build", code=3).err
