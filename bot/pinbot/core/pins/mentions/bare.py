"""A tag or digest that stands alone under a key, as in `IMAGE_TAG=1.0`. Only the INI says whose it is."""

from __future__ import annotations

import re
from typing import NamedTuple

from pinbot.core.oci.reference import DIGEST, Reference
from pinbot.core.pins.edits import SharedTag
from pinbot.core.pins.mentions.blocks import Pair, blocks_of
from pinbot.core.pins.mentions.mention import VERSION, Mention, Slot
from pinbot.core.pins.mentions.split import version_slot

# The version alone, or as the default in ${VARIABLE:-VERSION}.
_VALUE = re.compile(
    r"(?P<default>\$\{\w++:?[-=])?"
    rf"(?:(?P<alone>{DIGEST})|(?P<hex>[0-9a-f]{{64}})|(?=[\w@])(?P<version>{VERSION}))"
    r"(?(default)\})"
)


class BareKey(NamedTuple):
    key: str
    pin: str
    variable: SharedTag | None = None  # if the key holds this variable's value, and not the pin's whole tag
    moving_tag: str = ""  # that the pin follows


def bare_mentions(text: str, wanted: BareKey, repository: str) -> list[Mention]:
    """One for each plain value of the key. A value such as `$1` is none.

    Where a key comes several times, as `tag` does in YAML, the INI has not said which it means.
    """
    pairs = [pair for block in blocks_of(text) for pair in block if pair.key == wanted.key and pair.is_complete]
    matches = [(pair, _VALUE.fullmatch(pair.value)) for pair in pairs]
    mentions = [_mention(pair, written, wanted, repository) for pair, written in matches if written]
    return [mention._replace(is_sure=len(pairs) == 1) for mention in mentions]


def _mention(pair: Pair, written: re.Match[str], wanted: BareKey, repository: str) -> Mention:
    def slot(group: str, form: str) -> Slot:
        return Slot(pair.start + written.start(group), pair.start + written.end(group), form)

    tag, digest = written["tag"] or "", written["digest"] or ""
    if written["alone"]:
        digest, found = written["alone"], slot("alone", "{digest}")
    elif written["hex"]:
        digest, found = f"sha256:{written['hex']}", slot("hex", "{hex}")
    else:
        found = version_slot(pair, written)

    variable, doubt = wanted.variable, ""
    if tag and tag == wanted.moving_tag and not variable:  # alone, it would follow the publisher and not the pin
        found = found._replace(form="{tag}@{digest}")
    if variable and digest:
        doubt = f"a digest is one pin's, and {variable.variable} holds only a tag"
    reference = Reference(repository, variable.tag(tag) if variable and tag else tag, digest)
    return Mention(reference, (), (found,), doubt=doubt, pin=wanted.pin, variable=variable)
