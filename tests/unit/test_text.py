"""Text from images and tests, made safe to show."""

import pytest

from pinbot.report import markdown
from pinbot.util.text import clean, one_line

INVISIBLE = "\xad\u061c\u180e\u200b\u200d\u200e\u200f\u202a\u202e\u2061\u2066\u2069\u206f\ufeff\ufffa\U000e0041"


@pytest.mark.parametrize("show", [clean, one_line, markdown.code])
def test_an_invisible_character_is_spelled_out(show):
    for character in INVISIBLE:
        assert f"num{ascii(character)[1:-1]}py" in show(f"num{character}py")


def test_other_scripts_and_the_guard_against_mentions_are_kept():
    text = markdown.unlinked("Größe שלום 测试 @acme/everyone")
    assert clean(text) == text


@pytest.mark.parametrize("words", ["a_b *c* | d", r"C:\new **x**", "# <summary> @acme", "$HOME & [x](y)"])
def test_markdown_shown_as_plain_text_gives_the_words_back(words):
    assert markdown.plain(f"### **{markdown.text(words)}**") == words
    assert markdown.plain(markdown.code(words)) == words.replace("|", "¦")
