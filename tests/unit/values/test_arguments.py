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
