"""Recipes from compose and bake files, parents by FROM, and mirrors."""

import pytest

from pinbot.core.oci.reference import Reference
from support import images
from support.project import INI

DOCKERFILE = "FROM @BASE@\nARG V\nENV V=$V\n"


def planned(project, *args, **options):
    return project.pinbot("plan", "--json", *args, env=project.without_engine() | options).images


def test_a_compose_file_is_read_with_the_commits_files_and_no_others(project):
    files = {
        "docker/compose.yml": """
            include: [more/included.yml]
            services:
              one.a:
                env_file: service.env
                build:
                  context: .
                  args: [V, "FROM_DOT_ENV=${DOT}", "CALLERS=${CALLERS:-unseen}${HOME:-}${PATH:-}", "OWN=${OWN}"]
                  secrets: [token]
                  shm_size: 1g
              two:
                extends: {file: more/extended.yml, service: two}
            secrets:
              token: {file: ./token.txt}
            """,
        "docker/more/included.yml": "services: {three: {build: {context: .., args: {V: '${DOT}'}}}}",
        "docker/more/extended.yml": "services: {two: {build: {context: .., args: {V: 2}}}}",
        "docker/service.env": "V=1\n",
        "docker/.env": "DOT=committed\nOWN=overridden\n",
        "docker/Dockerfile": DOCKERFILE,
    }
    project.configure("[image {target}]\nbake: docker/compose.yml\nbake_env: OWN=ini\nargs.two: V=own", files)
    found = planned(project, CALLERS="seen")
    args = {name: image["args"]["linux/amd64"] for name, image in found.items()}
    assert args == {
        "one_a": {"V": "1", "FROM_DOT_ENV": "committed", "CALLERS": "unseen", "OWN": "ini"},
        "two": {"V": "own"},
        "three": {"V": "committed"},
    }
    settings = " ".join(found["one_a"]["settings"].values())
    assert "id=token,src=docker/token.txt" in settings and "--shm-size=" in settings

    project.write({"docker/.env": "DOT=edited\n"})
    assert "not committed: docker/.env" in project.pinbot("bump", code=2).err
    project.git("rm", "--cached", "--force", "docker/.env")
    project.commit({".gitignore": ".env\n"})
    assert "there is no value for DOT" in project.pinbot("plan", code=2).err

    # Neither command may need docker.
    project.commit({INI: project.read().replace("[pins]", "[pins]\ntwo: @REGISTRY@/two:1")})
    assert project.pinbot("get", "tw*", env={"PATH": "/nowhere"}).out == f"{project.registry}/two:1\n"
    assert "two" in project.pinbot("list", env={"PATH": "/nowhere"}).out


def test_an_unset_variable_is_refused_until_the_ini_or_a_committed_file_sets_it(project):
    compose = """
        services:
          a:
            build: {context: ., args: {V: "1.${VERR}", EMPTY: "${EMPTY:-}"}}
            ports: ["${IP}:80:80"]
            environment: {USER: $USER}
          b: {build: {context: ., target: "${STAGE}"}}
        """
    project.configure("[image {target}]\nbake: compose.yml", {"compose.yml": compose, "Dockerfile": DOCKERFILE})
    assert "there is no value for IP, STAGE, USER, VERR" in project.pinbot("plan", code=2).err
    project.commit({INI: project.read().replace("compose.yml", "compose.yml\nbake_env:\n VERR=2\n USER=")})
    assert "there is no value for IP, STAGE" in project.pinbot("plan", code=2).err
    project.commit({".env": "STAGE=\nIP=127.0.0.1\n"})
    assert planned(project)["a"]["args"]["linux/amd64"] == {"V": "1.2", "EMPTY": ""}

    # bake by itself fails on this volume, and does not say why.
    project.commit({"compose.yml": "services: {a: {build: ., volumes: ['${PWD}:/src']}}"})
    assert "there is no value for PWD" in project.pinbot("plan", code=2).err
    project.commit({".env": "PWD=.\n"})
    assert planned(project)["a"]["action"] == "build"


def test_a_plan_refuses_a_platform_that_a_parent_lacks(project):
    compose = """
        services:
          parent: {image: '@REGISTRY@/parent:1', build: {context: ., platforms: [linux/amd64]}}
          child: {build: {context: child, platforms: [linux/amd64, linux/arm64]}}
        """
    files = {"compose.yml": compose, "Dockerfile": DOCKERFILE, "child/Dockerfile": "FROM @REGISTRY@/parent:1\n"}
    project.configure("[image {target}]\nbake: compose.yml", files)
    child = project.pinbot("plan", "--json", code=None).images["child"]
    assert child["action"] == "refused" and "its parent parent has no linux/arm64" in child["reasons"][0]


