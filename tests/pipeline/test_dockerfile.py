"""What a Dockerfile takes from other images and from git, through the real command.

The tables of cases are in tests/unit/builds, and tests/differential compares them with BuildKit.
"""

import os
import subprocess

from support import images, tools


def inside(project, name, *command):
    return project.docker("run", "--rm", "--network=none", project.proposed[name], *command)


def reasons(project, **options):
    planned = project.pinbot("plan", "--json", **options).images
    return {name: "; ".join(image["reasons"]) for name, image in planned.items() if image["action"] != "current"}


def test_covers_the_images_that_the_target_uses(project):
    for name in ("tools", "mounted"):
        images.push_image(project.host, f"{project.namespace}/{name}", "1", files={name: b""})
    dockerfile = """
        ARG VERSION=1.2
        FROM @REGISTRY@/never-pushed:1 AS unused
        FROM @REGISTRY@/tools:${VERSION%.*} AS tools-amd64
        FROM tools-${BUILDARCH} AS tools
        FROM @BASE@ AS wanted
        COPY --from=tools /tools /
        COPY --from=@REGISTRY@/mounted:1 /mounted /
        FROM unused
    """
    project.with_images("ci", recipe="target: wanted", files={"images/ci/Dockerfile": dockerfile})

    bases = project.pinbot("plan", "--json").images["ci"]["bases"]
    project.pinbot("build")

    assert bases == {name: images.digest_of(name) for name in bases}
    assert set(bases) == {project.base, f"{project.registry}/tools:1", f"{project.registry}/mounted:1"}


def test_one_dockerfiles_trouble_stops_only_its_image(project):
    dockerfiles = {
        "ci_typo": "FROM @BASE@\nRUN true\npushd /tmp\n",
        "ci_blank": "ARG BASE\nFROM $BASE\n",
        "ci_name": "FROM @REGISTRY@/Upper:1\n",
        "ci_absent": "FROM @BASE@\nCOPY absent.sh /\n",
        "ci_flag": "FROM @BASE@\nCOPY --push=EOF version /\n",
    }
    files = {f"images/{name}/Dockerfile": text for name, text in dockerfiles.items()}
    project.with_images("ci_sound", *dockerfiles, files=files)

    said = project.pinbot("bump", code=1).err

    assert [name for name, pin in project.proposed.items() if pin] == ["ci_sound"]
    assert "images/ci_typo/Dockerfile:3: 'pushd' is not an instruction" in said
    assert "images/ci_blank/Dockerfile:2: cannot tell which image '$BASE' is" in said
    assert "is not an image reference" in said and "'absent.sh' is not in the repository" in said
    assert "help: mend images/ci_flag/Dockerfile" in said


def test_a_child_gets_what_the_triggers_of_its_parent_and_base_copy(project, proxy):
    build = ["docker", "buildx", "build", "--push", f"--tag={project.registry}/onbuild:1", "-"]
    dockerfile = f"FROM {project.base}\nONBUILD COPY *.txt /\n"
    subprocess.run(build, input=dockerfile.encode(), env=project.env, check=True, capture_output=True)
    recipes = """
        [image ci_base]
        dockerfile: base/Dockerfile

        [image ci_child]
        dockerfile: child/Dockerfile
        args: BASE={image:ci_base}
        contexts: shared=shared
    """
    files = {
        "base/Dockerfile": "FROM @REGISTRY@/onbuild:1\nONBUILD COPY \\\n  app /x/\n",
        "child/Dockerfile": "ARG BASE\nFROM $BASE\nCOPY --from=shared c /\n",
        **{path: path for path in ("base/a.txt", "base/unused", "child/app/b", "child/unused", "shared/c", "shared/d")},
    }
    project.configure(recipes, files, pins="ci_base:\nci_child:")

    project.pinbot("bump")

    assert inside(project, "ci_child", "cat", "/a.txt", "/x/b", "/c") == "base/a.txtchild/app/bshared/c"
    project.merge()
    project.commit({"base/unused": "", "child/unused": "", "shared/d": ""})
    asked = []
    proxy.intercept = lambda request: asked.append(request.method) if "/onbuild/" in request.path else None
    assert reasons(project) == {}
    assert set(asked) == {"HEAD"}  # which Docker Hub does not count as a pull
    assert not project.pinbot("plan", "--changed", "--json").json["changed"]

    project.commit({"child/app/b": "", "shared/c": ""})
    assert reasons(project) == {"ci_child": "child/app/b, shared/c changed"}
    project.commit({"base/new.txt": ""})
    assert reasons(project)["ci_base"] == "base/new.txt added"


