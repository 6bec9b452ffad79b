"""`set` changes one value, or nothing."""

import resource

from support.faults import Reply
from support.project import INI

SHARED = """
    [jenkins]
    ci_tag: 1
    ci_cpu: @REGISTRY@/ci-cpu:%(ci_tag)s
    ci_gpu: @REGISTRY@/ci-gpu:%(ci_tag)s
"""


def test_sets_a_reference_that_resolves(project, push, pin):
    pin(ci_cpu="ci-cpu:1", ci_gpu="ci-gpu:1")
    before, digest = project.read(), push("ci-cpu:2")

    result = project.pinbot("set", "ci_cpu", f"{project.registry}/ci-cpu:2@{digest}")

    assert project.read() == before.replace("ci-cpu:1", f"ci-cpu:2@{digest}")
    assert f"ci-cpu:1 -> {project.registry}/ci-cpu:2" in result.err
    assert project.git("status", "--porcelain") == f" M {INI}"


def test_refuses_what_does_not_resolve_unless_offline(project, push, pin):
    pin(ci_cpu="ci-cpu:1")
    before, other = project.read(), push("ci-cpu:3")
    push("ci-cpu:2")

    assert "does not exist" in project.pinbot("set", "ci_cpu", f"{project.registry}/ci-cpu:9", code=1).err
    assert "not that digest" in project.pinbot("set", "ci_cpu", f"{project.registry}/ci-cpu:2@{other}", code=1).err
    assert project.read() == before
    project.pinbot("set", "ci_cpu", f"{project.registry}/ci-cpu:9", "--offline")
    assert project.read() == before.replace("ci-cpu:1", "ci-cpu:9")


def test_a_failed_look_up_changes_nothing(project, proxy, push, pin):
    pin(ci_cpu="ci-cpu:1")
    push("ci-cpu:2")
    proxy.intercept = lambda _: Reply(503, {"Retry-After": "0"})

    assert "503" in project.pinbot("set", "ci_cpu", f"{project.registry}/ci-cpu:2", code=3).err
    assert project.git("status", "--porcelain") == ""


def test_a_variable_moves_its_whole_group_or_none_of_it(project, push):
    project.commit({INI: SHARED})
    before = project.read()
    push("ci-cpu:2")

    assert "ci-gpu:2 does not exist" in project.pinbot("set", "ci_tag", "2", code=1).err
    assert project.read() == before
    push("ci-gpu:2")
    project.pinbot("set", "ci_tag", "2")
    assert project.read() == before.replace("ci_tag: 1", "ci_tag: 2")


def test_a_write_that_fails_halfway_leaves_the_old_file(project):
    project.commit({INI: "[pins]\nci: a/b:1\n" + "# a long comment\n" * 100})

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    options = {"preexec_fn": fill_the_disk, "env": {"PYTHONDONTWRITEBYTECODE": "1"}}
    result = project.pinbot("set", "ci", "a/b:2", "--offline", code=2, **options)

    assert "cannot write" in result.err and project.git("status", "--porcelain") == ""


def test_a_save_during_the_look_up_is_kept(project, proxy, push, pin):
    pin(ci_cpu="ci-cpu:1")
    push("ci-cpu:2")
    saved = project.read() + "# typed meanwhile\n"
    proxy.intercept = lambda _: project.write({INI: saved.encode()})

    project.pinbot("set", "ci_cpu", f"{project.registry}/ci-cpu:2")

    assert project.read() == saved.replace("ci-cpu:1", "ci-cpu:2")


def test_a_file_with_accents_is_read_in_an_ascii_locale(project):
    project.write({INI: "# Größe\n[pins]\nci_cpu: localhost:5000/ci-cpu:1\n".encode()})
    ascii = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    assert project.pinbot("get", "ci_cpu", env=ascii).out == "localhost:5000/ci-cpu:1\n"
