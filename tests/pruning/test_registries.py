"""Each way of deleting."""

import re
import subprocess

import pytest

from support import faults, images, logins, tools
from support.hosted import DockerHub, Ghcr


def test_a_registry_that_does_not_delete_is_left_as_it_was(project, proxy, adopt):
    (staged,), _ = adopt(1, 1)
    proxy.intercept = faults.always("DELETE", "/manifests/", faults.Reply(405))

    assert "'pinbot prune --json'" in project.pinbot("prune", "--yes", code=3).err

    assert [request.method for request in proxy.writes] == ["DELETE"]
    assert staged.is_whole


def test_what_either_cosign_attached_goes_with_its_image(project, adopt):
    def cosign(version, *args):
        command, env = [tools.folder(version) / "cosign", *args], project.env | {"COSIGN_PASSWORD": ""}
        subprocess.run(command, cwd=project.root, env=env, check=True, capture_output=True)

    _, (old, pinned) = adopt(0, 2)
    project.write({"predicate.json": "{}"})
    flags = "--yes", "--key=cosign.key", "--tlog-upload=false", f"{old.host}/{old.path}@{old.digest}"
    cosign("cosign", "generate-key-pair")
    cosign("cosign", "sign", "--use-signing-config=false", *flags)
    cosign("cosign-2", "sign", *flags)
    cosign("cosign-2", "attest", "--predicate=predicate.json", *flags)
    attached = [f"{old.host}/{old.path}:sha256-{old.digest[7:]}{ending}" for ending in ("", ".sig", ".att")]
    manifests = {*map(images.digest_of, attached), images.manifest_of(attached[0])["manifests"][0]["digest"]}
    old.manifests |= manifests
    assert old.is_whole

    project.pinbot("prune", "--production", "--yes")

    assert old.is_gone and pinned.is_whole


@pytest.mark.parametrize(
    "quirks", [{"dialect": "Quay"}, {"dialect": "ACR"}, {"untag_first": True}], ids=["Quay", "ACR", "Artifact Registry"]
)
def test_a_registry_is_asked_as_it_wants(project, proxy, adopt, quirks):
    (staged,), (old, pinned) = adopt(1, 2)
    vars(proxy).update(quirks, bearer=True)
    logins.log_in(project, proxy)

    project.pinbot("prune", "--production", "--yes")

    assert staged.is_gone and old.is_gone and pinned.is_whole


@pytest.fixture
def hosted(request, project, registry, tmp_path):
    with request.param(registry, tmp_path) as stand_in:
        stand_in.serve(project)
        yield stand_in


@pytest.mark.parametrize("hosted", [Ghcr], indirect=True)
def test_ghcr(project, hosted, adopt):
    (staged, last), (popular, old, pinned) = adopt(2, 3, host="ghcr.io")
    hosted.may_delete = False
    assert "delete:packages" in project.pinbot("prune", "--yes", code=3).err
    assert staged.is_whole

    hosted.may_delete, hosted.owner_kind, hosted.popular = True, "users", {(popular.path, popular.digest)}
    hosted.limited = 2
    result = project.pinbot("prune", "--production", "--yes", "--json", code=1)

    assert "more than 5000 downloads" in result.err
    assert hosted.password not in result.err + result.out
    assert sorted(each["state"] for each in result.json["images"]) == ["deleted", "deleted", "refused"]
    assert staged.is_gone and old.is_gone
    assert last.is_whole and popular.is_whole and pinned.is_whole


@pytest.mark.parametrize("hosted", [DockerHub], indirect=True)
def test_docker_hub(project, hosted, adopt):
    (staged,), (old, pinned) = adopt(1, 2, host="docker.io", staging="app-staging")

    hosted.is_slow = True
    (slow,) = re.findall(r"is still deleting \S+@(sha256:\w+)", project.pinbot("prune", "--yes", code=1).err)

    hosted.is_slow = False
    images.delete(f"{staged.host}/{staged.path}@{slow}")  # as it does by itself
    project.pinbot("prune", "--yes")
    assert staged.is_gone

    hosted.deletes_digests = False
    assert "but not the image" in project.pinbot("prune", "--production", "--yes", code=1).err
    assert hosted.tags(old.path) == [pinned.tag, f"summary-{pinned.digest[7:]}"]
    assert pinned.is_whole
