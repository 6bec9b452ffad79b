"""The reference parser, against references that are put together from their parts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinbot.core.oci.reference import Reference
from pinbot.errors import UsageError

few = settings(max_examples=30)  # tests/fuzz goes further

DIGEST = "sha256:" + "ab" * 32

words = st.text("abcxyz0123456789", min_size=1, max_size=6)
components = st.builds("{}{}{}".format, words, st.sampled_from(["", ".", "_", "__", "-", "---"]), words)
paths = st.lists(components, min_size=1, max_size=4).map("/".join)
hosts = st.builds(
    "{}{}".format,
    st.sampled_from(["localhost", "registry.example.com", "Registry.Example.COM", "127.0.0.1", "[::1]"]),
    st.just("") | st.integers(1, 65535).map(":{}".format),
)
tags = st.builds("{}{}".format, st.sampled_from("aZ5_"), st.text("aZ059_.-", max_size=127))
digests = st.binary(min_size=32, max_size=32).map(lambda octets: f"sha256:{octets.hex()}")
names = paths | st.builds("{}/{}".format, hosts, paths)
references = st.builds(Reference, names, st.just("") | tags, st.just("") | digests)


@few
@given(names, st.none() | tags, st.none() | digests)
def test_a_reference_comes_apart_as_it_was_put_together(name, tag, digest):
    text = name + (f":{tag}" if tag else "") + (f"@{digest}" if digest else "")

    parsed = Reference.parse(text)

    assert (parsed.name, parsed.tag, parsed.digest) == (name, tag or "", digest or "")
    assert parsed.version == (digest or tag or "latest")
    assert str(parsed) == text


@few
@given(hosts, paths)
def test_a_port_is_never_a_tag(host, path):
    parsed = Reference.parse(f"{host}/{path}")

    assert (parsed.repository, parsed.tag) == ((host.lower(), path), "")


@few
@given(st.binary().map(lambda data: data.decode(errors="replace")) | st.text("ab1:/@.-_[]\n ", max_size=12))
def test_any_text_is_kept_exactly_or_refused_with_help(text):
    try:
        parsed = Reference.parse(text)
    except UsageError as error:
        assert "is not an image reference" in error.message and error.help
    else:
        assert str(parsed) == text


@few
@given(references, st.sampled_from(" \t\n\"'#;,$%{}\\é\N{NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\N{EN DASH}"), st.data())
def test_a_stray_character_is_refused_wherever_it_stands(reference, stray, data):
    text = str(reference)
    at = data.draw(st.integers(0, len(text)))

    with pytest.raises(UsageError):
        Reference.parse(text[:at] + stray + text[at:])


@few
@given(st.builds(Reference, names, tags, digests), references)
def test_a_moved_pin_keeps_its_form(new, old):
    moved = new.in_form_of(old)

    assert moved.name == new.name
    assert moved.digest == (new.digest if old.digest else "")
    assert moved.tag == ("" if old.digest and not old.tag else new.tag)


@few
@given(st.text("abc123", min_size=8).map("Q{}".format), paths)
def test_a_password_is_not_repeated_in_the_error(secret, path):
    with pytest.raises(UsageError) as refusal:
        Reference.parse(f"writer:{secret}@registry.example.com/{path}")

    assert secret not in refusal.value.message


@pytest.mark.parametrize(
    ("text", "repository"),
    [
        ("debian", "docker.io/library/debian"),
        ("debian:5000", "docker.io/library/debian"),
        ("acme/ci:1", "docker.io/acme/ci"),
        ("index.docker.io/acme/ci", "docker.io/acme/ci"),
        ("docker.io/debian", "docker.io/library/debian"),
        ("registry:5000/web", "registry:5000/web"),
        ("localhost/web", "localhost/web"),
        (f"GHCR.io/acme/web:3.12@{DIGEST}", "ghcr.io/acme/web"),
    ],
)
def test_a_repository_has_one_spelling(text, repository):
    assert str(Reference.parse(text).repository) == repository


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("https://ghcr.io/acme/ci:1", "URL scheme"),
        ("acme/CI:1", "lower-case"),
        ("acme//ci:1", "lower-case"),
        ("acme/ci:", "a tag is"),
        ("acme/ci:-1", "a tag is"),
        ("acme/ci:" + "1" * 129, "a tag is"),
        (f"acme/ci@{DIGEST[:-1]}", "a digest is"),
        (f"acme/ci@{DIGEST.upper()}", "a digest is"),
        ("ghcr.io:port/ci:1", "host is malformed"),
        ("acme/" + "a" * 251, "longer than 255"),
        ("ab" * 32, "image ID"),
    ],
)
def test_a_malformed_reference_is_told_its_fault(text, fault):
    with pytest.raises(UsageError, match=fault):
        Reference.parse(text)


def test_a_very_long_malformed_reference_is_refused_in_a_short_message():
    with pytest.raises(UsageError) as refusal:
        Reference.parse("a:" * 500_000)

    assert len(refusal.value.message) < 500
