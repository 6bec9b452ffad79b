"""Which text is a copy of a pin, and what it becomes. In a text, `«old|new»` moves and all else stays."""

import re

import pytest

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.copies import Copies, State

OLD, NEW, OTHER = (f"sha256:{letter * 64}" for letter in "abc")
JANUARY, FEBRUARY = "20260101-000000-0a1b2c3d4", "20260202-000000-4d3c2b1a0"
PIN, TARGET = f"ghcr.io/acme/ci:1.0@{OLD}", f"ghcr.io/acme/ci:1.1@{NEW}"


class Known:
    """Lookups with fixed answers."""

    def __init__(self, past=(), tags=None):
        self._past, self._tags = [Reference.parse(each) for each in past], tags or {}

    def past(self, name):
        return self._past

    def digests(self, tagged):
        return [self._tags[tagged.tag]] if tagged.tag in self._tags else []

    def earlier_digests(self, name, pin):
        return [digest for value in self._past for digest in self.digests(value)]


def copies(pin=PIN, known=None):
    return Copies({"ci": Reference.parse(pin)}, known or Known())


def sides(text):
    text = text.replace("REPO:", "ghcr.io/acme/ci:").replace("REPO@", "ghcr.io/acme/ci@")
    text = text.replace("<R>", "ghcr.io/acme/ci").replace("<T>", "«1.0|1.1»").replace("<D>", f"«{OLD}|{NEW}»")
    return (re.sub(r"«(.*?)\|(.*?)»", side, text, flags=re.DOTALL) for side in (r"\1", r"\2"))


def moved(text, pin=PIN, target=TARGET, known=None):
    return copies(pin, known).moved(text, {"ci": Reference.parse(target)})


def states(text, pin=PIN, known=None):
    return [copy.state for copy in copies(pin, known).find(text)]


