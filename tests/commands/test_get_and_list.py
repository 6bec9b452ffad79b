"""`get` and `list`, which every CI job calls. tests/unit/pins has their other cases."""

import os
import re

from support.project import INI

PINS = """
    [pins]
    ci_cpu: localhost:5000/ci-cpu:1
    ci-gpu.12: localhost:5000/ci-gpu:1
    ci_new:
"""


def test_get_prints_the_reference_and_a_newline_without_the_network(project, proxy, pin):
    pin(ci_cpu="ci-cpu:1")

    result = project.pinbot("get", "CI_CPU", env=project.without_engine())

    assert (result.out, result.err) == (f"{project.registry}/ci-cpu:1\n", "")
    assert proxy.requests == []


def test_look_ups_import_no_heavy_library(project):
    project.write({INI: PINS})

    for command in (["get", "ci_cpu"], ["resolve", "--lookup-only", "ci_cpu"], ["list"]):
        imported = re.findall(r"\| +([\w.]+)\n", project.pinbot(*command, env={"PYTHONPROFILEIMPORTTIME": "1"}).err)
        assert "configparser" in imported
        assert not {"requests", "docker", "github", "rich", "dataclasses", "subprocess"} & set(imported)


def test_list_has_three_forms(project):
    project.write({INI: PINS + "    [image ci_arm]\n"})

    assert project.pinbot("list").out.splitlines() == [
        "ci_cpu     localhost:5000/ci-cpu:1",
        "ci-gpu.12  localhost:5000/ci-gpu:1",
        "ci_new     (not built yet)",
        "ci_arm     (not built yet)",
    ]
    assert project.pinbot("list", "--json").json == {
        "ci_cpu": "localhost:5000/ci-cpu:1",
        "ci-gpu.12": "localhost:5000/ci-gpu:1",
        "ci_new": None,
        "ci_arm": None,
    }
    assert project.pinbot("list", "--env").out == "CI_CPU=localhost:5000/ci-cpu:1\nCI_GPU_12=localhost:5000/ci-gpu:1\n"


def test_a_closed_pipe_is_no_error_to_report(project):
    project.write({INI: PINS})
    reader, writer = os.pipe()
    os.close(reader)

    assert project.pinbot("list", stdout=writer, code=141).err == ""
    os.close(writer)
