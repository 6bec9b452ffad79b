"""`set --offline` changes one value, or nothing."""

import pytest

from support.project import INI

SHARED = """
    [jenkins]
    ci_tag: 1
    ci_cpu: @REGISTRY@/ci-cpu:%(ci_tag)s
    ci_gpu: @REGISTRY@/ci-gpu:%(ci_tag)s
"""


@pytest.mark.parametrize(
    ("name", "value", "help"),
    [
        ("ci_cpu", "2", "/ci-cpu:2"),
        ("ci_cpu", "a/b:2\nci_evil: a/c:1", "several lines"),
        ("ci_tag", "2@sha256:" + "0" * 64, "only the tag, with no digest"),
        ("ci_cpuu", "a/b:2", "did you mean 'ci_cpu'?"),
    ],
)
def test_wrong_arguments_change_nothing(project, name, value, help):
    project.commit({INI: SHARED})

    assert help in project.pinbot("set", name, value, "--offline", code=2).err
    assert project.git("status", "--porcelain") == ""


def test_a_pin_that_uses_a_variable_is_written_out_in_full(project):
    project.commit({INI: SHARED})
    before = project.read()

    project.pinbot("set", "ci_gpu", f"{project.registry}/ci-gpu:2", "--offline")

    assert project.read() == before.replace("ci-gpu:%(ci_tag)s", "ci-gpu:2")


def test_an_image_without_a_line_gets_one(project):
    project.commit({INI: "[pins]\nci_cpu: a/b:1\n\n# The recipes\n[image ci_gpu]\n"})

    project.pinbot("set", "ci_gpu", "a/c:1", "--offline")

    assert project.read() == "[pins]\nci_cpu: a/b:1\nci_gpu: a/c:1\n\n# The recipes\n[image ci_gpu]\n"


def test_the_file_is_replaced_whole_and_keeps_its_mode_and_link(project):
    project.write({"ci/real.ini": "[pins]\nci: a/b:1\n"})
    (project.root / "ci/real.ini").chmod(0o640)
    (project.root / INI).symlink_to("real.ini")

    with (project.root / INI).open() as opened_before:
        project.pinbot("set", "ci", "a/b:2", "--offline")
        assert opened_before.read() == "[pins]\nci: a/b:1\n"

    assert project.read("ci/real.ini") == "[pins]\nci: a/b:2\n" and (project.root / INI).is_symlink()
    assert (project.root / INI).stat().st_mode & 0o777 == 0o640
