"""Recipes, as `plan` reads them."""

import pytest

from support.project import INI

FILES = {"images/Dockerfile": "FROM @BASE@ AS slim\nFROM slim AS full\n"}
AMD64, ARM64 = "linux/amd64", "linux/arm64"


@pytest.fixture
def plan(project):
    def run(recipes, *names, pins="", **options):
        project.configure(recipes, FILES, pins=pins)
        return project.pinbot("plan", "--json", *names, **options).images

    return run


def test_axes_multiply_a_recipe_less_what_is_excluded(plan):
    images = plan("""
        [image gpu_{cu}_py{python}]
        dockerfile: images/Dockerfile
        cuda: 12.4.1, 13.0
        matrix.python: 3.12, 3.13
        exclude:
            cuda=12.4.1 python=3.13
        args:
            PYTHON={python}
            WHEELS=whl/{cu}
            JSON={"kept": "{braces}"}
    """)

    assert list(images) == ["gpu_cu124_py3.12", "gpu_cu130_py3.12", "gpu_cu130_py3.13"]
    assert images["gpu_cu124_py3.12"]["args"] == {
        AMD64: {"CUDA_VERSION": "12.4.1", "PYTHON": "3.12", "WHEELS": "whl/cu124", "JSON": '{"kept": "{braces}"}'}
    }


def test_arguments_can_be_for_one_platform_or_axis_value(plan):
    images = plan("""
        [image gpu_{cu}]
        dockerfile: images/Dockerfile
        cuda: 12.4, 13.0
        platforms: linux/amd64, linux/arm64
        args: GCC=12
        args.cu130: GCC=14
        args.linux/aarch64: SVE=on
    """)

    assert images["gpu_cu124"]["args"][AMD64] == {"CUDA_VERSION": "12.4", "GCC": "12"}
    assert images["gpu_cu130"]["args"][ARM64] == {"CUDA_VERSION": "13.0", "GCC": "14", "SVE": "on"}


def test_templates_give_keys_and_merge_arguments(plan):
    images = plan("""
        [template common]
        dockerfile: images/Dockerfile
        target: slim
        args:
            A=common
            B=common
            C=common

        [template arm]
        extends: common
        platforms: linux/arm64
        args: B=arm

        [image ci_arm]
        extends: arm, common
        target: full
        args: C=own

        [image ci_cpu]
        extends: common
    """)

    assert images["ci_arm"]["args"] == {ARM64: {"A": "common", "B": "arm", "C": "own"}}
    assert images["ci_cpu"]["args"] == {AMD64: {"A": "common", "B": "common", "C": "common"}}
    assert [image["settings"]["target"] for image in images.values()] == ["full", "slim"]


def test_values_read_the_environment_and_nothing_else_is_special(plan):
    recipes = """
        [DEFAULT]
        target: slim

        [image ci]
        dockerfile: images/Dockerfile
        args:
            SET=${LLVM:-17}
            EMPTY=${NOTHING:-fallback}
            UNSET=${ABSENT:-}
            SHELL=$HOME
            FORMAT=%(target)s 100%
            FLAGS=-O2 #fast; really
            QUOTED="a, B=c"
        checks: unit

        [check unit]
        run: echo ${ONLY_IN_THE_CONTAINER}
        metric.time: ${took} ([0-9]+)
    """

    image = plan(recipes, env={"LLVM": "18", "NOTHING": ""})["ci"]

    assert image["args"][AMD64] == {
        "SET": "18",
        "EMPTY": "fallback",
        "UNSET": "",
        "SHELL": "$HOME",
        "FORMAT": "%(target)s 100%",
        "FLAGS": "-O2 #fast; really",
        "QUOTED": "a, B=c",
    }
    assert "target" not in image["settings"]


def test_a_recipe_as_people_type_it_means_the_same(project, plan):
    tidy = plan("""
        [image gpu_{cu}]
        dockerfile: images/Dockerfile
        cuda: 12.4, 13.0
        platforms: linux/amd64, linux/arm64
        args: A=1
        max_age: 30d
        checks: unit

        [check unit]
        run: true
        gpu: yes
    """)
    head = project.read().partition("[image")[0]
    typed = """\
[Image  GPU_{CU}]
  Dockerfile = ".\\images\\Dockerfile"
  CONTEXT = ./images/
  CUDA =
      12.4,
      # 12.8
      '13.0',
  platforms = Linux/ARM64/v8 linux/x86_64
  args = A = "1"
  max_age = 30 D
  checks = Unit

[CHECK unit]
run=true
gpu=True"""
    project.commit({INI: f"\ufeff{head}{typed}".replace("\n", "\r\n").encode()})

    images = project.pinbot("plan", "--json").images

    assert {name: image["fingerprint"] for name, image in images.items()} == {
        name: image["fingerprint"] for name, image in tidy.items()
    }


def test_parents_come_first_and_names_may_be_globs(project, plan):
    images = plan("""
        [image child]
        dockerfile: images/Dockerfile
        args: BASE={image:parent}

        [image parent]
        dockerfile: images/Dockerfile

        [image other]
        dockerfile: images/Dockerfile
        hold: until the new
            linker is out
    """)

    assert list(images) == ["parent", "other", "child"] and images["child"]["parents"] == {"parent": ""}
    assert (images["other"]["action"], images["other"]["reasons"]) == ("held", ["until the new linker is out"])
    assert list(project.pinbot("plan", "--json", "OTH*").images) == ["other"]


def test_variants_can_share_a_repository_through_their_tags(project):
    recipe = """
        [image ci_{flavour}]
        dockerfile: images/Dockerfile
        matrix.flavour: a, b
        production: @REGISTRY@/shared
        tag: {flavour}-{stamp}
    """
    project.configure(recipe, FILES)

    project.pinbot("bump")

    assert project.proposed["ci_a"].startswith(f"{project.registry}/shared:a-20")
    assert project.proposed["ci_b"].startswith(f"{project.registry}/shared:b-20")
