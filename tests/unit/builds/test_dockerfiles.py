"""What pinbot reads from a Dockerfile's text. tests/differential holds the same rules to BuildKit."""

import pytest

from pinbot.core.inputs.dockerfile import Dockerfile
from pinbot.core.inputs.needs import Inheritance, names_set_by, triggers_that_read
from pinbot.core.inputs.shell_words import expand
from pinbot.errors import Refusal

ALL = "."


def needs(text, target="", platform="linux/amd64", contexts=(), inheritance=None, **args):
    return Dockerfile(text.encode(), "Dockerfile").needs(args, target, platform, contexts, inheritance)


def sources(text, **options):
    found = needs(text, **options).sources
    return {f"{source.context}:{source.pattern}".removeprefix(":") for source in found}


def images(text, **options):
    return {base.image for base in needs(text, **options).images}


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("$V-${V}", "3.12.1-3.12.1"),
        ("""'$V'"$V"\\$V""", "$V3.12.1$V"),
        ('"it\'s \\a \\$"', "it's \\a $"),
        ("${EMPTY:-a}${EMPTY-b}${UNSET-c}${V:-d}", "ac3.12.1"),
        ("${EMPTY:+a}${EMPTY+b}${UNSET+c}${V:+d}", "bd"),
        ("${UNSET:-${EMPTY:-${V}}}", "3.12.1"),
        ("${V:?}", "3.12.1"),
        ("${V%.*} ${V%%.*} ${V#*.} ${V##*.} ${V%x}", "3.12 3 12.1 1 3.12.1"),
        ("${V/./-} ${V//./} ${V/.*/} ${V//?/x} ${V/\\*/x}", "3-12.1 3121 3 xxxxxx 3.12.1"),
        ("$ $1x $$y", "$ x y"),
        ("${V:-$UNKNOWN}", "3.12.1"),
        *((word, None) for word in ("$UNKNOWN", "${UNKNOWN:-a}", "${UNSET:?}", "${V:0:1}", "${V", "${}", "'a", '"a')),
        *((word, None) for word in ("${V//*/x}", "${V//./$}", "${V%\\d}")),
    ],
)
def test_expands(word, expected):
    assert expand(word, {"V": "3.12.1", "EMPTY": "", "UNKNOWN": None}, is_complete=True) == expected


