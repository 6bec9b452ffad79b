"""Any ignore file gives each path a verdict, and a last exception for a path never leaves it ignored."""

from pinbot.core.inputs.globs import Glob
from pinbot.core.inputs.ignore import Verdict, parse_ignore_file

SEEDS = [
    b"# logs\n**/*.log\n!lib/keep.log\n/build/\n",
    b"\xef\xbb\xbf*\r\n!lib/**\r\nlib/[a-c]?.py\r\n",
    b"*a*a*a*b\n**a\na**\n./x/../lib\n\\*\n[^a]*\n",
]
WORDS = [b"\n", b"\n!", b" ", *b"* ** **/ /** ? [ ] [^ - \\ / . .. # { | a lib".split()]
PATHS = ("a", "a" * 60, "lib", "lib/ab.py", "lib/keep.log", "lib/a/a/a/a/a.log", "caf\udce9")


def run(data):
    rules, excepted = parse_ignore_file(data), parse_ignore_file(data + b"\n!lib/ab.py")
    verdicts = {path: rules.verdict(path) for path in PATHS}
    assert excepted.verdict("lib/ab.py") != Verdict.IGNORED
    if verdicts["lib"] == Verdict.IGNORED and not rules.may_keep_below("lib"):
        assert verdicts["lib/keep.log"] == Verdict.IGNORED
    Glob(data.decode(errors="surrogateescape")).matches(PATHS[-2])
