"""Checks replies against GitHub's OpenAPI description, as githubkit's models carry it."""

import importlib
import importlib.util
import sys
from functools import cache


def violation(model, body):
    """What is wrong with this JSON, or None. `model` is a model's name, or `list[Name]`."""
    try:
        _adapter(model).validate_json(body, strict=True)
    except ValueError as error:
        return f"not a valid {model}: {error}"
    return None


@cache
def _adapter(model):
    from pydantic import TypeAdapter

    name = model.removeprefix("list[").removesuffix("]")
    found = dict if name == "dict" else getattr(_models(), name)
    return TypeAdapter(list[found] if model.startswith("list[") else found)


@cache
def _models():
    # Only the models are wanted. The package's __init__ loads its whole client, which is slow, and which
    # fails with hishel 2.0. So the package is registered without running that, and the models load lazily.
    if "githubkit" not in sys.modules:
        sys.modules["githubkit"] = importlib.util.module_from_spec(importlib.util.find_spec("githubkit"))
        importlib.import_module("githubkit.module_hooks.lazy_module").apply()
    return importlib.import_module("githubkit_schemas.v2026_03_10.models")
