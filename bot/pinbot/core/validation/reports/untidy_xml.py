"""Streams the elements of XML as test runners write it, which is often not well-formed.

Control characters, stray ampersands, bytes of another encoding and several roots are mended on the way in, since
they change no element. What could lose one, such as a file that is cut short, is refused.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import IO
from xml.parsers import expat

from pinbot.core.validation.results import BadReport
from pinbot.util import limits

_PIECE = 1 << 20
_LONGEST_MENDED = 400  # no pattern below matches more
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#10|#xA);)(?:#([0-9]{1,8});|#x([0-9a-fA-F]{1,8});)?")
_PROLOG = re.compile(r"<\?xml\s[^<>]{0,300}\?>|<!DOCTYPE[^<>\[\]]{0,300}>")
_DECLARED_ENCODING = re.compile(rb"""<\?xml\s[^<>]{0,100}encoding=["']([\w.-]+)["']""")


def read_elements(file: IO[bytes], start: Callable[[str, dict[str, str]], None], end: Callable[[], None]) -> None:
    """Parse a file, calling `start` with each element's lower-case tag and attributes, and `end` after it."""
    depth = -1  # the document gets one root around its own
    is_empty = True

    def on_start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, is_empty
        depth += 1
        if depth > limits.REPORT_DEPTH:
            raise BadReport(f"it is nested more than {limits.REPORT_DEPTH} deep")
        if depth:
            is_empty = False
            start(tag.rpartition(":")[2].lower(), attributes)

    def on_end(_tag: str) -> None:
        nonlocal depth
        if depth:
            end()
        depth -= 1

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler, parser.EndElementHandler = on_start, on_end
    piece = b"<document>"
    size = len(piece)
    try:
        parser.Parse(piece)
        for text in _whole_pieces(file):
            piece = _mended(text).encode()
            parser.Parse(piece)
            size += len(piece)
            if size - parser.CurrentByteIndex > limits.REPORT_TAG_BYTES:
                raise BadReport(f"it has a tag or comment longer than {limits.REPORT_TAG_BYTES // limits.MB} MB")
        piece = b"</document>"
        parser.Parse(piece, True)
    except expat.ExpatError as error:
        if b"<!ENTITY" in piece:
            raise BadReport("it declares XML entities") from None
        reason = "it ends too early" if piece == b"</document>" else expat.ErrorString(error.code)
        raise BadReport(f"it is not well-formed XML ({reason}, line {error.lineno})") from None
    if is_empty:
        raise BadReport("it is not well-formed XML (it has no element)")


def _whole_pieces(file: IO[bytes]) -> Iterator[str]:
    """Yield the file's text, cut only where that splits nothing that needs mending."""
    piece = file.read(_PIECE)
    rest = ""
    try:
        decoder = codecs.getincrementaldecoder(_encoding(piece))("backslashreplace")
        while piece:
            text = rest + decoder.decode(piece)
            marks = (text.rfind(mark, -_LONGEST_MENDED) for mark in "<&")
            cut = next((index for index in marks if index >= 0), len(text))
            yield text[:cut]
            rest = text[cut:]
            piece = file.read(_PIECE)
        yield rest + decoder.decode(b"", final=True)
    except (LookupError, UnicodeError) as error:
        raise BadReport(f"it is not well-formed XML ({error})") from None


def _encoding(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF16_LE, b"<\0")):
        return "utf-16-le"
    if head.startswith((codecs.BOM_UTF16_BE, b"\0<")):
        return "utf-16-be"
    declared = _DECLARED_ENCODING.match(head)
    name = declared[1].decode() if declared else "utf-8"
    # The declaration was just read as ASCII. So one that says UTF-16, as .NET's do, is wrong.
    return name if "<".encode(name) == b"<" else "utf-8"


def _mended(text: str) -> str:
    text = _AMPERSAND.sub(_mended_reference, _PROLOG.sub("", text))
    return _ILLEGAL.sub(_REPLACEMENT, text)


def _mended_reference(match: re.Match[str]) -> str:
    """Escape a stray `&`, and replace a reference to a character that XML forbids."""
    decimal, hexadecimal = match.groups()
    if not decimal and not hexadecimal:
        return "&amp;"
    code = int(decimal) if decimal else int(hexadecimal, 16)
    return _REPLACEMENT if code > 0x10FFFF or _ILLEGAL.match(chr(code)) else match[0]
