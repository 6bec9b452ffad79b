"""A file for each target, found by its name. It defines:

SEEDS      valid inputs to start from, as bytes
WORDS      pieces of the format's syntax, as bytes, which mutations put in
run(data)  gives the bytes to the parser, and asserts whatever must hold of the result

`run` may raise a PinbotError, which is how bad input is refused. Any other exception is a finding.
"""

import importlib
import pkgutil

NAMES = [module.name for module in pkgutil.iter_modules(__path__)]


def load(name):
    return importlib.import_module(f"{__name__}.{name}")