def test_the_frontend_is_an_input_and_is_pinned(project):
    def push_frontend(content):
        images.push_image(project.host, f"{project.namespace}/dockerfile", "1", files={"version": content})
        return project.pinbot("plan", "--json").images["ci"]

    project.with_images("ci", files={"images/ci/Dockerfile": "# syntax=@REGISTRY@/dockerfile:1\nFROM @BASE@\n"})
    first, second = push_frontend(b"1"), push_frontend(b"2")

    project.pinbot("build", code=1)  # for it is no real frontend

    digest = second["bases"][f"{project.registry}/dockerfile:1"]
    (log,) = (project.root / ".git/pinbot/logs").iterdir()
    assert first["fingerprint"] != second["fingerprint"]
    assert f"resolve image config for docker-image://{project.registry}/dockerfile@{digest}" in log.read_text()


def test_with_no_platforms_an_image_has_its_bases_only_one(project):
    repository = f"{project.namespace}/base"
    children = [images.push_image(project.host, repository, platform=f"linux/{arch}") for arch in ("arm64", "s390x")]
    images.push_index(project.host, repository, "arm", children[:1])
    images.push_index(project.host, repository, "two", children)
    files = {
        "images/ci_arm/Dockerfile": "FROM @REGISTRY@/base:arm\nCOPY version /\n",
        "images/ci_two/Dockerfile": "FROM @REGISTRY@/base:two\n",
        "child/Dockerfile": "ARG BASE\nFROM $BASE\n",
    }
    child = "[image ci_child]\ndockerfile: child/Dockerfile\nargs: BASE={image:ci_arm}"
    project.with_images("ci_arm", "ci_two", more=child, files=files)

    planned = project.pinbot("plan", "--json", code=1).images
    project.pinbot("build", "ci_arm")

    assert planned["ci_arm"]["platforms"] == planned["ci_child"]["platforms"] == ["linux/arm64"]
    assert "has no linux/amd64, only linux/arm64, linux/s390x" in planned["ci_two"]["reasons"][0]
    assert planned["ci_two"]["help"] == "set 'platforms' under [image ci_two]"


def test_an_lfs_file_is_fetched_or_refused(project, tmp_path):
    project.env["PATH"] = tools.path("git-lfs")
    project.git("lfs", "install", "--local")
    files = {".gitattributes": "version filter=lfs -text\n", "images/ci/version": "the weights\n"}
    project.with_images("ci", files=files)
    assert project.git("show", "HEAD:images/ci/version").startswith("version https://git-lfs")
    origin, project.root = project.root, tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", origin, project.root], env=project.env, check=True)
    project.git("lfs", "install", "--local", "--skip-smudge")

    project.git("config", "lfs.url", (tmp_path / "nowhere").as_uri())
    assert "Git LFS has no content here for images/ci/version" in project.pinbot("build", code=1).err

    project.git("config", "lfs.url", (origin / ".git").as_uri())
    project.pinbot("bump", env={"GIT_LFS_SKIP_SMUDGE": "1"})
    project.git("branch", "pinbot/bump", "origin/pinbot/bump")
    assert inside(project, "ci", "cat", "/version") == "the weights\n"


def test_a_name_that_is_not_utf8_can_be_a_reason(project, github):
    odd = os.fsdecode(b"images/ci/caf\xe9")
    project.with_images("ci", files={"images/ci/Dockerfile": "FROM @BASE@\nCOPY ${SET_BY_THE_BASE:-version} /\n"})
    project.pinbot("bump")
    project.merge()
    project.commit({odd: ""})

    project.pinbot("bump")

    (pull,) = github.open_pulls
    assert "xe9 added" in pull.body


def test_a_build_refuses_a_plan_whose_files_it_would_not_have(project, tmp_path):
    project.with_images("ci", files={".gitattributes": "version filter=sign\n"})
    (tmp_path / "plan.json").write_text(project.pinbot("plan", "--json").out)
    project.git("config", "filter.sign.smudge", "sed s/1/2/")

    assert "not those that were planned" in project.pinbot("build", "--plan", tmp_path / "plan.json", code=1).err
