"""A reference is kept exactly or refused, and its tag can be compared with others."""

from pinbot.core.oci import tags
from pinbot.core.oci.reference import Reference

DIGEST = b"sha256:" + b"ab" * 32
SEEDS = [
    b"debian",
    b"acme/ci-cpu:20260101-060000-9d732d0fa",
    b"localhost:5000/a_b/c--d:2.296.1-ubuntu-20.04@" + DIGEST,
    b"[::1]:5000/ci@" + DIGEST,
    b"writer:secret@Registry.Example/ci:cuda12.8-g0a1b2c3",
]
WORDS = [DIGEST, *b": / @ . - _ __ [ ] :// ${ a A 0 v1 sha 20261301-250000-0a1b2c3 -rc1".split()]


def run(data):
    text = data.decode(errors="surrogateescape")
    reference = Reference.parse(text)
    assert str(reference) == text
    assert tags.newer([reference.tag], "{stamp}", reference.tag) == []
    assert not tags.is_older(reference.tag, reference.tag)
    for other in ("1.2.3", "20260101-060000-9d732d0fa"):
        assert not (tags.is_older(reference.tag, other) and tags.is_older(other, reference.tag))
