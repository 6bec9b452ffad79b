"""Images that move together: children with their parent, and pins that share a tag."""

import threading

import pytest

from support import images
from support.project import INI


def results(result):
    return {name: image["result"] for name, image in result.images.items()}


class TestParents:
    @pytest.fixture(autouse=True)
    def family(self, project):
        recipes = """
            [image ci_child]
            dockerfile: images/ci_child/Dockerfile
            args: BASE={image:ci_base}

            [image ci_base]
            dockerfile: images/ci_base/Dockerfile
            checks: fit

            [check fit]
            run: test "$(cat /version)" != bad
        """
        files = {
            "images/ci_base/Dockerfile": "FROM @BASE@\nCOPY version /version\n",
            "images/ci_child/Dockerfile": "ARG BASE\nFROM $BASE\nCOPY version /own\n",
            "images/ci_base/version": "1\n",
            "images/ci_child/version": "1\n",
        }
        project.configure(recipes, files, pins="ci_base:\nci_child:")
        project.pinbot("bump")

    def versions(self, project):
        pin = project.proposed["ci_child"]
        return project.docker("run", "--rm", "--network=none", pin, "cat", "/version", "/own").split()

    def test_a_child_is_built_on_its_parents_candidate_or_else_its_pin(self, project):
        project.merge()
        assert not project.pinbot("plan", "--json").json["changed"]
        project.change("ci_base", 2)
        assert project.pinbot("plan", "--json").images["ci_child"]["reasons"] == ["parent ci_base changed"]
        (child,) = project.pinbot("status", "ci_child", "--json").json
        assert child["stale"] and child["reasons"] == ["parent ci_base changed"]

        project.pinbot("bump")

        assert self.versions(project) == ["2", "1"]

        project.merge()
        project.change("ci_child", 2)
        assert results(project.pinbot("bump", "--json")) == {"ci_base": "current", "ci_child": "proposed"}
        assert self.versions(project) == ["2", "2"]

    def test_the_commands_for_a_child_reach_its_build_on_the_parents_candidate(self, project):
        project.merge()
        own_check = "checks: own\n[check own]\nrun: grep -v 2 /version\n[image ci_base]"
        project.commit({INI: project.read().replace("[image ci_base]", own_check), "images/ci_base/version": "2\n"})
        (child,) = project.pinbot("status", "ci_child", "--json").json

        bump = project.pinbot(*child["next"].split()[1:], code=1)

        again = project.pinbot(*bump.err.partition("to reproduce it: pinbot ")[2].splitlines()[0].split(), code=1)
        assert "ci_child: check own on linux/amd64 failed" in again.err

        suggested = project.pinbot("promote", code=1).err.partition("see the log: 'pinbot ")[2].partition("'")[0]
        assert suggested == "validate ci_child"  # its parent is proposed by now
        assert "ci_child: check own on linux/amd64 failed" in project.pinbot(*suggested.split(), code=1).err

    def test_a_childs_earlier_build_comes_back_with_todays_reason_and_checks(self, project):
        project.merge()
        first = project.pins()
        project.change("ci_base", 2)
        project.pinbot("bump")
        project.merge()
        project.pinbot("set", "ci_base", first["ci_base"])
        project.commit({INI: project.read().replace("args: BASE", "checks: fit\nargs: BASE")}, "Go back")

        body = project.pinbot("bump", "--json").json["pull_request"]["body"]

        assert project.proposed["ci_child"].partition("@")[2] == first["ci_child"].partition("@")[2]
        assert "parent ci" in body
        assert "no pin yet" not in body
        assert "| fit |" in body

    def test_a_child_does_not_move_without_its_parent(self, project):
        project.merge()
        project.change("ci_base", "bad")

        result = project.pinbot("bump", code=1)

        assert "ci_child: it is built on ci_base, which failed" in result.err
        assert project.proposed == project.pins()
        assert sum(tag[0].isdigit() for tag in images.tags_of(project.host, f"{project.namespace}/ci-child")) == 1

    def test_a_waiting_child_follows_a_parent_that_is_bumped_by_name(self, project):
        project.change("ci_base", 2)

        project.pinbot("bump", "ci_base")

        assert self.versions(project) == ["2", "1"]


def test_a_child_does_not_wait_for_images_that_it_is_not_built_on(project, proxy):
    child = "[image ci_child]\ndockerfile: Dockerfile\nargs: BASE={image:ci_base}"
    files = {"Dockerfile": "ARG BASE\nFROM $BASE\nCOPY Dockerfile /\n"}
    project.with_images("ci_slow", "ci_base", more=child, files=files)
    child_is_built, waits = threading.Event(), []

    def hold_up_the_slow_one(request):
        if request.method == "PUT" and "/ci_child/manifests/fp-" in request.path:
            child_is_built.set()
        elif request.method == "PUT" and "/ci_slow/manifests/fp-" in request.path:
            waits.append(child_is_built.wait(120))

    proxy.intercept = hold_up_the_slow_one
    project.pinbot("build")

    assert waits == [True]


