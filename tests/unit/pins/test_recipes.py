"""Recipes, as the INI gives them."""

import textwrap

from pinbot.core.config.config import Config
from pinbot.core.pins.ini import Ini

AMD64, ARM64 = "linux/amd64", "linux/arm64"


def read(text, env=None):
    return Config(Ini(textwrap.dedent(text).encode(), "pins.ini"), env or {}).recipes


def test_axes_multiply_a_recipe_less_what_is_excluded():
    images = read("""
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
    assert images["gpu_cu124_py3.12"].args_for(AMD64) == {
        "CUDA_VERSION": "12.4.1",
        "PYTHON": "3.12",
        "WHEELS": "whl/cu124",
        "JSON": '{"kept": "{braces}"}',
    }


def test_arguments_can_be_for_one_platform_or_axis_value():
    images = read("""
        [image gpu_{cu}]
        dockerfile: images/Dockerfile
        cuda: 12.4, 13.0
        platforms: linux/amd64, linux/arm64
        args: GCC=12
        args.cu130: GCC=14
        args.linux/aarch64: SVE=on
    """)

    assert images["gpu_cu124"].args_for(AMD64) == {"CUDA_VERSION": "12.4", "GCC": "12"}
    assert images["gpu_cu130"].args_for(ARM64) == {"CUDA_VERSION": "13.0", "GCC": "14", "SVE": "on"}


def test_templates_give_keys_and_merge_arguments():
    images = read("""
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

    assert images["ci_arm"].args_for(ARM64) == {"A": "common", "B": "arm", "C": "own"}
    assert images["ci_cpu"].args_for(AMD64) == {"A": "common", "B": "common", "C": "common"}
    assert [image.platforms for image in images.values()] == [[ARM64], []]
    assert [image.target for image in images.values()] == ["full", "slim"]


def test_values_read_the_environment_and_nothing_else_is_special():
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

    image = read(recipes, env={"LLVM": "18", "NOTHING": ""})["ci"]

    assert image.args_for(AMD64) == {
        "SET": "18",
        "EMPTY": "fallback",
        "UNSET": "",
        "SHELL": "$HOME",
        "FORMAT": "%(target)s 100%",
        "FLAGS": "-O2 #fast; really",
        "QUOTED": "a, B=c",
    }
    assert not image.target
