"""Declares the keys of pinbot's own sections, and reads their values: lists, durations, sizes and the rest."""

import copy
import dataclasses
import posixpath
import re
import shlex
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, TypeVar

from pinbot.core.oci.platforms import ARCHITECTURES, architecture, normalize_platform
from pinbot.core.pins.ini import Entry, Section
from pinbot.errors import Place, UnsetArgument, UsageError, suggest
from pinbot.util.secrets import conceal, conceal_in_logs, masked_log

ARGUMENT_NAME = r"[A-Za-z_][\w.-]*"
FILE_START = re.compile(r"(?<!\$)\{file:", re.IGNORECASE)
ENVIRONMENT = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")
_CREDENTIAL = re.compile(
    r"(?:^|_)(?:TOKEN|PAT|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|(?:API|ACCESS|PRIVATE)_?KEY)(?:_|$)", re.I
)
_URL_PASSWORD = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
_PERHAPS_CREDENTIAL = re.compile(r"(?:^|_)(?:KEY|AUTH|PASS|PWD|PW|CREDS?)(?:_|$)", re.I)
_LIKE_A_TOKEN = re.compile(r"://[^/\s]+@|(?![0-9a-f]{16})[A-Za-z0-9]{16}")  # a login, or a long word, not hex
_ITEM = re.compile(r"""\s*("[^"\n]*"|'[^'\n]*'|(?:\([^()\n]*\)|\[[^\[\]\n]*\]|[^,\n])+)""")
_PASSED_ON = ("args", "build_flags", "env", "run_flags")  # to a build or a check, which may print them
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_BYTES = {"mb": 10**6, "gb": 10**9}


T = TypeVar("T")


class KeySpec(NamedTuple):
    read: Callable[[Any, str], object] | None = None  # takes the Fields and the key; None if other code reads it
    names: tuple[str, ...] = ()  # in the INI, if other than the field's; "args." stands for every `args.NAME`
    takes_axes: bool = False  # `{AXIS}` is filled in


def ini_key(default: T, read: Callable[[Any, str], object] | None, *names: str, takes_axes: bool = False) -> T:
    """Declare a dataclass's field as an INI key, described as in `KeySpec`. An absent or empty key gives `default`."""
    metadata = {"key": KeySpec(read, names, takes_axes)}
    return dataclasses.field(default_factory=lambda: copy.copy(default), metadata=metadata)


def keys_of(cls: type, *others: str) -> dict[str, KeySpec]:
    """Return the INI keys that a dataclass declares, by name, and the section's other keys."""
    keys = {field.name: field.metadata["key"] for field in dataclasses.fields(cls) if field.metadata}
    return {name: key for own, key in keys.items() for name in key.names or [own]} | dict.fromkeys(others, KeySpec())