@pytest.mark.parametrize(
    ("instructions", "expected"),
    [
        ("copy a b /", {"a", "b"}),
        ('ADD --chown=1:1 --link ["with space", "/"]', {"with space"}),
        ("COPY a \\\n# b\n\n  c /", {"a", "c"}),
        ("COPY a\\\nb /", {"ab"}),
        ("RUN echo \\\\\nCOPY a /", {"a"}),
        ("ADD https://127.0.0.1/a git@127.0.0.1:b.git me@127.0.0.1:c.git git@d /", {"git@d"}),
        ("COPY --a-later-flag a /", {ALL}),
        # Variables
        ("ARG SCRIPT=\nCOPY ${SCRIPT:-b} /", {"b"}),
        ("ARG GIVEN=b\nENV DIR=lib\nCOPY $GIVEN $DIR/x /", {"given", "lib/x"}),
        ("ENV GIVEN=env\nARG GIVEN\nCOPY $GIVEN /", {"given"}),
        ("ARG GIVEN\nENV GIVEN=env\nCOPY $GIVEN /", {"env"}),
        ("ENV V=env\nARG V=default\nCOPY $V /", {"default"}),
        ("ENV V=env\nARG V\nCOPY $V /", {"env"}),
        ("ENV V=1\nENV V=2 W=$V\nCOPY $W /", {"1"}),
        ("ARG V=1 W=$V\nCOPY $W /", {"1"}),
        ('ENV V a  b\nCOPY ["$V", "/"]', {"a  b"}),
        ("ARG N=V\nENV V=1\nENV $N=2\nCOPY $V /", {"2"}),
        ("ENV V=1\nENV $SET_BY_THE_BASE=2\nCOPY $V /", {ALL}),
        ("ARG TARGETARCH TARGETSTAGE\nCOPY $TARGETARCH $TARGETSTAGE /", {"amd64", "first"}),
        ("ARG BUILDARCH\nCOPY $BUILDARCH /", {ALL}),
        ("COPY $SET_BY_THE_BASE /", {ALL}),
        ("COPY ${GIVEN:-undeclared} /", {ALL}),
        ("ARG V=arg\nFROM first\nCOPY $V /", {"arg"}),
        ("ENV V=env\nARG V=arg\nFROM first\nCOPY $V /", {"env"}),
        # Mounts
        ("RUN --mount=type=bind,source=docs,target=/docs true", {"docs"}),
        ("RUN --mount=Type=BIND,Src=docs,target=/docs true", {"docs"}),
        ("""RUN --mount='"source=a,b",target=/m' --mount="src=c d,target=/n" true""", {"a,b", "c d"}),
        ("RUN --mount=type=cache,target=/lib --mount=type=secret,id=a true", set()),
        ("RUN --mount=target=/all true", {ALL}),
        ("RUN --mount=type=$KIND,source=docs,target=/m true", {ALL}),
        # Heredocs
        ("RUN <<END\nCOPY b /\nEND\nCOPY a /", {"a"}),
        ("RUN cat << END >/x\nCOPY b /\nEND\nCOPY a /", {"a"}),
        ("RUN <<-'A B' 3<<\"$C\"\n\tA B\nCOPY b /\n$C\nCOPY a /", {"a"}),
        ("RUN echo '<<END' $((1 << 2)) cat<<<END\nCOPY a /", {"a"}),
        ('RUN ["cat", "<<END"]\nCOPY a /', {"a"}),
        ("COPY <<END a /\nCOPY b /\nEND", {"a"}),
        ("ONBUILD RUN <<END\nCOPY b /\nEND", set()),
        # Stages and triggers
        ("COPY a /\nFROM scratch\nCOPY b /", {"b"}),
        ("COPY a /\nFROM scratch\nCOPY --from=0 /b /", {"a"}),
        ("COPY a /\nFROM scratch\nRUN --mount=from=FIRST,target=/m true", {"a"}),
        ("COPY a /\nFROM scratch AS first\nCOPY b /\nFROM first", {"b"}),
        ("ONBUILD COPY app.py /", set()),
        ("ONBUILD ARG GIVEN\nONBUILD COPY $GIVEN /\nFROM first", {"given"}),
        ("ENV V=1\nONBUILD ENV V=2\nFROM first AS second\nFROM second\nCOPY $V /", {"2"}),
        ("FROM scratch AS on-amd64\nCOPY a /\nFROM scratch AS on-s390x\nCOPY b /\nFROM on-${BUILDARCH}", {"a", "b"}),
        ("FROM scratch AS on-amd64\nCOPY a /\nFROM scratch AS on-s390x\nCOPY b /\nFROM on-${TARGETARCH}", {"a"}),
    ],
)
def test_finds_the_sources(instructions, expected):
    assert sources(f"FROM base AS first\n{instructions}\n", GIVEN="given") == expected


def test_reads_a_dockerfile_as_windows_saves_it():
    text = "\ufeff# escape=`\nFROM base\nCOPY a `\n  b\\c `$d /\nCOPY <<END /\nEND\n"

    assert sources(text.replace("\n", "\r\n")) == {"a", "b\\c", "$d"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ARG V=12.4.1\nFROM cuda:${V%.*}", {"cuda:12.4"}),
        ("FROM unused AS a\nFROM tools AS b\nFROM base\nCOPY --from=b / /\nCOPY --from=c / /", {"tools", "base", "c"}),
        ("FROM $UNSET AS unused\nFROM base", {"base"}),
        ("FROM base:$BUILDARCH", {"base:amd64", "base:arm64"}),
        ("FROM scratch AS on-amd64\nFROM on-$BUILDARCH", set()),
        ("FROM scratch\nONBUILD COPY --from=later / /", set()),
        ("# syntax=docker/dockerfile:1\nFROM scratch", {"docker/dockerfile:1"}),
        ("#!/bin/build\n#check=error=true\n#SYNTAX = docker/dockerfile:1 \nFROM scratch", {"docker/dockerfile:1"}),
        ("# a comment\n# syntax=docker/dockerfile:1\nFROM scratch", set()),
    ],
)
def test_finds_the_images(text, expected):
    assert images(text) == expected


def test_an_argument_outranks_the_syntax_line():
    assert images("# syntax=one\nFROM scratch", BUILDKIT_SYNTAX="two") == {"two"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# syntax=127.0.0.1/docker/dockerfile:1-labs\nFROM base\nCOPY a /", {"a"}),
        ("# syntax=docker/dockerfile:99\nFROM base\nINCLUDE a", {ALL, "extra:."}),
        ("# syntax=another/frontend\nFROM base", {ALL, "extra:."}),
        ("FROM base\nCOPY --from=extra a /\nRUN --mount=from=extra:latest,src=b,dst=/m true", {"extra:a", "extra:b"}),
        ("FROM docker.io/library/extra", {"extra:."}),
        ("FROM base AS extra\nCOPY replaced /\nFROM scratch\nCOPY --from=extra a /", {"extra:a"}),
    ],
)
def test_frontends_and_named_contexts(text, expected):
    assert sources(text, contexts=["extra"]) == expected


