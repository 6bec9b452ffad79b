"""`layers: reuse`. tests/unit/contents/test_patch.py has what goes into the added layer."""

import random
import shutil
import time

from support import images
from support.faults import Reply
from support.images.export import export
from support.images.members import tar
from support.images.trees import tree
from support.project import INI

RECIPE = "layers: reuse\nnetwork: none"


def bump(project, *flags):
    said = project.pinbot("bump", *flags).err
    project.merge()
    return said


def layers(reference, platform=None):
    return images.config_of(reference, platform)["rootfs"]["diff_ids"]


def plain_build(project, name):
    return f"{project.registry}/staging/{name}@{images.config_of(project.pins()[name])['dev.pinbot.reuse']['plain']}"


def exported(project, reference):
    """Each path's header less its time, its content less the time in a .pyc, and all the paths of its inode."""
    found, inodes = {}, {}
    with export(project, reference) as archive:
        for member in archive:
            real = archive.getmember(member.linkname) if member.islnk() else member
            content = archive.extractfile(real).read() if real.isfile() else (real.linkname, real.devminor)
            if real.name.endswith(".pyc"):
                source = archive.getmember(real.name.partition("__pycache__")[0] + "m.py")
                content = int.from_bytes(content[8:12], "little") == int(source.mtime), content[12:]
            xattrs = {key: value for key, value in real.pax_headers.items() if "xattr" in key}
            inodes.setdefault(real.name, []).append(member.name)
            found[member.name] = real.type, real.mode, real.uid, real.gid, xattrs, content, inodes[real.name]
    return found


def test_the_engine_exports_the_same_files_as_for_the_plain_build(project):
    def trees(time):
        members = [member for seed in range(20) for member in tree(seed, f"tree{seed}", time)]
        return {"images/ci/trees.tar": tar(*members)}

    dockerfile = {"images/ci/Dockerfile": "FROM @BASE@\nADD trees.tar /\n"}
    project.with_images("ci", recipe=RECIPE, files=dockerfile | trees(100))
    assert "the plain build, as there is no pinned image" in bump(project)

    for moment in (200, 300):
        before = layers(project.pins()["ci"])
        project.commit(trees(moment))
        assert "the pinned image's and what changed; runners pull" in bump(project)

        config = images.config_of(project.pins()["ci"])
        assert config["rootfs"]["diff_ids"][:-1] == before
        assert sum(not step.get("empty_layer") for step in config["history"]) == len(before) + 1
        assert "moby.buildkit.cache.v0" not in config
        expected = exported(project, plain_build(project, "ci"))
        assert exported(project, project.pins()["ci"]) == expected
        assert len({kind for kind, *_ in expected.values()}) == 6
        assert any(xattrs for *_, xattrs, _, _ in expected.values())


def test_a_family_reuses_its_layers_and_a_new_machine_the_plain_builds_cache(project, proxy):
    child = f"[image child]\ndockerfile: child/Dockerfile\nargs: BASE={{image:ci}}\n{RECIPE}\n"
    files = {"child/Dockerfile": "ARG BASE\nFROM $BASE\nRUN cp /version /seen\n"}
    project.with_images("ci", recipe=RECIPE, more=child, files=files, settings="keep: 1s")
    bump(project)
    first = project.pins()

    # A run that stops after the build makes no candidate of it, and the next does not build it again.
    project.change("ci", 2)
    proxy.intercept = lambda request: (
        Reply(403) if request.method == "PUT" and request.path.endswith("-amd64") else None
    )
    project.pinbot("build", "ci", code=3)
    proxy.intercept = None
    assert "build ci (linux/amd64): staging has it already" in bump(project)

    second = project.pins()
    assert [layers(second[name])[:-1] for name in first] == [layers(pin) for pin in first.values()]
    assert project.docker("run", "--rm", "--network=none", second["child"], "cat", "/seen") == "2\n"
    assert {image["action"] for image in project.pinbot("plan", "--json").images.values()} == {"current"}

    # A later build takes the cache's tag. Then nothing but the pin leads to its plain build.
    cache = plain_build(project, "ci")
    project.change("ci", 3)
    project.pinbot("build", "ci")
    time.sleep(1)
    project.pinbot("prune", "--production", "--yes")
    assert images.digest_of(cache) and images.parts_of(second["ci"])

    shutil.rmtree(project.root / ".git/pinbot")
    project.change("ci", 4)
    proxy.requests.clear()
    project.pinbot("build", "ci")
    asked = [request for request in proxy.requests if request.path.endswith(cache.partition("@")[2])]
    assert any("buildkit" in request.headers.get("User-Agent", "").lower() for request in asked)

    said = bump(project, "--force")
    assert "of ci (linux/amd64): the plain build, as --force was given" in said
    assert "dev.pinbot.reuse" not in images.config_of(project.pins()["child"])


def test_each_platform_has_its_own_layer_and_without_the_key_the_saving_is_estimated(project, github):
    def content(megabytes, seed):
        return random.Random(seed).randbytes(int(megabytes * 1_000_000))

    platforms = "linux/amd64", "linux/arm64"
    files = {"images/ci/Dockerfile": "FROM scratch\nCOPY big version /\n", "images/ci/big": content(1.5, 1)}
    project.with_images("ci", recipe=f"platforms: {', '.join(platforms)}\n#layers", files=files)
    bump(project)
    project.change("ci", 2)
    project.pinbot("bump")
    assert "with `layers: reuse`, an estimated 2 B in place of 1.5 MB" in github.open_pulls[0].body
    project.merge()

    before = project.pins()["ci"]
    project.commit({INI: project.read().replace("#layers", "layers: reuse"), "images/ci/version": "3\n"})
    project.pinbot("bump")
    assert "estimated" not in github.open_pulls[0].body
    project.merge()
    assert all(layers(project.pins()["ci"], each)[:-1] == layers(before, each) for each in platforms)

    project.commit({"images/ci/big": content(1.5, 1)[:900_000], "images/ci/version": content(0.4, 2)})
    assert bump(project).count("the plain build, as the added layers would pass a quarter of the image") == 2


def test_a_failure_of_the_reused_image_keeps_its_plain_build_out_of_the_cache(project):
    check = "[check version]\nrun: grep -qv 2 /version"
    project.with_images("ci", recipe=f"{RECIPE}\nchecks: version", more=check)
    bump(project)
    project.change("ci", 2)
    assert "what changed" in project.pinbot("bump", code=1).err

    project.change("ci", 3)
    assert project.pinbot("plan", "--json").images["ci"]["no_cache"]
