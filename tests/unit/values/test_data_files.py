"""What a query finds in each format, and what is said when it cannot."""

import tomllib

import pytest
import yaml

from pinbot.core.data.document import DataError
from pinbot.core.data.files import DataFiles
from pinbot.util import limits


def find(path, content, query=""):
    data = content if isinstance(content, bytes) else content.encode()
    return DataFiles({path: data}.__getitem__).find(path, query)


def refusal(*args):
    with pytest.raises(DataError) as caught:
        find(*args)
    return f"{caught.value.line}: {caught.value.problem} / {caught.value.help}"


SPELLINGS = {
    "v.json": ('{{"v": {}}}', ["3.10", "1E3", "-0", "true", "false", "12345678901234567890.10"]),
    "v.yaml": ("v: {}", ["3.10", "no", "On", "0755", "0x1F", "1_000", "22:04", "2026-01-02", "True", "false"]),
    "v.toml": (
        "v = {} # 1_0",
        [
            *("3.10", "+1.50e3", "1_0.0", "inf", "0o755", "0xfF", "0b01", "+1", "-0", "1_000", "true"),
            *("2026-01-02", "07:32:00.50", "1979-05-27 07:32:00Z", "1979-05-27T00:32:00-07:00"),
        ],
    ),
    ".env": ("v={}", ["3.10", "0755", "${HOME}/x", "a#b", "a=b c", ""]),
}


@pytest.mark.parametrize(
    ("path", "scalar"), [(path, scalar) for path, (_, scalars) in SPELLINGS.items() for scalar in scalars]
)
def test_a_scalar_keeps_its_spelling_however_the_file_was_saved(path, scalar):
    text = f"\n{SPELLINGS[path][0].format(scalar)}\n"

    assert find(path, text, "v") == scalar
    assert find(path, "\ufeff" + text.replace("\n", "\r\n"), "v") == scalar


@pytest.mark.parametrize(
    ("path", "content", "found"),
    [
        ("VERSION", "\ufeff26.10\r\n\r\n", "26.10"),
        (".python-version", " 3.10 ", "3.10"),
        ("json", "{", "{"),
        ("A.YML", "---\n[a, 'true']\n---\n", ["a", "true"]),
        (
            "ci/x.env",
            "# c\nexport A = 1 # one\nB='a #b' # c\nA=2\nC=#x\nD= # d",
            {"A": "2", "B": "a #b", "C": "#x", "D": ""},
        ),
        ("ci/.tool-versions", "# c\r\npython\t3.10 3.9 # d\r\n\r\n go 1.20#e", {"python": "3.10", "go": "1.20"}),
        (".env.ci", r'A="say \"hi\" \n"', {"A": r'say "hi" \n'}),
        ("v.yaml", "a: !!python/name:os.system x\n'<<': b\ntrue: c", {"a": "x", "<<": "b", "true": "c"}),
    ],
)
def test_whole_files(path, content, found):
    assert find(path, content) == found


def test_anchors_and_merges_give_what_pyyaml_gives():
    text = """
    x: &x {A: x, B: x, C: x}
    y: &y {<<: *x, B: y, D: &d deep}
    own first: {A: own, <<: *y}
    several: {<<: [*y, {B: last, E: last}, *x]}
    list: &list [*d, *x]
    again: *list
    """
    assert find("v.yaml", text) == yaml.safe_load(text)


def test_toml_strings_and_keys_that_look_like_numbers_are_left_alone():
    text = """
    1_0 = "0x1F \\" 1_0 # no comment"
    3.10 = 'it is +1'   # it's
    2026-01-02 = '''a '' 1 ''''
    b = \"\"\"1 "" \\\"\"\" 2\\
       \"\"\"\"\"
    [0x1.12]
    c = [{d = "1"}, "2"]
    """
    assert find("v.toml", text) == tomllib.loads(text)


RUNTIME = """{"runtime": [{"v": "12.9", "n": 9, "on": true}, {"v": "13.0", "n": 10, "on": false}],
              "xgb-ci.gpu": {"a.b": 1}, "none": [], "null": null}"""