FORMS = {
    "one word": "FROM REPO:<T> AS a\nCOPY --from=REPO:<T>@<D> / /\nuses: docker://REPO@<D>\n# See REPO:<T>.",
    "defaults": "image: ${IMAGE:-REPO:<T>}\nother: REPO:${TAG:-<T>}\n",
    "a tag in a comment": (
        "a: REPO@<D> # <T>\nb: 'REPO@<D>'  #<T>, until May\nc: REPO:<T>@<D> # tag=<T>\n"
        '{"image": "REPO@<D>", // <T>\n}\nd:\n  repository: <R>\n  digest: <D> # tag: <T>\ne: REPO@<D> # REPO:<T>\n'
    ),
    "other comments": "a: REPO@<D> # pinned\nb: REPO@<D> # 2026-01-01\nc: REPO@<D> # needs 1.0\nd: REPO@<D>\n# 1.0\n",
    "a name as a key": 'REPO: <T>\n"<R>": "<T>"  # 1.0\n',
    "helm": "image:\n  repository: <R>\n  tag: <T>\n  digest: <D>\n",
    "helm, reversed and with others between": (
        "image:\n  digest: '<D>'\n  pullSecrets:\n  - name: login\n  # tag: 1.0\n\n  tag: \"<T>\"  # it's new\n"
        "  labels:\n    tag: 1.0\n  repository: acme/ci\n  debug: false\n  registry: ghcr.io\n"
    ),
    "helm, an empty digest": 'image:\n  repository: <R>\n  tag: <T>\n  digest: ""\n',
    "helm, an empty tag": "image:\n  repository: <R>\n  tag:\n  digest: <D>\n",
    "helm, a digest in the tag": "image:\n  repository: <R>\n  tag: <T>@<D>\n",
    "helm, hex alone": f"image:\n  repository: <R>\n  tag: <T>\n  sha: «{'a' * 64}|{'b' * 64}»\n",
    "helm, a commit beside it": "image:\n  repository: <R>\n  tag: <T>\n  sha: 0a1b2c3\n",
    "helm, a name below a namespace": "image:\n  repository: ghcr.io/acme\n  name: ci\n  tag: <T>\n",
    "helm, flat": "image: <R>\nimageTag: <T>\ninitImage: other/init\ninitImageTag: 1.0\n",
    "helm, a template for a registry": 'registry: "{{ .Values.host }}"\nrepository: acme/ci\ntag: <T>\n',
    "a folded digest": "image:\n  repository: <R>\n  digest: >-\n    <D>\n  tag:\n    <T>\n",
    "a digest beside a whole reference": "image: REPO:<T>\ndigest: <D>\n",
    "a template beside a whole reference": "image: REPO:<T>\ndigest: ${{ steps.push.outputs.digest }}\ntag: nightly\n",
    "flow": "a: {tag: <T>, repository: <R>}\nb: {repository: other/b, tag: 1.0}\n",
    "kustomize": "images:\n- name: <R>\n  newTag: <T>\n- newTag: 1.0\n  name: other/b\n- digest: <D>\n  name: <R>\n",
    "kustomize, renamed": (
        "images:\n  - name: app\n    newName: <R>\n    newTag: <T>\n"
        "  - name: <R>\n    newName: mirror/ci\n    newTag: 1.0\n"
    ),
    "bazel": (
        'oci_pull(\n    name = "ci",\n    digest = "<D>",\n    image = "<R>",\n'
        '    platforms = [\n        "linux/amd64",\n    ],\n    tag = "<T>",\n)\n'
        f'oci_pull(name = "b", image = "other/b", digest = "{OLD}",\n  tag = "1.0")\n'
    ),
    "bazel, with a registry": 'container_pull(name="a", registry="ghcr.io", repository="acme/ci", tag="<T>")',
    "json": '[{"tag":"<T>","env":{"tag":"1.0"},"image":"<R>"},{"image":"other/b","tag":"1.0"}]',
    "json, on lines": '{\n"a": {\n"repository": "<R>",\n"tag": "<T>"\n}, "b": {\n"digest": "' + OLD + '"\n}\n}\n',
    "toml": f'[a]\ntag = "<T>"\n\nrepository = "<R>"\n[b]\ndigest = "{OLD}"\nc = {{ image = "<R>", tag = "<T>" }}\n',
    "toml, dotted": 'ci.image = "<R>"\nci.tag = "<T>"\nweb.tag = "1.0"\n',
    "hcl": 'image "a" {\n  repository = "<R>"\n  tag        = "<T>"\n}\nimage "b" {\n  tag = "1.0"\n}\n',
    "env": "CI_IMAGE=<R>\nWEB_TAG=1.0\nexport CI_IMAGE_TAG=<T>\n",
    "a script": 'IMAGE=<R>\nTAG=<T>\necho "$TAG"\ndocker run "$IMAGE:${TAG}"\n',
    "a command": "helm up a --set image.repository=<R> \\\n  --set image.tag=<T>\nhelm up b --set image.tag=1.0",
    "variables": (
        "${REGISTRY}/acme/ci:<T> $REGISTRY/ci:<T> $(REGISTRY)/ci@<D> ${{ env.REGISTRY }}/acme/ci:<T>\n"
        "ghcr.io/${OWNER}/ci:<T> ${REGISTRY:-ghcr.io}/acme/ci:<T> {{ .Values.registry }}/acme/ci:<T>"
    ),
    "yaml in markdown": "Don't (ever) edit:\n\n```yaml\nimage:\n  repository: <R>\n  tag: <T>\n```\n",
}
NEIGHBOURS = {
    "other names": "a: <R>-old:1.0\nb: <R>/sub:1.0\nc: mirror/REPO:1.0\nd: REPO:${TAG}\ne: REPO:1.0${X}\nf: <R>\n",
    "other variables": "${REGISTRY}/other/ci:1.0 ${REGISTRY}/my-ci:1.0 quay.io/${OWNER}/ci:1.0 ${R}/ci:latest",
    "two mappings": "a:\n  repository: <R>\nb:\n  tag: 1.0\n",
    "a mapping and its parent": "image:\n  repository: <R>\ntag: 1.0\n",
    "two items": "- repository: <R>\n- tag: 1.0\n",
    "two documents": "repository: <R>\n---\ntag: 1.0\n",
    "two tables": '[[a]]\nimage = "<R>"\n[[a]]\ntag = "1.0"\n',
    "two objects": '[{"image": "<R>"}, {"tag": "1.0"}]',
    "two calls": 'a(\n    image = "<R>",\n)\nb(\n    tag = "1.0",\n)\n',
    "two scripts": "- run: |\n    IMAGE=<R>\n- run: |\n    TAG=1.0\n",
    "another registry": "registry: quay.io\nrepository: acme/ci\ntag: 1.0\n",
    "a computed tag": 'pull(image = "<R>", tag = "1.0" + suffix)',
}
DOUBTS = {
    "no registry": "global:\n  imageRegistry: ghcr.io\nimage:\n  repository: acme/ci\n  tag: 1.0\n",
    "a version": "repository: <R>\nversion: 1.0\n",
    "a digest from elsewhere": "repository: <R>\ntag: 1.0\ndigest: *shared\n",
    "a tag that others use": f"repository: <R>\ntag: &shared 1.0\ndigest: {OLD}\n",
    "a git tag": "IMAGE=<R>\ndocker run $IMAGE:$(pinbot get x)\n\nTAG=0.9\ngit checkout $TAG\n",
    "repeated keys": "IMAGE=<R>\nTAG=1.0\nIMAGE=other/b\nTAG=1.0\n",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_a_copy_moves_whole_and_leaves_the_fingerprint_alone(text, newline):
    before, after = sides(("\ufeff" if newline == "\r\n" else "") + text.replace("\n", newline))

    assert moved(before) == after
    assert set(states(before)) == set(states(after, TARGET)) == {State.CURRENT}
    assert copies().blanked(before) == copies(TARGET).blanked(after)
    assert State.CURRENT not in states(before, TARGET) and State.STALE in states(before, TARGET, Known([PIN]))


@pytest.mark.parametrize("text", NEIGHBOURS.values(), ids=NEIGHBOURS)
def test_what_is_not_the_pins_repository_is_not_seen(text):
    text, _ = sides(text)

    assert (states(text), moved(text), copies().blanked(text)) == ([], text, text)


@pytest.mark.parametrize("text", DOUBTS.values(), ids=DOUBTS)
def test_what_may_be_the_pin_is_reported_and_left_alone(text):
    text, _ = sides(text)

    assert (states(text), moved(text), copies().blanked(text)) == ([State.DOUBTFUL], text, text)


@pytest.mark.parametrize(
    ("pin", "alike", "others"),
    [
        ("1.0-builder", "0.9-builder", ["1.0-runtime", "buildcache", "1.0", "latest"]),
        ("2.296.1-ubuntu-20.04", "2.200.0-ubuntu-20.04", ["2.296.1-ubuntu-22.04", "2.296-ubuntu-20.04"]),
        (f"gcc-{FEBRUARY}", f"gcc-{JANUARY}", [f"clang-{FEBRUARY}", FEBRUARY, f"gcc-{FEBRUARY}-validated"]),
        ("0a1b2c3", "ffe4d3c", ["main", "7"]),
    ],
)
def test_a_tag_of_the_pins_shape_is_a_copy_and_any_other_is_not(pin, alike, others):
    rest = " ".join(f"ref=t:{tag}" for tag in others)
    text = f"t:{alike} {rest}"

    assert states(text, f"t:{pin}") == [State.STALE] + [State.OTHER] * len(others)
    assert moved(text, f"t:{pin}", "t:next") == f"t:next {rest}"
    assert copies(f"t:{pin}").blanked(text) == f": {rest}"


def test_a_comment_that_has_gone_stale_is_mended():
    before, after = sides(f"image: REPO@{OLD}  # «0.9|1.0»")

    assert (states(before), moved(before, target=PIN)) == ([State.STALE], after)


def test_beside_a_pin_without_a_tag_a_comment_of_one_version_moves():
    before, after = sides("a: REPO@<D> # <T>\nb: REPO@<D> # 2 of these\nc: REPO@<D> # stable\n")

    assert moved(before, pin=f"ghcr.io/acme/ci@{OLD}") == after


def test_a_past_value_is_a_copy_but_fingerprints_do_not_depend_on_it():
    known = Known(past=["t:bookworm", "elsewhere:trixie"])

    assert moved("t:bookworm t:trixie", "t:1", "t:2", known) == "t:2 t:trixie"
    assert copies("t:1", known).blanked("t:bookworm") == "t:bookworm"


def test_behind_a_variable_a_version_number_must_have_been_the_pins():
    text = "${HUB}/ci:0.8 ${HUB}/ci:0.9"
    known = Known(past=["ghcr.io/acme/ci:0.9"])

    assert states(text, known=known) == [State.OTHER, State.STALE]


def test_pins_of_one_repository_are_told_apart_by_their_past():
    pins = {"old": Reference("t", "3.11"), "new": Reference("t", "3.13")}
    known = Known()
    known.past = lambda name: [Reference("t", "3.12")] if name == "new" else []

    after = Copies(pins, known).moved("t:3.11 t:3.12 t:3.13 t:3.9", {"new": Reference("t", "3.14")})

    assert after == "t:3.11 t:3.14 t:3.14 t:3.9"


def test_the_registry_compares_a_digest_with_a_tag():
    known = Known(past=["t:1"], tags={"1": OLD, "2": NEW, "latest": NEW})
    text = f"t@{NEW} t@{OLD} t:2@{OLD} t@{OTHER}"

    assert states(text, "t:2", known) == [State.CURRENT, State.STALE, State.STALE, State.OTHER]
    assert moved(text, "t:2", "t:2", known) == f"t@{NEW} t@{NEW} t:2@{NEW} t@{OTHER}"
    known = Known(past=[f"t@{OLD}"], tags={"1": OLD, "2": NEW, "latest": NEW})
    assert states("t:2 t:1 t:latest", f"t@{NEW}", known) == [State.CURRENT, State.STALE, State.OTHER]


def test_offline_a_copy_in_one_word_changes_its_form_and_a_split_one_stays_whole():
    split = f"repository: t\ntag: 1\ndigest: {OLD}\n"

    assert moved(f"t@{OLD} t:1@{OLD}\n{split}", f"t:1@{OLD}", "t:2") == f"t:2 t:2\n{split}"
    assert moved("t:1", "t:1", f"t@{NEW}") == f"t@{NEW}"


@pytest.mark.parametrize(
    "text",
    [
        "«<R>|quay.io/trial/ci_x»:<T> «${REGISTRY}/ci|quay.io/trial/ci_x»:<T>",
        "registry: «ghcr.io|quay.io»\nrepository: «acme/ci|trial/ci_x»\ntag: <T>\n",
        "repository: «ghcr.io/acme|quay.io/trial»\nname: «ci|ci_x»\ntag: <T>\n",
        "registry: «ghcr.io|quay.io»\nrepository: «acme|trial»\nimage: «ci|ci_x»\ntag: <T>\n",
        "- name: <R>\n  «|newName: quay.io/trial/ci_x\n  »newTag: <T>\n",
        "- {name: <R>, «|newName: quay.io/trial/ci_x, »newTag: <T>}\n",
    ],
)
def test_a_copy_follows_its_pin_to_another_repository(text):
    before, after = sides(text)

    assert moved(before, target="quay.io/trial/ci_x:1.1") == after


@pytest.mark.parametrize(
    ("tag", "text"),
    [
        ("1.10", 'repository: <R>\ntag: «1.0|"1.10"»\nREPO: «1.0|"1.10"»'),
        ("v2", '{"image": "<R>", "tag": «1.0|"v2"»}'),
        ("1.10", "IMAGE=<R>\nTAG=«1.0|1.10»"),
    ],
)
def test_a_tag_gets_quotes_where_it_would_be_misread(tag, text):
    before, after = sides(text)

    assert moved(before, target=f"ghcr.io/acme/ci:{tag}") == after


def test_a_stamp_in_a_form_that_is_not_understood_is_reported():
    text = f"t:{FEBRUARY} <tag>{JANUARY}</tag> {FEBRUARY} 20250101-000000-0a1b2c3d4"

    [fragment] = copies(f"t:{FEBRUARY}", Known([f"t:{JANUARY}"])).fragments(text)

    assert fragment == (text.index(JANUARY), JANUARY, "ci")


def test_blanking_is_what_the_first_release_hashed():
    text, _ = sides("a: REPO:<T>@<D>\nb: REPO@<D>\nREPO: '<T>'\nc:\n  repository: <R>\n  tag: 0.9\n  digest: ''\n")

    assert copies().blanked(text) == "a: :\nb: \n: ''\nc:\n  repository: \n  tag: \n  digest: ''\n"


@pytest.mark.parametrize("text", ["[REPO:0.8, REPO:0.9, REPO:<T>]", "- 'REPO:<T>'\r\n- 'REPO:0.9'\r\n"])
def test_of_a_list_of_versions_only_the_pin_moves(text):
    before, after = sides(text)

    assert moved(before) == after and set(states(before)) == {State.CURRENT, State.DOUBTFUL}


@pytest.mark.parametrize(
    "text",
    [
        "repository: <R>\ntag: &shared 1.0\n",
        "repository: <R>\ntag: !!str 1.0\n",
        "image: <R>\ntags: 1.0\n",
        "docker.image('<R>' + ':1.0')",
        "REPO:1.0-$ARCH",
        "REPO:1.0${SUFFIX}",
        r'"ghcr.io\/acme\/ci:1.0"',
    ],
)
def test_the_pins_tag_near_its_repository_is_reported(text):
    text, _ = sides(text)

    assert [each.text for each in copies().fragments(text)] == ["ghcr.io/acme/ci:1.0"]


@pytest.mark.parametrize("text", [*FORMS.values(), "<R> is built on other/base:1.0"])
def test_a_copy_that_is_understood_leaves_no_fragment(text):
    text, _ = sides(text)

    assert [each for each in copies().fragments(text) if each.text != OLD] == []
