"""The files of recorded/, which record.py writes, and how today's results are held against them."""

from pathlib import Path

import yaml

FOLDER = Path(__file__).parent / "recorded"
FIRST, SECOND = RELEASES = "29c9a11", "cb36e8c"
_HEADER = "# What pinbot at {} wrote. Made by tests/released/record.py; do not edit.\n"


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True

    def represent_text(self, text):
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def save(name, release, content):
    text = yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=float("inf"))
    (FOLDER / release / f"{name}.yml").write_text(_HEADER.format(release) + text, encoding="utf-8")


def load(name, release=FIRST):
    return yaml.safe_load((FOLDER / release / f"{name}.yml").read_bytes())


def lost(released, today, path=""):
    """All that the release had and today lacks, a line each. Mappings and lists may have gained."""
    if type(released) is not type(today):
        return [f"{path}: was {released!r}, is {today!r}"]
    if isinstance(released, dict):
        lines = []
        for key, value in released.items():
            lines += lost(value, today[key], f"{path}/{key}") if key in today else [f"{path}/{key}: is gone"]
        return lines
    if isinstance(released, list):
        lines = []
        for index, item in enumerate(released):
            differences = [lost(item, candidate, f"{path}/{index}") for candidate in today]
            lines += min(differences, key=len, default=[f"{path}/{index}: is gone"])
        return lines
    return [] if released == today else [f"{path}: was {released!r}, is {today!r}"]
