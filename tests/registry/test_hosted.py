"""What hosted registries do otherwise than the reference one."""

import json
import re
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from pinbot.core.oci.reference import Reference
from pinbot.core.validation.evidence import Evidence
from pinbot.services.github import replies
from pinbot.services.registry import deleting, errors
from pinbot.services.registry import host as registry_host
from pinbot.services.registry.client import Registry, TagHeld
from pinbot.services.registry.copy import Copier
from pinbot.services.registry.credentials import Credentials
from pinbot.services.registry.documents import read_document, write_document
from pinbot.services.registry.errors import RegistryError
from pinbot.util.parallel import parallel_map
from support import images, logins
from support.faults import Lose, Reply, always, once
from support.staged import TAG

SIGNATURE = "application/vnd.dev.sigstore.bundle.v0.3+json"


@pytest.fixture
def client(tmp_path):
    return Registry(lambda _: str(tmp_path))


def through(proxy, path, tag=""):
    return Reference(f"{proxy.host}/{path}", tag)


def test_a_whole_bump_finishes_on_gitlab(project, proxy, staged):
    proxy.known_types = proxy.needs_subject = True
    project.with_images("ci_cpu", recipe="checks: unit", more="[check unit]\nrun: true")

    project.pinbot("build")
    project.pinbot("validate")
    project.pinbot("bump", env=project.without_engine())  # on the evidence that it reads back
    project.merge()

    (tag,) = staged.promoted
    summary = f"{staged.production}:summary-{images.digest_of(f'{staged.production}:{tag}').partition(':')[2]}"
    assert [each["result"] for each in images.document_of(summary)["checks"]] == ["passed", "passed"]
    assert images.manifest_of(summary)["annotations"] == {"dev.pinbot.type": "application/vnd.pinbot.summary.v1+json"}
    assert "warning" not in project.pinbot("check").err


def test_a_verdict_takes_the_place_of_another_on_gitlab(proxy, staged, client):
    tag = through(proxy, staged.staging_path, "evidence-1")
    for result, is_gitlab in (("not run", False), ("failed", True), ("passed", True)):
        proxy.known_types = is_gitlab
        write_document(client, tag, Evidence("unit", result=result))

        assert read_document(client, tag, Evidence).result == result
        assert ("artifactType" in images.manifest_of(str(tag))) != is_gitlab


def test_a_refusal_keeps_its_reason(proxy, staged, client):
    odd = images.push_referrer(staged.host, staged.staging_path, staged.push(oci=True), "application/x-odd")
    source = through(proxy, staged.staging_path).at(odd["digest"])
    proxy.known_types = True

    with pytest.raises(RegistryError, match="manifest invalid: unknown media type: application/x-odd"):
        client.put_manifest(source.tagged("odd"), client.manifest(source))


@pytest.mark.parametrize("has_api", [True, False], ids=["Quay", "GitLab"])
def test_a_subject_comes_before_its_referrers_and_the_tag_last(proxy, staged, has_api):
    proxy.referrers_api = has_api
    image = staged.push(None, oci=True)
    index = images.push_index(proxy.host, staged.staging_path, TAG, [image], attestations="artifacts")
    attestation = images.manifest_of(f"{staged.staging}:{TAG}")["manifests"][1]
    signatures = [
        images.push_referrer(proxy.host, staged.staging_path, each, SIGNATURE) for each in (index, attestation)
    ]
    staged.configure()
    proxy.needs_subject = True
    proxy.delay = 0.01

    staged.run()

    written = [each.path for each in proxy.writes if f"{staged.production_path}/manifests/" in each.path]
    assert staged.is_promoted() and written[-1].endswith(TAG)
    assert all(images.digest_of(f"{staged.production}@{each['digest']}") for each in signatures)
    assert any("/sha256-" in path for path in written) != has_api


@pytest.mark.parametrize("status", [403, 429])
def test_referrers_are_found_by_their_tag_where_the_endpoint_leads_to_a_web_page(proxy, staged, client, status):
    image = staged.push(oci=True)
    signature = images.push_referrer(staged.host, staged.staging_path, image, SIGNATURE)
    source, target = through(proxy, staged.staging_path, TAG), through(proxy, staged.production_path)
    proxy.referrers_redirect = status

    Copier(client, source, target).contents(client.manifest(source))

    listed = images.manifest_of(f"{staged.production}:{image['digest'].replace(':', '-')}")["manifests"]
    assert [entry["digest"] for entry in listed] == [signature["digest"]]


def test_a_busy_endpoint_behind_a_redirect_is_not_taken_for_none(proxy, staged, client):
    subject = through(proxy, staged.staging_path).at(staged.push()["digest"])
    proxy.intercept = lambda request: Reply(307, {"Location": proxy.storage.url + request.path})
    proxy.storage.intercept = lambda request: (
        Reply(429, {"Retry-After": 0}) if "referrers" in request.path else Reply(200)
    )

    with pytest.raises(RegistryError, match="429"):
        client.referrers(subject)


def test_harbors_immutable_tag_is_known_and_a_lost_reply_is_no_failure(proxy, staged, client):
    first, second = (
        client.manifest(through(proxy, staged.staging_path).at(staged.push(None, v)["digest"])) for v in "12"
    )
    tag = through(proxy, staged.staging_path, "fixed")
    proxy.immutable, proxy.harbor = ".", True
    proxy.intercept = once("PUT", "fixed", Lose())

    client.put_manifest(tag, first)

    with pytest.raises(TagHeld, match="412"):
        client.put_manifest(tag, second)


