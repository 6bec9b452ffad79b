"""What pinbot makes of bake's answers, and what it never lets bake see. tests/pipeline runs the real one."""

import pytest

from pinbot.core.config.config import Config
from pinbot.core.data.bake import Baker
from pinbot.core.data.document import DataError
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.ini import Ini
from pinbot.errors import UsageError


def config(ini="bake: docker-bake.hcl", files=None, **targets):
    files = {"docker-bake.hcl": "", "Dockerfile": "FROM base", **(files or {})}
    targets = {
        name: {"context": ".", "dockerfile": "Dockerfile"} | target for name, target in (targets or {"a": {}}).items()
    }

    def read(path):
        if path not in files:
            raise DataError("is missing", "")
        return files[path].encode()

    baker = Baker(files.__contains__, lambda *_: {"group": {"default": {"targets": list(targets)}}, "target": targets})
    return Config(Ini(f"[image {{target}}]\n{ini}\n".encode(), "ci.ini"), {"SET": "1"}, read=read, baker=baker)


@pytest.mark.parametrize(
    ("target", "problem"),
    [
        ({"ssh": [{"id": "default"}]}, "sets 'ssh'"),
        ({"of-a-later-buildx": "x"}, "sets 'of-a-later-buildx'"),
        ({"entitlements": ["security.insecure"]}, "sets 'entitlements'"),
        ({"call": "check"}, "sets 'call'"),
        ({"platforms": ["local"]}, "the platform 'local'"),
        ({"context": "../other"}, "outside the repository"),
        ({"context": "https://localhost/other.git"}, "outside the repository"),
        ({"dockerfile": "/Dockerfile"}, "outside the repository"),
        ({"contexts": {"x": "oci-layout://x"}}, "outside the repository"),
        ({"contexts": {"x": "git@localhost:x.git"}}, "outside the repository"),
    ],
)
def test_refuses_a_target(target, problem):
    with pytest.raises(UsageError, match=problem):
        config(a=target)
    assert list(config("bake: docker-bake.hcl\nexclude: target=a", a=target, b={}).recipes) == ["b"]


@pytest.mark.parametrize(
    ("path", "text", "problem"),
    [
        ("c.yml", "include: [../c.yml]", "no plain path"),
        ("c.yml", "include: [{path: [/c.yml]}]", "no plain path"),
        ("c.yml", "include: ['oci://localhost/c']", "no plain path"),
        ("c.yml", "include: ['${FILE}']", "no plain path"),
        ("c.yml", "include: [{path: d/in.yml, project_directory: /}]", "project_directory"),
        ("c.yml", "include: [d/in.yml]", "d/in.yml has the env_file '../../x'"),
        ("c.yml", "include: [absent.yml]", "absent.yml is missing"),
        ("c.yml", "x: &x {extends: {file: ~/c.yml}}\nservices: {a: {<<: *x}}", "no plain path"),
        ("c.yml", "services: {a: {env_file: [{path: /x, required: false}]}}", "no plain path"),
        ("c.yml", "services: {a: {label_file: ../x}}", "no plain path"),
        ("c.hcl", '# no file("x")\nX = file("x")', r"c.hcl:2 calls file\(\)"),
    ],
)
def test_refuses_a_file_that_reaches_outside(path, text, problem):
    with pytest.raises(UsageError, match=problem):
        config(f"bake: {path}", {path: text, "d/in.yml": "services: {a: {env_file: ../../x}}"})


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ("bake: ../docker-bake.hcl", "cannot use"),
        ("bake: https://localhost/docker-bake.hcl", "cannot use"),
        ("bake: docker-bake.hcl#git@localhost:x.git", "cannot use"),
        ("bake: docker-bake.hcl\nbake_env: A=${SET}", "none of the caller's variables"),
        ("bake: docker-bake.hcl\nbake_env: LD_PRELOAD=x", "how docker runs"),
        ("bake: docker-bake.hcl\nbake_env: A={target}", "A has {target}"),
        ("bake: docker-bake.hcl\nmatrix.target: a", "is its target"),
        ("bake: docker-bake.hcl\nfollow: main", "cannot have 'bake'"),
        ("bake: docker-bake.hcl\nbake_env: A={commit}", "A has {commit}"),
        ("bake_env: A=1", "no 'bake'"),
        ("bake: docker-bake.hcl\n[pinbot]\nmirrors: docker.io=https://localhost", "not a host and its mirror"),
        ("bake: docker-bake.hcl\n[pinbot]\nmirrors: docker.io=hub", "not a host and its mirror"),
        ("bake: docker-bake.hcl\n[pinbot]\nmirrors: docker.io=a.test, index.docker.io=b.test", "named twice"),
    ],
)
def test_refuses_keys(keys, problem):
    with pytest.raises(UsageError, match=problem):
        config(keys)


def test_a_recipes_own_keys_override_its_target():
    target = {"target": "x", "args": {"A": "1", "B": "1"}, "platforms": ["linux/arm64,linux/amd64"], "network": "host"}
    target |= {"contexts": {"x": "/outside", "y": "y"}, "context": "/outside", "secret": ["id=a,env=A"]}
    keys = "target: y\nargs: B=2\nnetwork: none\ncontexts: x=x\ncontext: docker\nsecrets: id=b,env=B"
    recipe = config(f"bake: docker-bake.hcl\n{keys}", a=target).recipes["a"]
    assert (recipe.target, recipe.args, recipe.network) == ("y", {"A": "1", "B": "2"}, "none")
    assert (recipe.dockerfile, recipe.contexts) == ("docker/Dockerfile", {"x": "x", "y": "y"})
    assert (recipe.platforms, recipe.secrets) == (["linux/amd64", "linux/arm64"], ["id=b,env=B"])


@pytest.mark.parametrize(
    ("dockerfile", "contexts", "parents"),
    [
        ("FROM docker.io/library/ours:latest", {}, ["a"]),
        ("ARG B=ours\nFROM $B", {}, ["a"]),
        ("FROM base\nRUN --mount=from=ours,target=/x true", {}, ["a"]),
        ("FROM other", {"other": "docker-image://ours"}, ["a"]),
        ("FROM ours AS unused\nFROM base", {}, []),
        ("FROM base AS ours\nFROM ours", {}, []),
        ("FROM ours:1", {}, []),
        ("FROM ours", {"ours": "docker-image://theirs"}, []),
        ("FROM own", {}, []),
    ],
)
def test_parents(dockerfile, contexts, parents):
    child = {"dockerfile": "child", "contexts": contexts, "tags": ["own"]}
    assert config(files={"child": dockerfile}, b=child, a={"tags": ["ours"]}).recipes["b"].parents == parents


def test_refuses_a_parent_that_could_be_several():
    with pytest.raises(UsageError, match="c is built on base, which could be any of a, b"):
        config(a={"tags": ["base"]}, b={"tags": ["base"]}, c={})


def test_a_mirror_gets_the_path_that_the_registry_knows():
    settings = config("bake: docker-bake.hcl\n[pinbot]\nmirrors: Docker.io=m.test/hub/, nvcr.io=${UNSET:-}").settings
    mirrored = [str(settings.mirrored(Reference.parse(each))) for each in ("ubuntu:24.04", "nvcr.io/a:1", "b.test/c")]
    assert mirrored == ["m.test/hub/library/ubuntu:24.04", "nvcr.io/a:1", "b.test/c"]