@pytest.mark.parametrize("path", ["v.json", "v.yaml"])
@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("runtime[].v", ["12.9", "13.0"]),
        ('"xgb-ci.gpu"."a.b"', "1"),
        *((f"runtime[?{test}].v", ["12.9"]) for test in ("on", "on==`true`", "on=='true'", "on!=`false`", "n==`9`")),
        ("runtime[?to_number(n) > `9`].v", ["13.0"]),
        ("runtime[0].{V: v, ON: on}", {"V": "12.9", "ON": "true"}),
        ("length(runtime)", "2"),
        ("join(';', runtime[].v)", "12.9;13.0"),
        ("absent || 'default'", "default"),
        ("runtime[?v=='1'] || `[]`", []),
        ("none", []),
    ],
)
def test_queries(path, query, found):
    assert find(path, RUNTIME, query) == found


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("runtim", "in a mapping with the keys runtime, xgb-ci.gpu, none, null"),
        ("runtime[].version", "it looked for 'version' in a mapping with the keys v, n, on"),
        ("runtime.v", "in a list of mappings with the keys v, n, on"),
        ("runtime[?v=='12.4'].n", "finds nothing, or null / it compared with a list of 12.9, 13.0"),
        ("runtime[?v=='12.4'].n | [0]", "it compared with a list of 12.9, 13.0"),
        ("runtime[2]", "the file holds a mapping with the keys runtime"),
        ("runtime[0].v[]", "the file holds a mapping with the keys runtime"),
        ("null", "finds nothing, or null"),
        ("xgb-ci.gpu", "Unknown token '-' / a key with '.' or '-'"),
        ("runtime[?n > `9`]", "to_number() makes it a number"),
        ("keys(absent)", "In function keys(), invalid type for value: None"),
        ("nope(@)", "Unknown function: nope()"),
        ("keys(@, @)", "Expected 1 argument for function keys(), received 2"),
        ("&a", "gives an expression"),
        ("(" * 2000, "cannot be evaluated"),
        (" | ".join(["[@, @]"] * 40), "more than 50,000 values"),
        (" | ".join(["'ab'", *["join('', [@, @])"] * 40]), "more than 1,000,000 steps"),
    ],
    ids=lambda text: text[:30],
)
def test_a_query_that_fails_says_what_is_there(query, said):
    assert said in refusal("v.json", RUNTIME, query)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("path", "content", "said"),
    [
        ("v.json", '{\n"a": 1,\n}', "is not JSON"),
        ("v.json", '{"a": 1, "a": 2}', "sets 'a' twice"),
        ("v.json", "[" * 100_000, "nested more than 50 deep"),
        ("v.json", "[" * 52 + "]" * 52, "nested more than 50 deep"),
        ("v.json", str([1] * limits.DATA_VALUES), "more than 50,000 values"),
        ("v.json", " " * (limits.DATA_BYTES + 1), "larger than 1 MB"),
        ("v.json", "{}".encode("utf-16"), "1: is not UTF-8"),
        ("v.yaml", "a: 1\nb: c: d", "2: is not YAML: mapping values are not allowed"),
        ("v.yaml", "a: 1\na: 2", "2: sets 'a' twice"),
        ("v.yaml", "a: 1\n---\na: 2", "holds several documents"),
        ("v.yaml", "---\n" * 200_000, "holds several documents"),
        ("v.yaml", "# nothing", "is empty"),
        ("v.yaml", "a: &a [*a]", "1: is not YAML: found unconstructable recursive node"),
        ("v.yaml", "<<: a", "merges what is not a mapping"),
        ("v.yaml", "[a]: b", "has a key that is a list"),
        ("v.yaml", "a: \0", "is not YAML"),
        ("v.yaml", "- " * 100_000, "is nested more than 50 deep"),
        ("v.yaml", LAUGHS, "holds more than 50,000 values"),
        ("v.yaml", CHAIN, "nested more than 50 deep"),
        ("v.toml", "a = 0755", "is not TOML"),
        ("v.toml", "a = " + "[" * 5000, "nested more than 50 deep"),
        ("v.toml", "a" + '."b"' * 50_000 + " = 1", "nested more than 50 deep"),
        ("v.toml", ("." + " " * 20) * 49, "is not TOML"),
        (".env", "A=1\nB", "2: has a line that is not NAME=value"),
        (".env", 'A="1\n2"', "1: has a quote that does not end"),
        (".tool-versions", "go 1\npython # 3", "2: has a line that is not TOOL VERSION"),
        (".tool-versions", "go 1\ngo 2", "2: sets 'go' twice"),
        ("VERSION", "1\n2\n", "has 2 lines"),
        ("VERSION", "\n", "is empty"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_a_bad_file_is_refused(path, content, said):
    assert said in refusal(path, content)


@pytest.mark.parametrize("null", ["null", "~", "NULL", ""])
def test_yamls_null_is_no_value_unless_it_is_quoted(null):
    assert "finds nothing, or null" in refusal("v.yaml", f"v: {null}", "v")
    assert find("v.yaml", f"v: {null}", "v || '3.30'") == "3.30"
    assert find("v.yaml", f"null: '{null}'", "null") == null
