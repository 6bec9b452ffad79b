"""Moving copies changes nothing else, leaves none stale, and keeps the text's fingerprint."""

from types import SimpleNamespace

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.copies import Copies

OLD, NEW = Reference("r.io/a/ci", "v1", "sha256:" + "a" * 64), Reference("r.io/a/ci", "v2", "sha256:" + "b" * 64)
ELSEWHERE = NEW._replace(name="q.io/b/other")
NOTHING_KNOWN = SimpleNamespace(past=lambda name: [], digests=lambda tagged: [], earlier_digests=lambda name, pin: [])

DIGEST = OLD.digest.encode()
SEEDS = [
    b"FROM r.io/a/ci:v1@%s\nRUN x ${A:-r.io/a/ci:v0} ${R}/ci:v1 r.io/a/ci:${T:-v1} r.io/a/ci:cache\n" % DIGEST,
    b"image:\r\n  digest: '%s'\r\n  registry: r.io\r\n  repository: a/ci # a\r\n  tag: v1\r\nr.io/a/ci: v1" % DIGEST,
    b"images:\n- name: r.io/a/ci\n  newTag: v1\n- {name: b, newName: r.io/a/ci, newTag: v1}\n",
    b'pull(\n  name = "a",\n  image = "r.io/a/ci",\n  tag = "v1",\n)\n[t]\nrepo = "r.io/a"\nname = "ci"\ntag = "v1"\n',
    b'{"a": {"image": "r.io/a/ci:v1", "digest":\n "%s"}}\nexport A_IMAGE=r.io/a/ci A_TAG=v1' % DIGEST,
    b"IMAGE=r.io/a/ci\nTAG=v1\nrun $IMAGE:$TAG [r.io/a/ci:v0, 'r.io/a/ci:v1'] r.io/a/ci:v1-$X\n",
]
WORDS = [DIGEST, b"\n  ", b"\n- ", b" ", b": ", b" = ", b"tag: v1", b"registry: ", b"\nimage: ", b"\ndigest: "]
WORDS += b"r.io/a/ci v1 : :- @ / . - , # // \\ \" ' { } ( ) [ ] {{ }} ${ $( $A % --- >- docker:// a".split()


def run(data):
    text = data.decode(errors="surrogateescape")
    before, after = Copies({"ci": OLD}, NOTHING_KNOWN), Copies({"ci": NEW}, NOTHING_KNOWN)

    moved = before.moved(text, {"ci": NEW})

    before.moved(text, {"ci": ELSEWHERE})
    before.fragments(text)
    assert after.moved(moved, {"ci": NEW}) == moved
    if not any(part in text for part in (NEW.tag, NEW.digest)):  # which would become copies
        assert after.blanked(moved) == before.blanked(text)
