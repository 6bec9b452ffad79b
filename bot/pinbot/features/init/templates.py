"""Fills in the templates in data/workflows.

On a line of its own, `@@include FILE@@` stands for that template, and `@@if NAME@@`, `@@else@@` and `@@end@@`
choose lines. Elsewhere `@@NAME@@` stands for a value. A list becomes lines under the key before it.
None, or an empty list, leaves the line out.
"""

from collections.abc import Iterator, Mapping
from importlib import resources

Values = Mapping[str, str | bool | list[str] | None]


def read(name: str) -> str:
    return (resources.files("pinbot") / "data" / "workflows" / name).read_text()


def fill(template: str, values: Values) -> str:
    """Return a template's text with the values in it."""
    return "".join(_filled(line, values) for line in _chosen_lines(template, values))


def _chosen_lines(template: str, values: Values) -> Iterator[str]:
    is_chosen = True
    for line in read(template).splitlines():
        match line.strip("@").split() if line.startswith("@@") else None:
            case ["if", name]:
                is_chosen = bool(values[name])
            case ["else"]:
                is_chosen = not is_chosen
            case ["end"]:
                is_chosen = True
            case ["include", name] if is_chosen:
                yield from _chosen_lines(name, values)
            case None if is_chosen:
                yield line


def _filled(line: str, values: Values) -> str:
    parts = line.split("@@")
    below = "\n" + " " * (len(line) - len(line.lstrip()) + 2)
    for at in range(1, len(parts), 2):
        value = values[parts[at]]
        if value in (None, []):
            return ""
        parts[at] = "".join(below + item for item in value) if isinstance(value, list) else str(value)
    return "".join(parts) + "\n"
