"""The examples that have a compose or a bake file give the images that `docker buildx bake` gives."""

import gzip
import hashlib
import io
import json
import subprocess
import tarfile

import pytest

from support.images.client import locate

_PINBOTS_LABELS = (
    "dev.pinbot.",
    *(f"org.opencontainers.image.{key}" for key in ("created", "revision", "title", "version")),
)


def contents(reference):
    """An image's config and the files of each layer, less times, the umask's part and pinbot's own labels."""
    repository, version = locate(reference)
    manifest = repository.get_manifest(version).json()
    if "manifests" in manifest:
        (own,) = (each for each in manifest["manifests"] if each["platform"]["os"] == "linux")
        manifest = repository.get_manifest(own["digest"]).json()
    config = json.loads(repository.get_blob(manifest["config"]["digest"]))["config"]
    labels = config.get("Labels") or {}
    config["Labels"] = {key: value for key, value in labels.items() if not key.startswith(_PINBOTS_LABELS)}
    return config, [_files(repository.get_blob(layer["digest"])) for layer in manifest["layers"]]


def _files(layer):
    with tarfile.open(fileobj=io.BytesIO(gzip.decompress(layer))) as tar:
        return {
            entry.name: (entry.type, entry.uid, entry.linkname, entry.mode & 0o700)
            + ((hashlib.sha256(tar.extractfile(entry).read()).hexdigest(),) if entry.isfile() else ())
            for entry in tar
        }


def baked(project, folder, targets, **variables):
    """By target, the contents of what bake itself builds."""
    tags = {target: f"{project.registry}/baked:{target}" for target in targets}
    settings = [
        f"--set={target}.{each}" for target, tag in tags.items() for each in (f"tags={tag}", "output=type=registry")
    ]
    command = ["docker", "buildx", "bake", "--provenance=false", *settings, *targets]
    done = subprocess.run(
        command, cwd=project.root / folder, env=project.env | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return {target: contents(tag) for target, tag in tags.items()}


def stale(project):
    return [name for name, action in project.actions().items() if action != "current"]


@pytest.mark.long
def test_compose_file(example):
    project = example("compose-file")
    project.edit("docker/.env", "debian:12-slim", project.base)
    project.bump_and_merge()
    pins = project.pinned
    assert {name: contents(pin) for name, pin in pins.items()} == baked(
        project, "docker", ["base", "driver24", "driver5"]
    )

    project.edit("docker/compose.yml", "postgres:17", "postgres:18")
    project.edit("docker/.env", "24.10", "25.01")
    assert stale(project) == ["driver24"]
    project.edit("docker/packages.txt", "2.0.18", "2.0.19")
    assert stale(project) == ["base", "driver24", "driver5"]


@pytest.mark.long
def test_bake_file(example):
    project = example("bake-file")
    project.env["JOBS"] = "1"  # which only bake run by hand would see
    assert len(project.actions()) == 4
    project.edit("ci/docker-images.ini", "3.12, 3.13", "3.12")
    project.bump_and_merge()
    del project.env["JOBS"]
    pins = {name.removesuffix("_py3.12"): pin for name, pin in project.pinned.items()}
    assert {name: contents(pin) for name, pin in pins.items()} == baked(
        project, ".", ["runtime", "test"], PYTHON="3.12"
    )

    project.edit("docker-bake.hcl", "type=docker", "type=registry")
    project.edit("docker-bake.hcl", "default = 8", "default = 16")
    assert stale(project) == ["test_py3.12"]
