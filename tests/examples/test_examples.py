"""Each of examples/ goes through a bump, a changed version and a merge."""

from collections import Counter

import pytest
import yaml

from pinbot.core.oci.reference import Reference
from support import oci
from support.images.client import locate
from support.project import INI


def digest_of(reference):
    repository, version = locate(reference)
    manifest = repository.get_manifest(version, missing_ok=True)
    return oci.digest(manifest.content) if manifest else None


def test_shared_tag(example):
    project = example("shared-tag")
    project.bump_and_merge()
    before = project.pinned

    project.edit("docker/install/gpu.txt", "9.10", "9.11")
    assert project.actions() == {"ci_cpu": "retag", "ci_gpu": "build"}
    project.pinbot("bump")

    assert project.git("diff", "--numstat", "main", "pinbot/bump") == f"1\t1\t{INI}"
    project.merge()
    after = project.pinned
    assert after["ci_cpu"] != before["ci_cpu"] and digest_of(after["ci_cpu"]) == digest_of(before["ci_cpu"])
    assert project.pinbot("run", "ci_gpu", "--", "cat", "/install/gpu.txt").out == "cudnn 9.11\n"


@pytest.mark.long
def test_json_variants(example):
    project = example("json-variants")
    project.bump_and_merge()
    project.pinbot("alias")
    first = project.pinned

    # One version changes, and a variant is added.
    project.edit("ci/cuda.json", '"9.12"', '"9.13"')
    added = '{"cuda": "13.0", "cudnn": "9.13", "archs": {"amd64": "9.0a", "arm64": "11.0"}},'
    project.edit("ci/cuda.json", '"toolkits": [', f'"toolkits": [{added}')
    assert project.actions() == {"kernels_cu128": "retag", "kernels_cu129": "build", "kernels_cu130": "build"}
    bumped = project.pinbot("bump", "--json").images

    assert "CUDNN_VERSION" in bumped["kernels_cu129"]["reasons"][0]
    assert "ci/cuda.json" in bumped["kernels_cu129"]["reasons"][0]
    assert digest_of(f"{project.registry}/kernels-cu129:latest") == digest_of(first["kernels_cu129"])

    project.merge()
    project.pinbot("alias")
    pins = [Reference.parse(pin) for pin in project.pinned.values()]
    assert f"kernels_cu130: {project.registry}/kernels-cu130:%(tag)s\n" in project.read()
    assert yaml.safe_load(project.read("ci/tags.yml")) == {pin.name: pin.tag for pin in pins}
    assert [digest_of(f"{pin.name}:latest") for pin in pins] == [digest_of(str(pin)) for pin in pins]
    assert "pinbot set kernels_cu130" in project.pinbot("rollback", "kernels_cu129", code=1).err

    # A variant is retired.
    project.edit("ci/cuda.json", added, "")
    planned = project.pinbot("plan", "--json")
    assert not planned.json["changed"] and planned.images["kernels_cu130"]["action"] == "manual"
    assert [each["message"] for each in project.pinbot("check", "--json").json] == ["kernels_cu130: its recipe is gone"]


def test_big_matrix(example):
    project = example("big-matrix")
    planned = project.pinbot("plan", "--json").images
    assert Counter(name.partition("_")[0] for name in planned) == {"conda": 48, "wheel": 8, "testwheel": 48}
    assert {tuple(image["platforms"]) for image in planned.values()} == {("linux/amd64", "linux/arm64")}

    project.env["PLATFORMS"] = "linux/amd64"
    conda, wheel = names = "conda_cu131_rocky8_py3.13", "wheel_cu131_rocky8_py3.13"
    project.bump_and_merge(*names)
    project.edit("versions.yaml", "6.4.0", "6.5.0")
    assert project.actions(*names) == {conda: "current", wheel: "build"}
    project.bump_and_merge(*names)
    project.pinbot("alias", *names)

    pins = project.pinned
    assert digest_of(f"{project.registry}/conda:26.10-cuda13.1.0-rocky8-py3.13") == digest_of(pins[conda])
    assert digest_of(f"{project.registry}/wheel:latest") == digest_of(pins[wheel])
    assert digest_of(f"{project.registry}/conda:latest") is None  # which is another variant's
    assert "auditwheel=6.5.0" in project.pinbot("run", wheel, "--", "env").out


def test_two_repositories(example):
    publisher, follower = example("two-repositories/publisher"), example("two-repositories/follower")
    main = f"{publisher.registry}/trees.gpu:main"

    def publish():
        publisher.bump_and_merge("trees.gpu")
        publisher.pinbot("alias", "trees.gpu")

    assert publisher.actions() == dict.fromkeys(["trees.cpu", "trees.gpu", "trees.lint"], "build")
    publish()
    assert "wrote .github/workflows/bump.yml" in follower.pinbot("init", "--workflow", "--action", "./pinbot").out
    follower.commit()
    follower.bump_and_merge()
    first = digest_of(main)
    assert f"IMAGE_TAG=main@{first}\n" in follower.read("ci/image.sh")

    # The follower's tests fail with CMake 4, so it stays where it is.
    publisher.edit("containers/images.yml", "3.31", "4.1")
    publish()
    assert "unit" in follower.pinbot("bump", code=1).err
    assert follower.pinned == {"gpu": f"{main}@{first}"} and digest_of(main) != first

    follower.edit("tests/unit.sh", "= 3", "-ge 3")
    follower.bump_and_merge()
    assert f"IMAGE_TAG=main@{digest_of(main)}\n" in follower.read("ci/image.sh")