class TestWhatBasesHandDown:
    def test_only_triggers_that_read_something_count(self):
        idle = [
            "RUN --mount=type=cache,target=/c make",
            "ENV A=1 B=2",
            "COPY <<END /x\nCOPY a /\nEND",
            "ADD http://a /",
        ]
        reading = ["COPY $A /", "RUN --mount=target=/src make"]

        assert triggers_that_read([*reading, *idle]) == reading
        assert names_set_by(idle) == {"A", "B"}

    def test_a_trigger_reaches_files_stages_and_images(self):
        inheritance = Inheritance({"base": ["COPY a /", "COPY --from=built / /", "COPY --from=tools / /"]})
        text = "FROM scratch AS built\nCOPY b /\nFROM base"

        assert sources(text, inheritance=inheritance) == {"a", "b"}
        assert images(text, inheritance=inheritance) == {"base", "tools"}
        assert Inheritance.from_settings(inheritance.settings()) == inheritance

    def test_its_env_takes_an_arg_back_in_a_later_stage(self):
        text = "ARG BASE\nFROM $BASE AS first\nARG V=arg\nFROM first\nCOPY $V /"

        assert sources(text, BASE="base", inheritance=Inheritance(env_names=frozenset({"V"}))) == {ALL}
        assert sources(text, BASE="base", inheritance=Inheritance(env_names=frozenset({"W"}))) == {"arg"}
        assert sources(text, BASE="{image:parent}") == {ALL}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('FROM --platform=$BUILDPLATFORM "a" AS a', "FROM --platform=$BUILDPLATFORM a@1 AS a"),
        ("FROM ba\\\n# why\nse\nRUN true", "\n\nFROM base@1\nRUN true"),
        ("FROM scratch\nCOPY --link --from='a' /from=a /", "FROM scratch\nCOPY --link --from=a@1 /from=a /"),
        (
            'FROM scratch\nRUN --mount="From=a,dst=/a b" --mount=from=b,dst=/b <<END\nfrom=a\nEND',
            "FROM scratch\nRUN --mount=from=a@1,dst=/a\\ b --mount=from=b@1,dst=/b <<END\nfrom=a\nEND",
        ),
        ("#syntax = a --flag\nFROM a", "# syntax=a@1 --flag\nFROM a@1"),
    ],
)
def test_pins_images_and_keeps_the_line_numbers(text, expected):
    dockerfile = Dockerfile(text.encode(), "Dockerfile")
    pins = {base: f"{base.image}@1" for base in dockerfile.needs({}, "", "linux/amd64").images}

    assert dockerfile.with_images(pins).decode() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ARG BASE\nFROM $BASE\n", "Dockerfile:2: cannot tell which image '$BASE' is"),
        ("FROM base\nRUN <<END\n", "Dockerfile:2: <<END is never closed"),
        ("FROM base\nRUN cd x\n  pushd y\n", "Dockerfile:3: 'pushd' is not an instruction"),
        ("FROM base\nRUN cat<<EOF\nEOF\n", "Dockerfile:3: 'EOF' is not an instruction"),
        ("# escape=x\nFROM base\n", "Dockerfile:1: the escape character is not"),
        ("# nothing\n", "the Dockerfile has no FROM"),
        pytest.param("#" * 1_000_001, "larger than 1 MB", id="too large"),
        pytest.param(
            "FROM base AS a\n" + f"ONBUILD RUN {'x' * 5000}\n" * 10 + "FROM a\n" * 200, "too intricate", id="triggers"
        ),
        pytest.param(f"ARG V={'a' * 200}\nFROM ${{V%{'*a' * 20}b}}", "too intricate", id="backtracking"),
    ],
)
def test_says_what_it_cannot_read(text, message):
    with pytest.raises(Refusal) as refusal:
        needs(text)

    assert message in str(refusal.value)


def test_suggests_a_target():
    with pytest.raises(Refusal) as refusal:
        needs("FROM base AS build", target="biuld")

    assert refusal.value.help == "did you mean 'build'?"


@pytest.mark.parametrize(
    "instructions",
    [
        "COPY " + "${A:-" * 5000 + "}" * 5000 + " /",
        "ENV A=xx\n" + "ENV A=$A$A\n" * 100 + "COPY $A /",
        "COPY " + '"' * 5001 + " /",
    ],
    ids=["nested", "doubling", "quotes"],
)
def test_a_word_past_the_limits_widens(instructions):
    assert sources(f"FROM base\n{instructions}") == {ALL}
