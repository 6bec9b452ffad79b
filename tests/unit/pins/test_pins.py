"""Pins, as people save and type them."""

import pytest

from support.project import INI

DIGEST = "sha256:" + "ab" * 32
PLAIN = "[pins]\nci_cpu: localhost:5000/ci-cpu:1\nci_gpu: localhost:5000/ci-gpu:1\n"
HABITS = {
    "windows line ends": PLAIN.replace("\n", "\r\n"),
    "old mac line ends": PLAIN.replace("\n", "\r"),
    "mixed line ends": PLAIN.replace("\n", "\r\n", 2),
    "no last line end": PLAIN.rstrip(),
    "byte-order mark": "\ufeff" + PLAIN,
    "capitals": PLAIN.replace("ci_", "CI_").replace("pins", "Pins"),
    "equals signs": PLAIN.replace(": ", " = "),
    "no spaces": PLAIN.replace(": ", ":"),
    "tabs and trailing spaces": PLAIN.replace(": ", "\t:\t").replace("\n", "  \n"),
    "no-break spaces": PLAIN.replace(": ", "\N{NO-BREAK SPACE}:\N{NO-BREAK SPACE}"),
    "indented keys": PLAIN.replace("ci_", "    ci_"),
    "values on the next line": PLAIN.replace(": ", ":\n    "),
    "double quotes": PLAIN.replace(": ", ': "').replace(":1", ':1"'),
    "single quotes and a comment": PLAIN.replace(": ", ": '").replace(":1", ":1'  ; it's new"),
    "comments": "# Größe: 100%\n" + PLAIN.replace("\n", "  # was localhost:5000/ci-cpu:1, see https://example.com\n"),
}


@pytest.mark.parametrize("text", HABITS.values(), ids=HABITS)
def test_a_habit_is_read_and_survives_an_edit(project, text):
    project.write({INI: text.encode()})

    assert project.pinbot("list", "--json").json == {
        "ci_cpu": "localhost:5000/ci-cpu:1",
        "ci_gpu": "localhost:5000/ci-gpu:1",
    }
    project.pinbot("set", "ci_gpu", "localhost:5000/ci-gpu:22", "--offline")
    assert (project.root / INI).read_bytes() == text.replace("ci-gpu:1", "ci-gpu:22").encode()


def test_a_key_that_several_sections_have_needs_its_section(project):
    project.write(
        {
            INI: f"""
                [x86_64]
                glibc = localhost:5000/glibc_x86_64@{DIGEST}  # 2026.01.01-1
                musl = localhost:5000/musl_x86_64@{DIGEST}  # 2026.01.01-1

                [aarch64]
                glibc = localhost:5000/glibc_aarch64@{DIGEST}  # 2026.01.01-1
            """
        }
    )

    assert list(project.pinbot("list", "--json").json) == ["x86_64.glibc", "musl", "aarch64.glibc"]
    assert project.pinbot("get", "aarch64.glibc").out == f"localhost:5000/glibc_aarch64@{DIGEST}\n"
    assert project.pinbot("get", "musl").out == project.pinbot("get", "x86_64.musl").out
    assert "choose from: x86_64.glibc, aarch64.glibc" in project.pinbot("get", "glibc", code=2).err


def test_variables_are_filled_in_and_are_not_pins(project):
    project.write(
        {
            INI: """
                [DEFAULT]
                host: localhost:5000
                image: %(host)s/ci-%(arch)s

                [arm]
                arch: arm
                ci_tag: 7  # weekly
                unused: 8
                ci_arm: %(image)s:%(CI_TAG)s

                [x86]
                arch: x86
                ci_x86: %(image)s:v1
                ci_next:
            """
        }
    )

    assert project.pinbot("list", "--json").json == {
        "ci_arm": "localhost:5000/ci-arm:7",
        "ci_x86": "localhost:5000/ci-x86:v1",
        "ci_next": None,
    }
    assert project.pinbot("get", "ci_tag").out == "7\n"


def test_the_file_is_found_by_flag_then_variable_then_usual_paths(project):
    paths = ["docker-images.ini", "ci/jenkins/docker-images.ini", "ci/docker-images.ini", "env.ini", "flag.ini"]
    project.write({"src/deep/.keep": ""})

    def write_and_get(number, *args, **options):
        project.write({paths[number]: f"[pins]\nci: localhost:5000/ci:{number}\n"})
        return project.pinbot(*args, "get", "ci", **options).out

    for number in range(3):
        assert write_and_get(number, cwd="src/deep") == f"localhost:5000/ci:{number}\n"
    assert write_and_get(3, env={"PINBOT_FILE": "env.ini"}) == "localhost:5000/ci:3\n"
    assert write_and_get(4, "-f", "flag.ini", env={"PINBOT_FILE": "env.ini"}) == "localhost:5000/ci:4\n"
    assert project.pinbot("get", "ci", "-f", "../env.ini", cwd="src").out == "localhost:5000/ci:3\n"