def normal_path(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def unquote(text: str) -> str:
    quoted = re.fullmatch(r"""(["'])((?:(?!\1).)*)\1""", text)
    return quoted[2] if quoted else text


def without_credentials(environ: Mapping[str, str]) -> dict[str, str]:
    """Return the environment with `***` for each credential, and for each login in a URL."""
    return {
        name: "***" if value and _CREDENTIAL.search(name) else _URL_PASSWORD.sub("://***@", value)
        for name, value in environ.items()
    }


def is_private(name: str, value: str, default: str) -> bool:
    """Return whether a variable's value may be a secret. With a default in the INI, it must look like one."""
    if value == default:
        return False
    if _CREDENTIAL.search(name) or _PERHAPS_CREDENTIAL.search(name) or _LIKE_A_TOKEN.search(value):
        return len(value) > len("false")
    return not default and len(value) >= 8  # a version is shorter


def _split_items(text: str) -> list[str]:
    return list(dict.fromkeys(item for each in _ITEM.findall(text) if (item := unquote(each.strip()))))


class Fields:
    """Reads one section's values, each as its type."""

    def __init__(self, section: Section, keys: Collection[str], environ: Mapping[str, str]) -> None:
        """Refuse a key that is not among `keys`, where a name that ends in a dot allows all that start with it."""
        self.section = section
        self.entries: dict[str, Entry] = section.entries
        self._environ = environ
        above = ""
        for key in self.entries:
            family, dot, member = key.partition(".")
            if family + dot not in keys or (dot and not member):
                known = [f"{name}{member or 'NAME'}" if name.endswith(".") else name for name in keys]
                help = suggest(key, known)
                if above and not self.raw(above):
                    help = f"indent it if it belongs to '{above}'; else, {help}"
                raise UsageError(f"[{section.title}] has an unknown key '{key}'", help, self.place(key))
            above = key

    def read(self, keys: Mapping[str, KeySpec]) -> dict[str, Any]:
        """Return the values of the keys that have a reader and are set, as arguments for their dataclass."""
        values = {name: key.read(self, name) for name, key in keys.items() if key.read}
        return {name: value for name, value in values.items() if value or value is False}

    def place(self, key: str) -> Place:
        return self.entries[key].place if key in self.entries else self.section.place

    def error(self, key: str, problem: str, help: str) -> UsageError:
        if re.search(r"\s[#;]", self.raw(key)):
            help += "; outside the pins, a comment needs a line of its own"
        return UsageError(f"[{self.section.title}] {key}: {masked_log(problem)}", help, self.place(key))

    def family(self, name: str) -> list[str]:
        """Return what follows the dot in each key `name.*`."""
        return [key.removeprefix(f"{name}.") for key in self.entries if key.startswith(f"{name}.")]

    def raw(self, key: str) -> str:
        """Return a value as the INI has it, or "" if the key is absent."""
        return self.entries[key].value.strip() if key in self.entries else ""

    def written(self, key: str) -> str:
        """Return the text to parse, before `${NAME}` is filled in. Only a recipe's may hold `{file:...}`."""
        if FILE_START.search(self.raw(key)):
            help = "it works under [image] and [template], and in staging, production and tag"
            raise self.error(key, "{file:...} cannot be used here", help)
        return self.raw(key)

    def expanded(self, key: str) -> str:
        """Return a value with `${NAME}` filled in from the environment."""
        return self._with_environment(key, self.written(key))

    def _with_environment(self, key: str, text: str) -> str:
        """Fill in `${NAME}`, and hide private values from logs. Refuse one that is unset, or unsafe under this key."""

        def read(use: re.Match[str]) -> str:
            name, default = use.groups()
            value = self._environ.get(name)
            password = _URL_PASSWORD.search(value or "")
            if password or _CREDENTIAL.search(name):
                conceal(password[1] if password else value)
                if key == "build_flags":
                    problem = f"${{{name}}} looks like a credential, and would be on a command line"
                    raise self.error(key, problem, f"pass it as 'secrets: id=NAME,env={name}'")
            if value and is_private(name, value, default or "") and key.partition(".")[0] in _PASSED_ON:
                conceal_in_logs(value, f"${{{name}}}")
            is_in_a_value = key.startswith("args") and "=" in text[: use.start()].rpartition("\n")[2]
            if is_in_a_value and len((value or "").strip().splitlines()) > 1:  # the others would be taken for names
                raise self.error(key, f"${{{name}}} has several lines", f"pass it as 'secrets: id=NAME,env={name}'")
            # CI sets a variable to nothing where its secret is missing, and that would turn the key off.
            is_empty = not (value or "").strip() and key.partition(".")[0] not in ("args", "env")
            if default is None and (value is None or is_empty):
                state = "not set" if value is None else "empty"
                error = self.error(key, f"${{{name}}} is {state}", f"set it, or write ${{{name}:-DEFAULT}}")
                raise UnsetArgument(error, name) if key.startswith("args") else error
            return value or default or ""

        return ENVIRONMENT.sub(read, text)

    def _filled(self, key: str, text: str) -> str:
        """Return a parsed value in its final form. RecipeFields fills in axes and files here."""
        return text

    def spread(self, key: str, item: str) -> list[str]:
        """Return the values that one item of a list stands for. In RecipeFields, a file may give several."""
        return [item]

    def _spread_all(self, key: str, items: list[str]) -> list[str]:
        return [each for item in items for each in self.spread(key, item)]

    def text(self, key: str, default: str = "") -> str:
        """Return a one-line value, unquoted and with its variables filled in."""
        if "\n" in self.written(key):
            raise self.error(key, "it runs over several lines", "an indented line continues the one above; unindent it")
        return self._filled(key, unquote(self.expanded(key).strip())) or default

    def lines(self, key: str) -> list[str]:
        return self._spread_all(key, self._written_lines(key))

    def _written_lines(self, key: str) -> list[str]:
        return [unquote(line.strip()) for line in self.expanded(key).splitlines() if line.strip()]

    def items(self, key: str) -> list[str]:
        """Return a list that commas or line breaks separate. Quotes and brackets protect a comma."""
        text = self.expanded(key).replace("\N{NO-BREAK SPACE}", " ").strip()
        if text != unquote(text) and len(_split_items(unquote(text))) > 1:
            help = "drop the quotes for several, or put a comma after them for one"
            raise self.error(key, f"{text} could be one item or several", help)
        return list(dict.fromkeys(self._spread_all(key, _split_items(text))))

    def words(self, key: str, pattern: str = r"[^#;]\S*", example: str = "a list of names") -> list[str]:
        """Return a list that commas or white space separate. Each word must match the pattern."""
        words = [unquote(word) for item in _split_items(self.expanded(key)) for word in item.replace(",", " ").split()]
        words = [word for each in self._spread_all(key, words) for word in each.replace(",", " ").split()]
        for word in words:
            if not re.fullmatch(pattern, word, re.IGNORECASE | re.ASCII):
                raise self.error(key, f"cannot use '{word}'", f"write {example}")
        return list(dict.fromkeys(words))

    def flags(self, key: str) -> list[str]:
        """Return the value split into words, as a shell would split it."""
        try:
            words = shlex.split(self.expanded(key).replace("\\\n", "\n"))
        except ValueError as error:
            raise self.error(key, str(error).lower(), "quote the flags as in a shell") from None
        return self._spread_all(key, words)

    def platforms(self, key: str) -> list[str]:
        words = self.words(key, r"[a-z]+/\w+(/\w+)?", "platforms such as linux/amd64, linux/arm64")
        platforms = sorted({normalize_platform(word) for word in words})
        for arch in map(architecture, platforms):
            if arch not in ARCHITECTURES:
                raise self.error(key, f"'{arch}' is not an architecture", suggest(arch, ARCHITECTURES))
        return platforms

    def assignments(self, key: str) -> dict[str, str]:
        """Return the `NAME=value` lines as a mapping."""
        return dict(self._parse_assignment(key, line) for line in self._written_lines(key))

    def _parse_assignment(self, key: str, line: str) -> tuple[str, str]:
        pair = re.fullmatch(rf"({ARGUMENT_NAME})\s*=\s*(.*)", line)
        if not pair:
            raise self.error(key, "a line is not NAME=value", "write one NAME=value a line, and unindent other keys")
        name, value = pair.groups()
        if re.search(r"""^[^\s"'=]*(?:,\s*|\s+)[A-Z_][A-Z0-9_]*=""", value):
            help = "write one NAME=value a line, or put the value in quotes"
            raise self.error(key, f"the line of {name} could be one value or several", help)
        return name, unquote(value)

    def choice(self, key: str, choices: Collection[str]) -> str:
        """Return a value that is one of the choices, in lower case, or "" if it is not set."""
        word = self.text(key).lower()
        if "yes" in choices:
            word = {"true": "yes", "on": "yes", "1": "yes", "false": "no", "off": "no", "0": "no"}.get(word, word)
        if word and word not in choices:
            raise self.error(key, f"cannot use '{word}'", f"choose from: {', '.join(choices)}")
        return word

    def yes_or_no(self, key: str) -> bool | None:
        return {"yes": True, "no": False}.get(self.choice(key, ("yes", "no")))

    def whole_number(self, key: str, default: int = 0) -> int:
        if not re.fullmatch(r"[0-9]{1,2}", text := self.text(key, str(default))):
            raise self.error(key, f"cannot use '{text}'", "write a whole number from 0 to 99")
        return int(text)

    def seconds(self, key: str) -> float:
        return self._number_with_unit(key, _SECONDS, "a duration above zero, such as 90s, 45m, 2h or 30d")

    def size(self, key: str) -> int:
        return round(self._number_with_unit(key, _BYTES, "a size above zero, such as 800MB or 12GB"))

    def _number_with_unit(self, key: str, units: Mapping[str, int], example: str) -> float:
        if not (text := self.text(key)):
            return 0
        quantity = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?)\s*([a-z]+)", text.lower())
        if not quantity or quantity[2] not in units or not float(quantity[1]):
            raise self.error(key, f"cannot use '{text}'", f"write {example}")
        return float(quantity[1]) * units[quantity[2]]