def test_a_target_that_cannot_be_honoured_is_refused_by_name(project):
    bake = """
        target "inline" { dockerfile-inline = "FROM scratch" }
        target "agent" { ssh = ["default"] }
        target "dated" { args = { DAY = formatdate("MM", timestamp ()) } }
        target "linked" { contexts = { base = "target:dated" } }
        """
    project.configure("[image {target}]\nbake: docker-bake.hcl#${WANTED}", {"docker-bake.hcl": bake})
    for wanted, problem in {
        "inline": "sets 'dockerfile-inline'",
        "agent": "sets 'ssh'",
        "dated": "has 'args' from timestamp()",
        "linked": "target:dated, which is no image",
        "other": "failed to find target other",
    }.items():
        said = project.pinbot("plan", env={"WANTED": wanted}, code=2).err
        assert problem in said and f"{INI}:" in said


@pytest.mark.long
def test_a_from_of_an_alias_or_a_targets_tag_is_that_parent_and_base_images_come_from_a_mirror(project, closed_port):
    base = Reference.parse(project.base)
    host, path = base.repository
    files = {
        "base/Dockerfile": f"FROM {closed_port}/{path}:{base.tag}\nCOPY version /version\n",
        "base/version": "1\n",
        "compose.yml": "services: {middle: {image: '@REGISTRY@/by-hand:7', build: middle}, top: {build: top}}",
        "middle/Dockerfile": "FROM @REGISTRY@/base\n",
        "top/Dockerfile": f"FROM {closed_port}/{path}:{base.tag}\nCOPY --from=@REGISTRY@/by-hand:7 /version /copied\n",
    }
    recipes = "[image {target}]\nbake: compose.yml\n[image base]\ndockerfile: base/Dockerfile\naliases: latest"
    project.configure(recipes, files, settings=f"mirrors: {closed_port}={host}")
    project.pinbot("bump")
    project.merge()
    assert project.pinbot("run", "top", "--", "cat", "/copied").out == "1\n"

    # Another mirror of the same images changes nothing.
    project.commit({INI: project.read().replace(f"={host}", f"={host.replace('127.0.0.1', 'localhost')}")})
    assert {image["action"] for image in planned(project).values()} == {"current"}

    project.write({"base/version": "2\n"})
    project.pinbot("try", "base", "middle", "top")
    assert project.pinbot("run", "top", "--local", "--", "cat", "/copied").out == "2\n"


def test_upgrade_edits_a_committed_env_file_and_says_where_other_versions_are(project):
    for repository in ("os", "tool"):
        for tag in ("1.1", "1.2"):
            images.push_image(project.host, f"{project.namespace}/{repository}", tag)
    compose = """
        services:
          os-1.1: {build: {context: ., args: {BASE: "@REGISTRY@/os:${OS}"}}}
          tool: {build: {context: ., args: {BASE: "@REGISTRY@/tool:1.1"}}}
        """
    files = {"compose.yml": compose, ".env": "OS=1.1\nOTHER=1.1\n", "Dockerfile": "ARG BASE\nFROM $BASE\n"}
    project.configure("[image {target}]\nbake: compose.yml", files)
    said = project.pinbot("upgrade", "--level", "major", code=None)
    assert "it is written at compose.yml:3" in " ".join((said.out + said.err).split())
    assert project.git("show", "pinbot/upgrade:.env") == "OS=1.2\nOTHER=1.1"


def test_init_prefers_compose_files_and_finds_the_dockerfiles_of_ci_among_tests(project):
    compose = "services: {builder: {image: 'builder:3', build: {context: ., dockerfile: release.Dockerfile}}}"
    paths = "docker/release.Dockerfile", ".flexci/tests/cuda.Dockerfile", "tests/fixture.Dockerfile"
    files = {f"docker/docker-compose-{arch}.yml": compose for arch in ("x86_64", "aarch64")}
    project.commit(files | dict.fromkeys(paths, DOCKERFILE) | {"compose.yml": "services: {db: {image: postgres}}"})
    repositories = "--staging", f"{project.registry}/staging/{{name}}", "--production", f"{project.registry}/{{name}}"
    assert "aliases: 3 if target=builder" in project.pinbot("init", *repositories).out
    project.commit()
    assert project.pins().keys() == {"builder-aarch64", "builder-x86_64", "cuda"}
    assert "bake: docker/docker-compose-aarch64.yml\nplatforms: linux/arm64\n" in project.read()
    assert planned(project, "builder-x86_64")["builder-x86_64"]["action"] == "build"
    assert "Nothing to add" in project.pinbot("init").out
