"""What reaches a build as an argument: no placeholder that is unfilled, and every key of its platform."""

import pytest

from pinbot.core.config.config import Config
from pinbot.core.pins.ini import Ini
from pinbot.errors import UsageError


def recipe_of(*lines, **environ):
    (recipe,) = Config(Ini("\n".join(lines).encode(), "x.ini"), environ).recipes.values()
    return recipe


@pytest.mark.parametrize(
    ("lines", "line", "help"),
    [
        (["matrix.python: 3.12", "args: V={pyhton}"], 3, "did you mean 'python'?"),
        (["cuda: 12.4", "args.linux/arm64: V=a-{cdua}-b"], 3, "did you mean 'cuda'?"),
        (["args: V={python}"], 2, "matrix.python"),
        (["extends: t", "[template t]", "args: V={name}"], 4, r"write \{name}"),
    ],
)
def test_a_placeholder_that_is_no_axis_is_refused(lines, line, help):
    with pytest.raises(UsageError, match=r"V has \{\w+\}, which is no axis") as raised:
        recipe_of("[image x]", *lines)

    assert raised.value.place.line == line and help in raised.value.help


@pytest.mark.parametrize("text", ["a{3}", '{"a": "{b}"}', "{{name}}", "%{http_code}", "{a,b}", "{}"])
def test_other_braces_are_text(text):
    assert recipe_of("[image x]", f"args: V={text}").args == {"V": text}


def test_a_placeholder_that_is_escaped_overridden_or_from_the_environment_is_not_refused():
    template = "[template t]", "args: PY={py}"
    recipe = recipe_of(*template, "[image x]", "extends: t", r"args: PY=3", r" A=\{name}", " B=${B}", B=r"{b} \{c}")

    assert recipe.args == {"PY": "3", "A": "{name}", "B": r"{b} \{c}"}


@pytest.mark.parametrize("key", ["args", "checks", "cuda_archs", "runner"])
def test_a_misspelt_architecture_is_refused_in_a_template_too(key):
    with pytest.raises(UsageError, match="'amr64' is not an architecture"):
        recipe_of("[template t]", f"{key}.linux/amr64:", "[image x]", "extends: t")


@pytest.mark.parametrize("platforms", ["", "platforms: linux/amd64/v2, linux/amd64/v3, linux/arm/v6"])
@pytest.mark.parametrize("start", ["[image x]", "[image x]\nextends: t\n[template t]"])
def test_a_key_of_an_architecture_applies_to_its_variants(start, platforms):
    args = "args.linux/amd64/v3: B=3", "args.linux/x86_64: A=${A}", " B=1"
    others = "checks.linux/amd64: avx", "cuda_archs.linux/amd64: sm_90", "runner: any, x86", "runner.linux/amd64/v3: v3"
    sections = "[check avx]\nrun: true", "[runner any]", "[runner x86]\nplatform: linux/amd64", "[runner v3]"
    recipe = recipe_of(start, platforms, *args, *others, *sections, A="1")

    def of(platform):
        checks = [check.name for check in recipe.checks_for(platform)]
        return recipe.args_for(platform), checks, recipe.cuda_archs_for(platform), recipe.runner_for(platform).name

    assert of("linux/amd64/v2") == ({"A": "1", "B": "1"}, ["avx"], ["sm_90"], "x86")
    assert of("linux/amd64/v3") == ({"A": "1", "B": "3"}, ["avx"], ["sm_90"], "v3")
    assert of("linux/arm/v6") == ({}, [], [], "any")
    assert recipe.written_argument("B", "linux/amd64/v2") == "1"


def test_an_argument_uses_others_as_each_platform_has_them():
    shared = "args: URL=https://x/{FILE}", " FILE={ARCH}-{CUDA_VERSION}", r" TEXT=\{FILE} {commit} \{commit}"
    own = "args.linux/amd64: ARCH=x86_64", "args.linux/arm64: ARCH=sbsa"
    recipe = recipe_of("[image x]", "cuda: 12.4", "platforms: linux/amd64/v2, linux/arm64", *shared, *own)

    assert recipe.args_for("linux/amd64/v2")["URL"] == "https://x/x86_64-12.4"
    assert recipe.args_for("linux/arm64")["URL"] == "https://x/sbsa-12.4"
    assert recipe.args_for("linux/arm64")["TEXT"] == "{FILE} {git:commit} {commit}"


def test_a_value_from_the_environment_stays_private_and_unexpanded_in_an_argument_that_uses_it():
    recipe = recipe_of("[image x]", "args: A=${KEY}", " B=<{A}>", " C=1", KEY="{C}-hunter2")

    assert recipe.args["B"] == "<{C}-hunter2>" and recipe.written_argument("B", "linux/amd64") == "<${KEY}>"


@pytest.mark.parametrize(
    ("lines", "line", "said"),
    [
        (["args: A={A}"], 2, "A uses itself: A -> A"),
        (["args: A=1", " B={A}", "args.linux/arm64: A={B}"], 4, "A uses itself: A -> B -> A"),
        (["args: A={B}", "args.linux/arm64: B=1"], 2, "A uses {B}, which not every platform has"),
        (["args: A0=x", *(f" A{n + 1}={{A{n}}}{{A{n}}}" for n in range(60))], 2, "A13 takes more than 4,096"),
        (["platforms.linux/arm64: linux/arm64"], 2, "a platform cannot choose platforms"),
        (["cuda: 12.4", "platforms.cu125: linux/arm64"], 3, "no platform or axis has the value 'cu125'"),
    ],
)
def test_what_cannot_be_filled_in_is_refused_at_its_line(lines, line, said):
    with pytest.raises(UsageError) as raised:
        recipe_of("[image x]", *lines)

    assert said in raised.value.message and raised.value.place.line == line


def test_an_axis_value_has_platforms_of_its_own():
    text = (
        b"[image {cu}]\ncuda: 12.4, 13.0\nplatforms: linux/amd64\nplatforms.cu130: linux/arm64\nargs.linux/arm64: A=1"
    )
    recipes = Config(Ini(text, "x.ini"), {}).recipes

    assert [recipes[name].platforms for name in ("cu124", "cu130")] == [["linux/amd64"], ["linux/arm64"]]
