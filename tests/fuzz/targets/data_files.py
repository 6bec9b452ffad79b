"""A data file and a query give a recipe values that are text, or are refused. A BOM and CRLF change nothing.

An input is the file's name, the query and the file's content, on a line each.
"""

import contextlib

from pinbot.core.config.config import Config
from pinbot.core.pins.ini import Ini
from pinbot.errors import UsageError

SEEDS = [
    b"v.yaml\n\"a.b\".args\nx: &x {A: 3.10, B: no}\na.b:\n  args:\n    <<: [*x]\n    C: 'c'\n    D: |\n      d\n",
    b"v.yml\nlist[?on].v\n---\nlist:\n- {v: 1, on: true}\n- &a {v: !!int 2, on: false}\n- *a\n",
    b'v.json\nr[?v==\'1.0\'] | [0].{A: v, B: join(\',\', a)}\n{"r": [{"v": 1.0, "a": ["\\u00e9", 2e3], "n": null}]}',
    b"v.toml\nt\n# c\n[t]\nA = 0x1F\nB = 1_0.0\nC = \"1 \\\" 2\"\nD = '''3'''\n"
    b"E = 2026-01-02 03:04:05Z\nF.G = [1, {h = 2}]\n",
    b'v.env\nkeys(@)\n# c\nexport A=1 # one\nB="b \\" c"\nC=\'d\'\n',
    b"VERSION\n@\n26.10\n",
]
WORDS = [
    *(b"\n", b"\n  ", b"\n- ", b": ", b" | ", b" || ", b"\\ud800", b"\\U99999999", b'"""', b"'''"),
    *b"{ } [ ] [] [? [*] [::0] ( ) , . = == < ! ' \" ` \\ # & * &a *a << --- ? @ 0 -1 1e999 null true".split(),
    *b"sort_by( to_number( to_string( merge( avg( ceil( max_by( contains( map( {file: ${A} {image:a}".split(),
]


def values(name, key, query, content):
    ini = Ini(b"[image a]\n%b{file:%b#%b}" % (key, name, query), "pins.ini")
    recipe = Config(ini, {}, read=lambda _: content).recipes["a"]
    return [*recipe.args.values(), recipe.hold]


def run(data):
    name, query, content = (*data.split(b"\n", 2), b"", b"")[:3]
    for key in (b"args: ", b"args: A=", b"hold: "):
        with contextlib.suppress(UsageError):
            found = values(name, key, query, content)
            assert b"\0" in name + query or all(b"\0" not in value.encode() for value in found)
            break
    else:
        return
    if b"\r" not in content and not content.startswith(b"\xef\xbb\xbf"):
        try:
            assert values(name, key, query, b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")) == found
        except UsageError as error:
            assert "larger than" in error.message
