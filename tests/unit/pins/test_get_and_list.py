"""What `get` and `list` make of names, revisions and odd files."""

from support.project import INI

PINS = """
    [pins]
    ci_cpu: localhost:5000/ci-cpu:1
    ci-gpu.12: localhost:5000/ci-gpu:1
    ci_new:
"""


def test_get_suggests_the_nearest_name(project):
    project.write({INI: PINS})
    assert "did you mean 'ci_cpu'?" in project.pinbot("get", "cicpu", code=2).err

    project.write({INI: PINS + "    [image ci_arm]\n"})
    assert "did you mean 'ci_arm'?" in project.pinbot("get", "ciarm", code=2).err


def test_get_of_an_image_that_is_not_built_prints_nothing(project):
    project.write({INI: PINS + "    [image ci_arm]\n"})

    for name in ("ci_new", "ci_arm"):
        result = project.pinbot("get", name, code=1)
        assert result.out == "" and f"'pinbot bump {name}'" in result.err


def test_get_does_not_need_what_the_recipes_need(project):
    project.write({INI: PINS + "    [image ci_cpu]\n    args: MIRROR=${ONLY_WHERE_IT_IS_BUILT}\n"})

    assert project.pinbot("get", "ci_cpu").out == "localhost:5000/ci-cpu:1\n"


def test_get_at_a_revision_finds_the_file_where_it_then_was(project):
    project.commit({"docker-images.ini": PINS})
    project.git("tag", "v1")
    (project.root / "ci").mkdir()
    project.git("mv", "docker-images.ini", INI)
    project.commit()
    project.commit({INI: PINS.replace("cpu:1", "cpu:2")})
    project.write({INI: PINS.replace("cpu:1", "cpu:3")})

    found = [project.pinbot("get", "ci_cpu", "--at", revision).out for revision in ("v1", "HEAD~", "HEAD")]

    assert found == [f"localhost:5000/ci-cpu:{tag}\n" for tag in (1, 1, 2)]
    assert "'v2' is not a commit" in project.pinbot("get", "ci_cpu", "--at", "v2", code=2).err


def test_list_refuses_two_pins_for_one_variable(project):
    project.write({INI: PINS + "    ci-cpu: localhost:5000/other:1\n"})

    result = project.pinbot("list", "--env", code=2)

    assert result.out == "" and "would both be $CI_CPU" in result.err


def test_list_warns_of_a_file_without_pins(project):
    project.write({INI: ""})

    result = project.pinbot("list", "--json")

    assert result.json == {} and "holds no pin" in result.err