def test_only_the_platforms_that_are_built_are_read_of_a_base(project, proxy, staged):
    path, platforms = f"{project.namespace}/nvidia/cuda", ("linux/amd64", "linux/arm64", "linux/s390x")
    amd64, *others = (images.push_image(staged.host, path, platform=each) for each in platforms)
    index = images.push_index(staged.host, path, "12.4.1-devel", [amd64, *others], attestations=True)
    dockerfile = "FROM @REGISTRY@/nvidia/cuda:12.4.1-devel\nCOPY version /\n"
    project.with_images("ci_cpu", files={"images/ci_cpu/Dockerfile": dockerfile})

    project.pinbot("build")
    project.pinbot("try", code=None)

    own = [each for each in proxy.requests if each.headers["User-Agent"].startswith("pinbot") and each.method == "GET"]
    read = {each.path.rpartition("/")[2] for each in own if f"{path}/manifests/" in each.path}
    assert read == {"12.4.1-devel", index["digest"], amd64["digest"]}

    project.commit({"images/ci_cpu/Dockerfile": dockerfile.replace("12.4.1", "12.4")})
    assert "nvidia/cuda's tags have three numbers" in project.pinbot("plan", code=1).err


def test_many_look_ups_keep_to_the_rate_for_anonymous_users(proxy, staged, client, monkeypatch):
    digest = staged.push()["digest"]
    proxy.interval = 0.05  # all of it is 10 to 20 times as fast as on public ECR
    monkeypatch.setattr(registry_host, "_PACE", 0.11)
    monkeypatch.setattr(errors, "_PAUSES", [pause / 20 for pause in errors._PAUSES])

    assert parallel_map(client.digest, [through(proxy, staged.staging_path, TAG)] * 16) == [digest] * 16


def test_ghcrs_refusal_of_a_jobs_token_names_the_setting(project, proxy):
    proxy.bearer, proxy.password = True, "ghs_the-jobs-own-token"
    logins.log_in(project, proxy)
    project.with_images("ci_cpu")
    denial = json.dumps({"errors": [{"code": "DENIED", "message": "permission_denied: write_package"}]})
    proxy.intercept = always("POST", "/blobs/uploads/", Reply(403, body=denial.encode()))

    assert "Manage Actions access" in project.pinbot("bump", code=3).err


def test_docker_auth_config_is_login_enough(project, guarded):
    server, staged = guarded(auth="token")
    logins.use(project, logins.auths(server.host, server.username, "not-the-password"))
    project.env["DOCKER_AUTH_CONFIG"] = json.dumps(logins.auths(server.host, server.username, server.password))
    project.with_images("ci_cpu")

    project.pinbot("bump")

    assert len(staged.promoted) == 1


def test_the_recipe_for_two_accounts_keeps_the_second_out_of_the_keychain(project, guarded):
    """Docker gives a folder with no logins the system's keychain, on Linux as on macOS."""
    server, staged = guarded(auth="token")
    staged.pin()
    for name in ("secretservice", "pass"):
        keychain = logins.Helper(project, name)
        keychain.store(server.host, server.username, "the-first-accounts")
        keychain.path.write_text(keychain.path.read_text().replace("read -r", '[ "$1" = store ] && exit 9\nread -r'))
    page = (Path(__file__).parents[2] / "docs/registries.md").read_text()
    recipe = re.search(r"```sh\n(mkdir.*?\n)(docker .*?)\n", page, re.DOTALL)
    prepare, log_in = (part.replace("registry.example.com", server.host) for part in recipe.groups())

    def run(script):
        command = f"{script} --username {server.username} --password-stdin"
        return subprocess.run(command, shell=True, env=project.env, input=server.password.encode(), capture_output=True)

    assert b"error storing credentials" in run(log_in).stderr
    assert run(prepare + log_in).returncode == 0
    second = {"PINBOT_PRODUCTION_DOCKER_CONFIG": f"{project.env['HOME']}/.docker-production"}
    project.pinbot("resolve", "ci_cpu", env=second)


def test_what_many_images_have_in_common_is_written_to_a_repository_once(proxy, staged, client):
    """While a registry links a blob again, it refuses the manifests that name it."""
    sources = [through(proxy, f"{staged.staging_path}-{number}", "1") for number in range(6)]
    for number, source in enumerate(sources):
        path = source.repository.path
        image = images.push_image(staged.host, path, files={"common": b"1"}, labels={"variant": str(number // 2)})
        images.push_index(staged.host, path, "1", [image])
    target = through(proxy, staged.production_path)
    proxy.delay = 0.02

    def promote(source):
        Copier(client, source, target).contents(client.manifest(source))
        write_document(client, target.tagged(f"summary-{source.name[-1]}"), Evidence(source.name))

    parallel_map(promote, sources)

    written = [each.query.get("mount") or each.query.get("digest") or each.path for each in proxy.writes]
    digests = [each for each in written if "sha256:" in each]
    assert len(digests) > 6 and len(digests) == len(set(digests))


@pytest.mark.parametrize(
    ("status", "headers", "pause"),
    [
        (403, {"Retry-After": 30}, 30),
        (403, {}, 60),
        (429, {}, 60),
        (403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 1099}, 100),
    ],
)
def test_ghcrs_rate_limit_is_waited_out(proxy, monkeypatch, status, headers, pause):
    pauses, login = [], SimpleNamespace(credentials=lambda _: Credentials("bot", "token"))
    monkeypatch.setattr(deleting, "_GHCR_API", proxy.url)
    monkeypatch.setattr(replies, "time", SimpleNamespace(time=lambda: 1000), raising=False)
    monkeypatch.setattr(time, "sleep", pauses.append)
    limit = once("GET", "", Reply(status, headers, b'{"message": "You have exceeded a secondary rate limit."}'))
    proxy.intercept = lambda request: limit(request) or Reply(200, body=b"[]")

    deleting.GhcrDeleter(login, through(proxy, "acme/ci")).require_access()

    assert max(pauses) == pause
