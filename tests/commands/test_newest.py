"""Which tag `--tag newest` takes from staging."""

from support import images
from support.faults import Reply
from support.project import INI

JANUARY, FEBRUARY, MARCH = "20260101-000000-fffffffff", "20260201-000000-123456789", "20260301-000000-0a1b2c3d"


def plan(project):
    return project.pinbot("plan", "--tag", "newest", "--json").images


def test_skips_other_variants_old_builds_and_tags_that_are_gone(project, proxy, push, pin):
    push("ci:5.1.0-ubuntu22.04", created="2026-01-01T00:00:00Z")
    push("staging/ci:20.04.1-ubuntu22.04", created="2021-01-01T00:00:00Z")
    for tag in ("5.2.0-ubuntu22.04", "5.3.0-ubuntu22.04", "5.4.0-ubuntu24.04", "latest"):
        push(f"staging/ci:{tag}", created="2026-02-01T00:00:00Z")
    proxy.intercept = lambda request: Reply(404) if "/manifests/5.3.0" in request.path else None
    pin(ci="ci:5.1.0-ubuntu22.04")

    planned, status = project.pinbot("plan", "--tag", "newest", "--json"), project.pinbot("status", "--json")

    assert planned.images["ci"]["tag"] == status.json[0]["newer_tag"] == "5.2.0-ubuntu22.04"
    for said in (planned.err, status.err):
        assert "warning: ci: skipped 20.04.1-ubuntu22.04: it was built on 2021-01-01, before the pinned" in said
        assert "warning: ci: skipped 5.3.0-ubuntu22.04: it is listed, but gone" in said


def test_skips_a_build_that_failed_under_another_ini_unless_it_is_named(project, push, pin):
    push(f"ci:{JANUARY}", busybox=True)
    push(f"staging/ci:{FEBRUARY}", busybox=True)
    pin("[image ci]\nchecks: unit\n[check unit]\nrun: false", ci=f"ci:{JANUARY}")
    project.pinbot("validate", "--tag", FEBRUARY, code=1)
    pin(ci=f"ci:{JANUARY}")

    result = project.pinbot("bump", "--tag", "newest", "--json")

    assert result.json["changed"] is False and "failed validation (check unit on linux/amd64" in result.err
    assert project.pinbot("status", "--json").json[0]["newer_tag"] is None
    project.pinbot("bump", "--tag", FEBRUARY)
    assert plan(project)["ci"]["action"] == "proposed"


def test_a_pin_on_one_platform_of_an_index_is_sound_and_stays_there(project, push, pin):
    def amd64_of(name):
        return images.manifest_of(f"{project.registry}/{name}")["manifests"][0]["digest"]

    for name in ("ci:1", "staging/ci:2"):
        push(name, "linux/amd64", "linux/arm64", busybox=True)
    pin("[image ci]\nplatforms: linux/amd64, linux/arm64", ci=f"ci:1@{amd64_of('ci:1')}")
    project.pinbot("check")

    project.pinbot("bump", "--tag", "newest")

    assert project.proposed["ci"] == f"{project.registry}/ci:2@{amd64_of('staging/ci:2')}"
    assert plan(project)["ci"]["action"] == "proposed"
    project.merge()
    assert project.pinbot("check", "--json").json == []
    assert project.pinbot("plan", "--tag", "2", "--json").images["ci"]["action"] == "current"


def test_a_second_tag_on_the_pinned_digest_is_no_change(project, push, pin):
    push(f"ci:{JANUARY}")
    push(f"staging/ci:{JANUARY}")
    images.retag(f"{project.registry}/staging/ci:{JANUARY}", FEBRUARY)
    pin(ci=f"ci:{JANUARY}")

    assert project.pinbot("bump", "--tag", "newest", "--json").json["changed"] is False
    assert project.git("branch") == "* main"


def test_a_group_takes_the_newest_tag_that_every_member_has(project, push):
    for name in (f"a:{JANUARY}", f"b:{JANUARY}", f"new/a:{FEBRUARY}", f"new/b:{FEBRUARY}", f"new/a:{MARCH}"):
        push(name)
    pins = f"tag: {JANUARY}\na: @REGISTRY@/a:%(tag)s\nb: @REGISTRY@/b:%(tag)s"
    project.commit({INI: f"[pins]\n{pins}\n[pinbot]\nstaging: @REGISTRY@/new/{{name}}\n"})

    assert [image["tag"] for image in plan(project).values()] == [FEBRUARY, FEBRUARY]


def test_status_names_a_later_stamp_without_reading_its_image(project, proxy, push, pin):
    push(f"ci:{JANUARY}")
    push(f"staging/ci:{FEBRUARY}")
    pin(ci=f"ci:{JANUARY}")
    proxy.requests.clear()

    assert project.pinbot("status", "--json").json[0]["newer_tag"] == FEBRUARY
    assert [each.path.rpartition("/ci/")[2] for each in proxy.requests if "/staging/" in each.path] == ["tags/list"]


def test_each_base_is_offered_only_its_own_builds(project, github, push, pin):
    def offered():
        return plan(project)["ci"]["tag"], project.pinbot("status", "--json").json[0]["newer_tag"]

    push(f"ci:{JANUARY}")
    project.write({"Dockerfile": "FROM @BASE@\n"})
    pin("[image ci]\ndockerfile: Dockerfile", settings="base: main, release/*", ci=f"ci:{JANUARY}")
    project.git("switch", "--quiet", "--create", "release/1")
    on_release = project.commit({"Dockerfile": "FROM @BASE@\nENV RELEASE=1\n"})
    project.git("push", "--quiet", str(github.bare), "release/1")
    project.git("switch", "--quiet", "main")
    of_main = f"20260201-000000-{project.commit({'README': 'More'})[:9]}"
    push(f"staging/ci:{of_main}")  # as the project's own CI would
    push(f"staging/ci:20260301-000000-{on_release[:9]}")
    project.commit({"README": "Still more"})

    project.git("switch", "--quiet", "release/1")
    project.pinbot("build")
    of_release = max(tag for tag in images.tags_of(project.host, f"{project.namespace}/staging/ci") if tag[0] == "2")
    assert offered() == (of_release, of_release)

    project.git("switch", "--quiet", "main")
    assert offered() == (of_main, of_main)
    assert project.pinbot("plan", "--tag", of_release, "--json").images["ci"]["action"] == "take"

    project.git("branch", "--delete", "--force", "release/1")  # which leaves a clone as CI makes it
    (project.root / ".git/shallow").write_text(project.git("rev-parse", "HEAD") + "\n")
    project.git("update-ref", "-d", "refs/remotes/origin/release/1")
    project.git("reflog", "expire", "--expire=all", "--all")
    project.git("gc", "--quiet", "--prune=now")
    assert plan(project)["ci"]["tag"] == of_main