def test_a_failed_build_stops_its_children_and_theirs(project):
    recipes = "".join(f"[image ci_{n + 1}]\ndockerfile: Dockerfile\nargs: BASE={{image:ci_{n}}}\n" for n in range(2))
    files = {"Dockerfile": "ARG BASE\nFROM $BASE\n", "images/ci_0/Dockerfile": "FROM @BASE@\nRUN false\n"}
    project.with_images("ci_0", recipe="network: none", more=recipes, files=files)

    said = project.pinbot("build", code=1).err

    assert "ci_1: it is built on ci_0, which failed" in said and "ci_2: it is built on ci_1, which failed" in said
    assert said.count(": started") == 1


class TestPlatformsOfAFamily:
    def configure(self, project, parent, child):
        recipes = f"[image ci_base]\ndockerfile: Dockerfile\nargs: BASE=@BASE@\nplatforms: {parent}\n"
        recipes += f"[image ci_child]\ndockerfile: Dockerfile\nargs: BASE={{image:ci_base}}\nplatforms: {child}\n"
        project.configure(recipes, {"Dockerfile": "ARG BASE\nFROM $BASE\nCOPY Dockerfile /\n"})

    def test_a_child_waits_for_every_platform_of_its_parent(self, project):
        self.configure(project, "linux/amd64, linux/arm64", "linux/amd64")

        early = project.pinbot("build", "--platform", "linux/amd64", code=1)
        other = project.pinbot("build", "--platform", "linux/arm64", "--json")
        again = project.pinbot("build", "--platform", "linux/amd64", "--json")

        assert "ci_child: for its parent ci_base, staging has no build for linux/arm64" in early.err
        assert results(other) == {"ci_base": "built", "ci_child": "skipped"}
        assert results(again) == {"ci_base": "built", "ci_child": "built"}

    def test_a_platform_that_the_parent_lacks_is_refused_before_the_child_is_built(self, project):
        self.configure(project, "linux/amd64", "linux/arm64")

        said = project.pinbot("build", code=1).err

        assert "its parent ci_base has no linux/arm64" in said and "build ci_child" not in said


class TestSharedTag:
    OLD = "20260101-000000-0123abcde"
    PINS = f"ci_tag: {OLD}\nci_cpu: @REGISTRY@/ci-cpu:%(ci_tag)s\nci_gpu: @REGISTRY@/ci-gpu:%(ci_tag)s"
    RECIPES = """
        [template common]
        checks: fit

        [image ci_cpu]
        extends: common
        dockerfile: images/ci_cpu/Dockerfile

        [image ci_gpu]
        extends: common
        dockerfile: images/ci_gpu/Dockerfile

        [check fit]
        run: test "$(cat /version)" != bad
    """

    @pytest.fixture(autouse=True)
    def group(self, project):
        files = {}
        for name in ("cpu", "gpu"):
            images.push_image(project.host, f"{project.namespace}/ci-{name}", self.OLD, busybox=True)
            files[f"images/ci_{name}/Dockerfile"] = "FROM @BASE@\nCOPY version /version\n"
            files[f"images/ci_{name}/version"] = "1\n"
        project.configure(self.RECIPES, files, pins=self.PINS)

    @pytest.fixture
    def up_to_date(self, project):
        project.pinbot("bump")
        project.merge()

    def production_tags(self, project):
        return [images.tags_of(project.host, f"{project.namespace}/ci-{name}") for name in ("cpu", "gpu")]

    def stage(self, project, name, tag):
        images.push_image(
            project.host, f"{project.namespace}/staging/{name}", tag, busybox=True, files={"version": b"1"}
        )

    def test_an_unchanged_member_takes_the_new_tag_without_a_build(self, project, up_to_date):
        before = project.pins()
        project.change("ci_cpu", 2)

        result = project.pinbot("bump", "ci_cpu")

        after = project.proposed
        assert "build ci_gpu" not in result.err
        assert after["ci_gpu"] != before["ci_gpu"]
        assert images.digest_of(after["ci_gpu"]) == images.digest_of(before["ci_gpu"])
        assert images.digest_of(after["ci_cpu"]) != images.digest_of(before["ci_cpu"])
        moved = project.read().replace(before["ci_tag"], after["ci_tag"])
        assert project.git("show", f"pinbot/bump:{INI}").strip() == moved.strip()
        assert not project.pinbot("bump", "--json").json["changed"]
        project.merge()
        assert not project.pinbot("bump", "--json").json["changed"]

    def test_a_failed_or_held_member_stops_the_group_before_production(self, project):
        before = self.production_tags(project)
        project.change("ci_gpu", "bad")

        result = project.pinbot("bump", code=1)

        assert "ci_cpu: it shares its tag with ci_gpu, which failed" in result.err
        assert self.production_tags(project) == before

        project.commit({INI: project.read().replace("[image ci_gpu]", "[image ci_gpu]\nhold: the driver is too old")})
        result = project.pinbot("bump", "--json", env=project.without_engine())

        assert results(result) == {"ci_cpu": "held", "ci_gpu": "held"}
        assert "the driver is too old" in result.images["ci_cpu"]["reasons"][0]

    def test_a_tag_is_taken_for_every_member_or_for_none(self, project):
        new, before = "20260202-000000-4567abcde", self.production_tags(project)
        self.stage(project, "ci_cpu", new)
        assert f"ci_gpu has no tag '{new}'" in project.pinbot("bump", "ci_cpu", "--tag", new, code=1).err
        assert self.production_tags(project) == before

        self.stage(project, "ci_gpu", new)
        project.pinbot("bump", "ci_cpu", "--tag", new)

        assert project.proposed["ci_tag"] == new
        assert all(images.digest_of(project.proposed[name]) for name in ("ci_cpu", "ci_gpu"))


