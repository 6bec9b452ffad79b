"""What `check` finds without a registry."""

import pytest

from support.project import INI

OLD, NEW = "20260101-000000-0a1b2c3d4", "20260202-000000-4d3c2b1a0"


def findings(project, *flags, level="error", code=None):
    code = int(level == "error") if code is None else code
    found = project.pinbot("check", "--json", *flags, code=code).json
    return [finding["message"] for finding in found if finding["level"] == level]


def passes(project, *flags):
    return findings(project, *flags, code=0) == []


def test_declared_repositories_decide_what_is_staging_and_what_is_a_pins_own(project, pin):
    recipes = "[image a]\nstaging: @REGISTRY@/candidates\n[image c]\nproduction: @REGISTRY@/elsewhere"
    pin(recipes, a="candidates:1", b="elsewhere:1", c="elsewhere:2")

    found = project.pinbot("check", "--offline", "--json", code=1).json

    assert [(each["name"], each["level"]) for each in found] == [("a", "error"), ("b", "warning")]


def test_a_copy_of_a_moving_tag_needs_the_digest(project, pin):
    digest = f"sha256:{'a' * 64}"
    project.write({"ci.yml": "image: @REGISTRY@/up:main\n"})
    pin("[image up]\nfollow: main", settings="copies: ci.yml", up=f"up:main@{digest}")

    assert "has no digest, so it follows the moving tag" in findings(project, "--offline")[0]
    project.write({"ci.yml": f"image: @REGISTRY@/up:main@{digest}\n"})
    assert passes(project, "--offline")


def test_a_recipe_that_cannot_be_built_is_an_error(project, pin):
    pin("[image a]\ndockerfile: gone/Dockerfile\n[image b]\ncuda: 13.0\ncuda_archs: sm_70")

    first, second = findings(project, "--offline")

    assert first == "a: there is no file 'gone/Dockerfile'" and "cannot compile for sm_70" in second


@pytest.mark.parametrize(("older", "newer"), [(OLD, NEW), ("999", "1007"), ("cuda12.9", "cuda12.10"), ("old", "new")])
def test_a_pin_may_not_move_backwards(project, pin, older, newer):
    first = pin(ci=f"ci:{older}")
    base = pin(ci=f"ci:{newer}")
    assert passes(project, "--offline", "--against", first)

    pin(ci=f"ci:{older}")

    assert findings(project, "--offline", "--against", base) == [f"ci: it moved backwards, from {newer} to {older}"]


def test_a_refactor_that_moves_every_pin_backwards_fails(project):
    base = project.commit({"docker-images.ini": f"[pins]\na: localhost:1/a:{NEW}\nb: localhost:1/b:{NEW}\n"})
    refactored = f"[jenkins]\ntag: {OLD}\na: localhost:1/a:%(tag)s\nb: localhost:1/b:%(tag)s\n"
    project.git("rm", "docker-images.ini")
    project.commit({INI: refactored})

    assert [message[:21] for message in findings(project, "--offline", "--against", base)] == [
        "a: it moved backwards",
        "b: it moved backwards",
    ]


def test_a_revert_may_move_a_pin_backwards_but_excuses_no_other(project, pin):
    pin(a=f"a:{OLD}", b=f"b:{NEW}")
    base = pin(a=f"a:{NEW}", b=f"b:{NEW}")
    project.git("revert", "--no-edit", "HEAD")
    assert passes(project, "--offline", "--against", base)

    pin(a=f"a:{OLD}", b=f"b:{OLD}")

    assert [message[0] for message in findings(project, "--offline", "--against", base)] == ["b"]


def test_a_branch_that_is_only_behind_has_moved_nothing(project, pin):
    fork = pin(ci=f"ci:{OLD}")
    pin(ci=f"ci:{NEW}")
    project.git("switch", "--create", "feature", fork)
    project.commit({"README": "unrelated"})

    assert passes(project, "--offline", "--against", "main")


@pytest.mark.parametrize("files", [{}, {INI: "[pins]\n<<<<<<< HEAD\n"}], ids=["absent", "broken"])
def test_a_file_that_cannot_be_compared_with_is_a_warning(project, pin, files):
    base = project.commit(files)
    pin(ci="ci:1")

    assert "no pin is compared with" in findings(project, "--offline", "--against", base, level="warning")[0]
    assert "'mian' is not a commit" in project.pinbot("check", "--offline", "--against", "mian", code=2).err


def test_warns_of_slips_that_leave_the_file_readable(project):
    pins = f"ci_cpu: @REGISTRY@/ci-cpu\nci_lint: @REGISTRY@/ci-lint:1\nci_wasm: {OLD}"
    project.configure("[image ci_lint]", pins=pins)

    assert findings(project, "--offline", level="warning") == [
        "ci_cpu: it follows 'latest', so it can change with no commit",
        "ci_wasm is only a tag, and no pin uses it",
    ]


def test_a_pin_behind_its_inputs_is_a_warning(project, pin):
    project.write({"image/Dockerfile": "FROM scratch\nCOPY file /\n", "image/file": "1"})
    pin("[image ci]\ndockerfile: image/Dockerfile", ci="ci:1")
    assert findings(project, "--offline", level="warning") == []

    project.commit({"image/file": "2"})

    [message] = findings(project, "--offline", level="warning")
    assert message.startswith("ci is behind its inputs: ") and "image/file" in message


def test_mentions_the_text_that_a_bump_would_leave_alone(project, pin):
    text = f"a: @REGISTRY@/ci:cache\nb:\n  repository: @REGISTRY@/ci\n  version: {NEW}\nc: <tag>{OLD}</tag>\n"
    project.write({"deploy/values.yml": text, "../outside": ""})
    (project.root / "deploy/link").symlink_to("../../outside")
    pin(ci=f"ci:{OLD}")
    pin(ci=f"ci:{NEW}", settings="copies: deploy")

    found = findings(project, "--offline", level="warning")

    assert [message.replace(f"{project.registry}/", "") for message in found] == [
        "copies: deploy/link is a link to no file of the repository, so it is left alone",
        "ci:cache is not known as a value of ci, so it is left alone",
        f"ci:{NEW} may be a copy of ci, but is left alone: 'version' may not be its tag",
        f"{OLD} is from ci, but is left alone: pinbot cannot read this form",
    ]


def test_a_file_named_outright_must_hold_a_pin(project, pin):
    project.write({"data.py": "TAG = 'split over two strings'\n", "docs/index.md": "No pin here.\n"})
    pin(ci_cpu="ci-cpu:1", settings="copies: data.py, gone.py, docs/*.md, *.groovy")

    found = project.pinbot("check", "--offline", "--json", code=1).json

    assert [(each["level"], each["message"]) for each in found] == [
        ("error", "copies: data.py holds no pin"),
        ("error", "copies: gone.py does not exist"),
        ("warning", "copies: *.groovy matches no file"),
    ]
    assert project.read().splitlines()[found[0]["line"] - 1].startswith("copies:")
