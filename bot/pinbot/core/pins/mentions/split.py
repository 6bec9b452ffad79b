"""References under keys: split over one block's, as Helm, Kustomize and Bazel write them, or a version alone."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pinbot.core.oci.reference import DIGEST, Reference, split_host
from pinbot.core.pins.edits import SharedTag
from pinbot.core.pins.mentions.blocks import Block, Pair, blocks_of
from pinbot.core.pins.mentions.mention import ANY, VARIABLE, VERSION, Mention, Quoting, Slot, version_form, yaml_quoting
from pinbot.util.grouping import grouped

# The last word of a key, and the part that it names. Keys go together if the rest of them is the same.
_ROLES = {
    "registry": "registry",
    "repository": "repository",
    "repo": "repository",
    "image": "image",
    "newname": "newname",
    "name": "name",
    "newtag": "tag",
    "tag": "tag",
    "version": "version",
    "digest": "digest",
    "sha256": "sha",
    "sha": "sha",
}
_NAME_FORMS = {
    (False, 1): ["{name}"],
    (False, 2): ["{parent}", "{last}"],
    (True, 2): ["{host}", "{path}"],
    (True, 3): ["{host}", "{folder}", "{last}"],
}  # by whether there is a registry key, and by the number of keys
_NAME = rf"(?>(?:{VARIABLE}|[\w./-]|:\d++/)+)"
_NAME_AND_VERSION = re.compile(rf"(?P<name>{_NAME})(?::(?=\w)|(?=@)|\Z)(?P<version>{VERSION})")
_DIGEST_VALUE = re.compile(rf"@?(?:{DIGEST})|[0-9a-f]{{64}}")
_USE = re.compile(r"""(?P<as_tag>(?::|(?i:tag)=)["']?)?\$[{(]?(?P<name>\w++)""")
# The version alone, or as the default in ${VARIABLE:-VERSION}.
_VALUE = re.compile(
    r"(?P<default>\$\{\w++:?[-=])?"
    rf"(?:(?P<alone>{DIGEST}|[0-9a-f]{{64}})|(?=[\w@])(?P<version>{VERSION}))"
    r"(?(default)\})"
)

Keys = dict[str, Pair]  # by role


class BareKey(NamedTuple):
    """A key under which a tag or digest stands alone, as in `IMAGE_TAG=1.0`. Only the INI says whose it is."""

    key: str
    pin: str
    variable: SharedTag | None = None  # if the key holds this variable's value, and not the pin's whole tag
    moving_tag: str = ""  # that the pin follows


class _Version(NamedTuple):
    tag: str = ""
    digest: str = ""
    slots: tuple[Slot, ...] = ()
    doubt: str = ""


def split_mentions(text: str, is_wanted: Callable[[str], bool]) -> Iterator[Mention]:
    """Yield the wanted references whose parts stand under several keys of one block."""
    newline = "\r\n" if "\r\n" in text else "\n"
    commands = _commands_by_variable(text)
    not_tags = commands.keys() - {use["name"] for use in _USE.finditer(text) if use["as_tag"]}

    def is_for_something_else(tag: Pair, keys: Keys) -> bool:
        """Whether a script uses `tag`, but neither where a tag goes nor in a command with another of its keys."""
        others = [commands.get(pair.key, set()) for pair in keys.values() if pair is not tag]
        return tag.syntax != "yaml" and tag.key in not_tags and all(map(commands[tag.key].isdisjoint, others))

    for block in blocks_of(text):
        for groups in _keys_by_prefix(block):
            for keys in groups:
                mention = _mention_from_keys(keys, is_wanted, newline)
                if mention and len(groups) > 1:
                    yield mention._replace(doubt="its block repeats a key")
                elif mention and "tag" in keys and is_for_something_else(keys["tag"], keys):
                    yield mention._replace(doubt=f"${keys['tag'].key} is used, but never as this image's tag")
                elif mention:
                    yield mention


def _keys_by_prefix(block: Block) -> list[list[Keys]]:
    """Return a block's keys by what they start with: `image` and `imageTag`, or `CI_REPO` and `CI_TAG`.

    A key that comes again starts another group.
    """
    groups: dict[str, list[Keys]] = {}
    for pair in block:
        key = re.sub(r"[._-]", "", pair.key.lower())
        word = next((word for word in _ROLES if key.endswith(word)), None)
        is_empty = not pair.value or (pair.is_bare and pair.value in ("~", "null", "None"))
        if not word or (is_empty and pair.is_complete):
            continue
        prefix = key.removesuffix(word).removesuffix("image").removesuffix("docker")
        alike = groups.setdefault(prefix, [{}])
        if _ROLES[word] in alike[-1]:
            alike.append({})
        alike[-1][_ROLES[word]] = pair
    return list(groups.values())


def _mention_from_keys(keys: Keys, is_wanted: Callable[[str], bool], newline: str) -> Mention | None:
    for pairs, prefix, doubt in _name_readings(keys):
        *leading, last = pairs
        written = _NAME_AND_VERSION.fullmatch(last.value) if last.is_complete else None
        if not written:
            continue
        parts = [pair.value.rstrip("/") if pair.is_complete else ANY for pair in leading]
        name = re.sub(VARIABLE, ANY, prefix + "/".join([*parts, written["name"]]))
        if not is_wanted(name):
            continue
        version = _read_version(keys, last, written)
        is_one_piece = not leading and not doubt and written["version"] and len(version.slots) == 1
        if not version.slots or is_one_piece:
            return None
        slots = _name_slots(keys, pairs, len(written["name"]), newline)
        reference = Reference(name, version.tag, version.digest)
        return Mention(reference, slots, version.slots, doubt=doubt or version.doubt)
    return None


def _name_readings(keys: Keys) -> Iterator[tuple[list[Pair], str, str]]:
    """Yield the keys that may make up the name, what comes before them, and any doubt, likeliest first."""
    if "newname" in keys:  # Kustomize's `name` then only says which image is replaced
        yield [keys["newname"]], "", ""
        return
    named = [keys[role] for role in ("repository", "image", "name") if role in keys]
    if not named:
        return
    first, registry = named[0], keys.get("registry")
    leading = [registry] if registry and not _has_host(first) else []
    yield [*leading, first], "", ""
    if "repository" in keys:
        for last in named[1:]:
            yield [last] if _has_host(last) else [*leading, first, last], "", ""
    is_versioned = bool(re.search("[:@]", first.value))
    if leading and is_versioned:
        yield [first], "", "the key beside it names another registry"
    elif not leading and not is_versioned and not _has_host(first):
        yield [first], f"{ANY}/", "its block names no registry"


def _has_host(pair: Pair) -> bool:
    return split_host(pair.value)[0] is not None


def _name_slots(keys: Keys, pairs: list[Pair], last_length: int, newline: str) -> tuple[Slot, ...]:
    """Return where a split reference's repository stands, a slot for each of its keys."""
    last, tag = pairs[-1], keys.get("tag") or keys.get("digest")
    if last.key == "name" and len(pairs) == 1 and tag and tag.key in ("newTag", "digest"):
        # Kustomize finds the image by `name`, so another repository takes a key of its own.
        line = "newName: {name}, " if tag.indent is None else f"newName: {{name}}{newline}{' ' * tag.indent}"
        if tag.syntax == "yaml":
            return (Slot(tag.key_start, tag.key_start, line),)
    forms = _NAME_FORMS[pairs[0] is keys.get("registry"), len(pairs)]
    lengths = [*(len(pair.value.rstrip("/")) for pair in pairs[:-1]), last_length]
    return tuple(
        Slot(pair.start, pair.start + length, form) for pair, length, form in zip(pairs, lengths, forms, strict=True)
    )


def _read_version(keys: Keys, name: Pair, written: re.Match[str]) -> _Version:
    """Return the tag and the digest, each from the name's own value or else from a key."""
    own = _version_in(name, written) if written["version"] else _Version()
    tag = _Version() if own.tag else _read_tag(keys)
    if own.digest and (tag.digest or tag.doubt or not re.search(r"\d", tag.tag)):
        tag = _Version()  # beside a whole reference, such a key is about something else
    digest = _Version() if own.digest else _read_digest(keys)
    if own.tag and digest.doubt:
        digest = _Version()
    differs = tag.digest and digest.digest and tag.digest != digest.digest
    return _Version(
        own.tag or tag.tag,
        own.digest or tag.digest or digest.digest,
        (*own.slots, *tag.slots, *digest.slots),
        "its block has two digests" if differs else tag.doubt or digest.doubt,
    )


def _read_tag(keys: Keys) -> _Version:
    pair = keys.get("tag") or keys.get("version")
    if not pair:
        return _Version()
    written = re.fullmatch(f"(?P<version>{VERSION})", pair.value) if pair.is_complete and pair.value else None
    if not written:
        return _Version(doubt=f"'{pair.key}' is not a plain value")
    version = _version_in(pair, written)
    return version if "tag" in keys else version._replace(doubt=f"'{pair.key}' may not be its tag")


def _read_digest(keys: Keys) -> _Version:
    pair = keys.get("digest") or keys.get("sha")
    if pair and pair.is_complete and _DIGEST_VALUE.fullmatch(pair.value):
        return _digest_at(pair.start + pair.value.startswith("@"), pair.value.lstrip("@"))
    if pair and "digest" in keys:  # a `sha` may well be a commit's
        return _Version(doubt=f"'{pair.key}' is not a plain digest")
    return _Version()


def _digest_at(start: int, text: str) -> _Version:
    """Return the version that a digest gives, or the hex digits of one."""
    digest, form = (text, "{digest}") if ":" in text else (f"sha256:{text}", "{hex}")
    return _Version(digest=digest, slots=(Slot(start, start + len(text), form),))


def _version_in(pair: Pair, written: re.Match[str]) -> _Version:
    """Return the version in a pair's value. `written` has matched it, with a group named "version"."""
    tag, digest = written["tag"] or "", written["digest"] or ""
    start, end = written.span("version")
    quoting = Quoting.NONE
    if pair.is_bare and start == 0 and pair.syntax == "yaml":
        quoting = yaml_quoting(tag)
    elif pair.is_bare and start == 0 and pair.syntax == "strict" and re.fullmatch(r"\d+(\.\d+)?", tag):
        quoting = Quoting.ALL_BUT_NUMBERS
    return _Version(tag, digest, (Slot(pair.start + start, pair.start + end, version_form(tag, digest), quoting),))


def _commands_by_variable(text: str) -> dict[str, set[int]]:
    """Return the numbers of the commands that use each of a script's variables."""
    lines = enumerate(re.split(r"(?<![\\\r])\r?\n", text))
    uses = grouped((use["name"], number) for number, line in lines for use in _USE.finditer(line))
    return {name: set(numbers) for name, numbers in uses.items()}


def bare_mentions(text: str, wanted: BareKey, repository: str) -> list[Mention]:
    """Return a mention for each plain value of a key that holds a version alone. One such as `$1` is none.

    Where a key comes several times, as `tag` does in YAML, the INI has not said which it means.
    """
    pairs = [pair for block in blocks_of(text) for pair in block if pair.key == wanted.key and pair.is_complete]
    matches = [(pair, _VALUE.fullmatch(pair.value)) for pair in pairs]
    mentions = [_bare_mention(pair, written, wanted, repository) for pair, written in matches if written]
    return [mention._replace(is_sure=len(pairs) == 1) for mention in mentions]


def _bare_mention(pair: Pair, written: re.Match[str], wanted: BareKey, repository: str) -> Mention:
    alone = written["alone"]
    version = _digest_at(pair.start + written.start("alone"), alone) if alone else _version_in(pair, written)
    tag, digest, (found,), _ = version
    variable, doubt = wanted.variable, ""
    if tag and tag == wanted.moving_tag and not variable:  # alone, it would follow the publisher and not the pin
        found = found._replace(form="{tag}@{digest}")
    if variable and digest:
        doubt = f"a digest is one pin's, and {variable.variable} holds only a tag"
    reference = Reference(repository, variable.tag(tag) if variable and tag else tag, digest)
    return Mention(reference, (), (found,), doubt=doubt, pin=wanted.pin, variable=variable)
