import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from support import images, oci
from support.faults import Cut, Drop, Reply, once
from support.proxy import Proxy
from support.registry import Registry


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    with Registry(tmp_path_factory.mktemp("rig")) as real:
        images.push_image(real.host, "seed", "v1", layers=[b"layer"])
        yield real


@pytest.fixture
def proxy(real):
    with Proxy(real.host) as proxy:
        yield proxy


@pytest.fixture
def http():
    with requests.Session() as session:
        session.trust_env = False
        session.headers.update(oci.ACCEPT)
        yield session


LAYER = oci.digest(b"layer")


def bearer(answer):
    token = answer.json().get("token") or answer.json()["access_token"]
    return {"Authorization": f"Bearer {token}"}


def test_basic_authentication_and_a_restart(real, http, tmp_path):
    with Registry(tmp_path, auth="basic", storage=real.storage) as registry:
        url, account = f"{registry.url}/v2/seed/manifests/v1", (registry.username, registry.password)
        assert http.head(url).status_code == 401
        registry.stop()
        with pytest.raises(requests.ConnectionError):
            http.head(url)
        registry.start()
        assert http.head(url, auth=account).status_code == 200


def test_the_registry_verifies_tokens_over_tls(http, tmp_path):
    with Registry(tmp_path, auth="token", tls=True) as registry:
        http.verify = str(registry.ca)
        _, realm, _, service, *_ = http.get(f"{registry.url}/v2/").headers["WWW-Authenticate"].split('"')
        asked = {"service": service, "scope": "repository:app:pull,push"}

        def pull_and_push(answer):
            pull = http.get(f"{registry.url}/v2/app/tags/list", headers=bearer(answer))
            push = http.post(f"{registry.url}/v2/app/blobs/uploads/", headers=bearer(answer))
            return pull.status_code, push.status_code

        writer = registry.username, registry.password
        refresh = {
            "grant_type": "refresh_token",
            "refresh_token": registry.identity_token,
            "client_id": "test",
        }
        assert pull_and_push(http.get(realm, params=asked)) == (401, 401)
        assert pull_and_push(http.get(realm, params=asked, auth=registry.reader)) == (404, 401)
        assert pull_and_push(http.get(realm, params=asked, auth=writer)) == (404, 202)
        assert pull_and_push(http.post(realm, data=asked | refresh)) == (404, 202)
        assert http.get(realm, params=asked, auth=("writer", "wrong")).status_code == 401


def test_images_can_be_made_read_and_broken(real):
    amd = images.push_image(real.host, "made", files={"/etc/a": b"a"}, env={"A": "1"})
    arm = images.push_image(real.host, "made", platform="linux/arm64/v8", labels={"b": "2"}, oci=True)
    index = images.push_index(real.host, "made", "v1", [amd, arm], attestations=True)
    reference = f"{real.host}/made:v1"
    assert images.digest_of(reference) == index["digest"]
    assert len(images.manifest_of(reference)["manifests"]) == 4
    assert "A=1" in images.config_of(reference)["config"]["Env"]
    assert images.config_of(reference, "linux/arm64")["config"]["Labels"] == {"b": "2"}
    images.retag(reference, "v2")
    assert images.tags_of(real.host, "made") == ["v1", "v2"]
    images.delete(reference)
    assert images.digest_of(f"{real.host}/made:v2") is None
    images.delete_blob(real.host, "made", images.manifest_of(f"{real.host}/made@{amd['digest']}")["config"]["digest"])
    with pytest.raises(RuntimeError, match="404"):
        images.config_of(f"{real.host}/made@{amd['digest']}")


def test_blobs_stream_both_ways_and_are_counted(proxy, http):
    blob = os.urandom(3_000_000)
    upload = http.post(f"{proxy.url}/v2/large/blobs/uploads/").headers["Location"]
    assert upload.startswith(proxy.url)
    upload = http.patch(upload, data=iter([blob[:10], blob[10:]])).headers["Location"]
    url = http.put(upload, params={"digest": oci.digest(blob)}).headers["Location"]
    assert http.get(url).content == blob
    assert [request.request_bytes for request in proxy.writes] == [0, len(blob), 0]
    assert proxy.requests[-1].response_bytes == len(blob)
    proxy.corrupt.add(oci.digest(blob))
    altered = http.get(url).content
    assert len(altered) == len(blob)
    assert altered != blob
    proxy.intercept = once("GET", "/blobs/", Cut())
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        http.get(url)
    assert proxy.requests[-1].response_bytes == len(blob) // 2
    assert len(http.get(url).content) == len(blob)