def test_a_member_that_holds_one_platform_gets_the_groups_tag_on_its_whole_index(project):
    old, docs = "20260101-000000-0123abcde", f"{project.namespace}/ci-docs"
    both = [images.push_image(project.host, docs, platform=each) for each in ("linux/amd64", "linux/arm64")]
    index, amd64 = images.push_index(project.host, docs, old, both)["digest"], both[0]["digest"]
    images.push_image(project.host, f"{project.namespace}/ci-cpu", old, busybox=True)
    pins = f"ci_tag: {old}\nci_cpu: @REGISTRY@/ci-cpu:%(ci_tag)s\nci_docs: @REGISTRY@/ci-docs:%(ci_tag)s@{amd64}"
    project.configure("[image ci_cpu]\ndockerfile: Dockerfile", {"Dockerfile": "FROM @BASE@\n"}, pins=pins)

    project.pinbot("bump")

    tagged = f"{project.registry}/ci-docs:{project.proposed['ci_tag']}"
    assert project.proposed["ci_docs"] == f"{tagged}@{amd64}" and old not in tagged
    assert images.digest_of(tagged) == index
    assert not project.pinbot("bump", "--json").json["changed"]


def test_a_waiting_member_that_holds_one_platform_keeps_its_index_under_the_next_tag(project):
    old, docs = "20260101-000000-0123abcde", f"{project.namespace}/ci-docs"
    both = [images.push_image(project.host, docs, platform=each) for each in ("linux/amd64", "linux/arm64")]
    images.push_index(project.host, docs, old, both)
    images.push_image(project.host, f"{project.namespace}/ci-cpu", old, busybox=True)
    pins = f"ci_tag: {old}\nci_cpu: @REGISTRY@/ci-cpu:%(ci_tag)s\n"
    pins += f"ci_docs: @REGISTRY@/ci-docs:%(ci_tag)s@{both[0]['digest']}"
    recipes = "[image ci_cpu]\ndockerfile: cpu/Dockerfile\n"
    recipes += "[image ci_docs]\ndockerfile: docs/Dockerfile\nplatforms: linux/amd64, linux/arm64"
    project.configure(recipes, {"cpu/Dockerfile": "FROM @BASE@\n", "docs/Dockerfile": "FROM @BASE@\n"}, pins=pins)
    project.pinbot("bump")
    first, amd64 = project.proposed["ci_docs"].split("@")
    project.commit({"cpu/Dockerfile": "FROM @BASE@\nENV VERSION=2\n"})

    project.pinbot("bump")

    second, digest = project.proposed["ci_docs"].split("@")
    assert second != first and digest == amd64
    assert images.digest_of(second) == images.digest_of(first) != amd64


def test_a_pin_with_no_dockerfile_moves_only_with_a_tag_that_has_its_platforms(project):
    production, staging = f"{project.namespace}/ci-cpu", f"{project.namespace}/staging/ci_cpu"
    both = [images.push_image(project.host, production, platform=each) for each in ("linux/amd64", "linux/arm64")]
    images.push_index(project.host, production, "1", both)
    images.push_image(project.host, staging, "2", busybox=True)
    project.configure("", pins="ci_cpu: @REGISTRY@/ci-cpu:1")
    assert "it moves only with --tag" in project.pinbot("bump", env=project.without_engine()).out
    assert "lacks linux/arm64" in project.pinbot("bump", "--tag", "2", code=1).err

    project.configure("[image ci_cpu]\nplatforms: linux/amd64", pins="ci_cpu: @REGISTRY@/ci-cpu:1")
    project.pinbot("bump", "--tag", "2")

    assert project.proposed["ci_cpu"] == f"{project.registry}/ci-cpu:2"
