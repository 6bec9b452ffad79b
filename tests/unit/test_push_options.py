import pytest

from pinbot.pipeline.propose.publish import push_option_text


@pytest.mark.parametrize("text", ["a\n/merge", "/close", r"`a\n/merge`", r"a\\n/merge", "see !12", "a\\\nb"])
def test_gitlab_finds_the_same_lines_and_no_command_or_reference(text):
    option = push_option_text(text)
    description = option.replace(r"\n", "\n")  # as GitLab does

    assert "\n" not in option and description.replace("\u2060", "") == text
    assert "\n/" not in f"\n{description}" and "!1" not in description


def test_a_long_text_fits_in_one_of_gits_packets():
    assert len(push_option_text("\N{ROCKET}" * 70_000).encode()) < 65_000