def test_faults_and_delay(proxy, http):
    url = f"{proxy.url}/v2/seed/manifests/v1"
    proxy.intercept = once("HEAD", "/manifests/", Reply(429, {"Retry-After": "1"}), times=2)
    assert [http.head(url).status_code for _ in range(3)] == [429, 429, 200]
    for fault in Drop(), Cut():
        proxy.intercept = once("HEAD", "/manifests/", fault)
        with pytest.raises(requests.ConnectionError):
            http.head(url)
    seen = []
    proxy.delay, proxy.after = 0.05, lambda request: seen.append(request.status)
    http.head(url)
    assert seen == [200]
    assert proxy.requests[-1].start + 0.05 <= proxy.requests[-1].end <= time.monotonic()


def test_a_crash_in_a_hook_is_raised_on_exit(real, http):
    with pytest.raises(AssertionError, match="ZeroDivisionError"), Proxy(real.host) as proxy:
        proxy.after = lambda request: 1 / 0
        http.get(f"{proxy.url}/v2/")


def test_a_rival_has_the_registry_to_itself(real, proxy):
    seen = []

    def rival(request):
        before = images.tags_of(real.host, "rivals")
        time.sleep(0.05)
        seen.append((len(before), len(images.tags_of(real.host, "rivals"))))

    digest = images.push_image(real.host, "rivals")["digest"]
    proxy.rival = lambda request: request.method == "PUT" and rival(request)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda tag: images.retag(f"{proxy.host}/rivals@{digest}", tag), "abc"))

    assert seen == [(1, 1), (2, 2), (3, 3)]


def test_the_tests_own_client_reads_again_after_a_500(proxy):
    proxy.intercept = once("GET", "/manifests/", Reply(500))
    assert images.manifest_of(f"{proxy.host}/seed:v1")["layers"][0]["digest"] == LAYER
    assert [request.status for request in proxy.requests] == [500, 200]


def test_tags_come_in_pages(proxy):
    for tag in "edcba":
        images.push_image(proxy.host, "paged", tag)
    proxy.page_size = 2
    proxy.requests.clear()
    assert images.tags_of(proxy.host, "paged") == list("abcde")
    assert len(proxy.requests) == 3


def test_blobs_redirect_to_storage(proxy, http):
    proxy.redirect_blobs = True
    assert http.get(f"{proxy.url}/v2/seed/blobs/{LAYER}", auth=("a", "b")).content == b"layer"
    assert [request.authorized for request in proxy.requests + proxy.storage_requests] == [True, False]


def test_tokens_have_scopes_and_expire(proxy, http):
    proxy.bearer = proxy.missing_is_401 = True

    def token(*scopes):
        scopes = [f"repository:{scope}" for scope in scopes]
        return bearer(http.get(f"{proxy.url}/token", params={"scope": scopes}, auth=(proxy.username, proxy.password)))

    mount = f"{proxy.url}/v2/fresh/blobs/uploads/?mount={LAYER}&from=seed"
    assert http.post(mount, headers=token("fresh:pull,push")).status_code == 401
    assert http.post(mount, headers=token("fresh:pull,push", "seed:pull")).status_code == 201
    missing = f"{proxy.url}/v2/fresh/manifests/v1"
    assert http.head(missing, headers=token("fresh:pull")).status_code == 401
    assert http.head(missing, headers=token("fresh:pull,push")).status_code == 404
    proxy.token_uses, headers = 2, token("seed:pull")
    url = f"{proxy.url}/v2/seed/manifests/v2"
    assert [http.head(url, headers=headers).status_code for _ in range(3)] == [404, 404, 401]


def test_writes_can_be_refused(proxy, http):
    mount = f"{proxy.url}/v2/strict/blobs/uploads/?mount={LAYER}&from=seed"
    for mode, status in {"ok": 201, "error": 400, "ignore": 202}.items():
        proxy.mounts = mode
        answer = http.post(mount)
        assert answer.status_code == status
    proxy.no_chunks = proxy.no_digest_header = True
    assert http.patch(answer.headers["Location"], data=b"chunk").status_code == 405
    proxy.immutable = "^strict$"
    assert images.push_image(proxy.host, "strict", "v1") == images.push_image(proxy.host, "strict", "v1")
    assert "Docker-Content-Digest" not in http.head(f"{proxy.url}/v2/strict/manifests/v1").headers
    with pytest.raises(RuntimeError, match="TAG_IMMUTABLE"):
        images.push_image(proxy.host, "strict", "v1", labels={"other": "image"})
    proxy.read_only = "^strict$"
    assert http.post(mount).status_code == 403


def test_referrers_with_and_without_the_api(proxy, http):
    subject = images.push_image(proxy.host, "signed")
    url = f"{proxy.url}/v2/signed/referrers/{subject['digest']}"
    first = images.push_referrer(proxy.host, "signed", subject, "application/x.first")
    assert http.get(url).status_code == 404
    proxy.referrers_api = True
    second = images.push_referrer(proxy.host, "signed", subject, "application/x.second")
    assert http.get(url).json()["manifests"] == [first, second]
    fallback = subject["digest"].replace(":", "-")
    assert images.manifest_of(f"{proxy.host}/signed:{fallback}")["manifests"] == [first]
