"""A Dockerfile is read or refused, and pinning its images changes nothing else that it needs."""

from pinbot.core.inputs.context import select_files
from pinbot.core.inputs.dockerfile import Dockerfile
from pinbot.core.inputs.ignore import IgnoreRules
from pinbot.core.inputs.needs import Inheritance
from pinbot.core.inputs.tree import SUBMODULE, SYMLINK, File, Tree

SEEDS = [
    b"# syntax=docker/dockerfile:1\nARG V=1.2\nFROM base:${V%.*} AS a\nENV W=x Y='a b'\nCOPY lib/$W* a.txt /\n",
    b"FROM scratch AS on-amd64\nONBUILD COPY --exclude=*.py . /\nFROM on-$BUILDARCH\nCOPY --from=extra a.txt /\n",
    b'\xef\xbb\xbf# escape=`\r\nFROM base\r\nADD ["a.txt", `\r\n "/"]\r\nCOPY --parents lib/./**/*.py /\r\n',
    b'FROM base\nRUN --mount="type=bind,from=tools,src=a" --mount=dst=/m <<-END cat\n\ttext\n\tEND\n',
    b"FROM base AS a\nARG V=${V:-x}\nFROM a\nCOPY --from=0 / /\nCOPY ${V//?/l}ib/[a-z].py sub/*/a /\n",
]
WORDS = [
    *(b"\nFROM ", b" AS ", b"\nARG ", b"\nENV ", b"\nCOPY ", b"\nRUN ", b"\nONBUILD ", b"\\\n", b"\n#", b"\r\n"),
    *b"--from= --mount= --exclude= --parents from= src= << <<- END".split(),
    *b"${ $V } :- :+ ## % // ' \" \\ [ ] * ** /./ ..".split(),
]
TREE = Tree(
    {path: File("100644", "") for path in ("a.txt", "lib/x.py", "lib/deep/y.py")}
    | {"sub": File(SUBMODULE, ""), "link": File(SYMLINK, "")}
)
INHERITANCE = Inheritance({"base": ["COPY a.txt /"]}, frozenset({"V"}))


def run(data):
    dockerfile = Dockerfile(data, "Dockerfile")
    needs = dockerfile.needs({"W": "given"}, "", "linux/amd64", ["extra"], INHERITANCE)
    plain = {base: base.image for base in needs.images if base.image.isalnum() and base.image.isascii()}
    rewritten = Dockerfile(dockerfile.with_images(plain), "Dockerfile")
    again = rewritten.needs({"W": "given"}, "", "linux/amd64", ["extra"], INHERITANCE)
    assert [base.image for base in again.images] == [base.image for base in needs.images]
    assert [source.pattern for source in again.sources] == [source.pattern for source in needs.sources]
    assert select_files(TREE, ".", needs.sources, IgnoreRules()).files <= TREE.files.keys()
