"""The pull request's text, as a reviewer sees it."""

import re
from html.parser import HTMLParser
from xml.sax.saxutils import quoteattr

from markdown_it import MarkdownIt
from validation import software
from validation.candidates import NEW, OLD, Case, Image, prepare, take
from validation.software import apks, tool

HOSTILE = [
    "@acme/everyone",
    "fixes#1",
    "GH-1",
    "`@octocat`",
    "\\`@octocat",
    "&#64;octocat",
    "![x](http://127.0.0.1/x)",
    "</details></table><h1>x</h1>",
    "<!--",
    "a|**b**|c",
    "a\\|_b_",
    ":tada:",
    "www.example.com",
    "$x$~~y~~",
    "\u202eevil",
]


class Page(HTMLParser):
    """Markdown, rendered. GitHub looks for mentions, references and emoji in `prose`, which is outside code."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.prose, self.code, self.comments, self._in_code = [], "", [], 0, False
        self.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))

    def handle_starttag(self, tag, _):
        self.tags.append(tag)
        self._in_code = tag == "code"

    def handle_endtag(self, tag):
        self.tags.append(f"/{tag}")
        self._in_code = False

    def handle_comment(self, _):
        self.comments += 1

    def handle_data(self, data):
        if self._in_code:
            self.code.append(data)
        else:
            self.prose += data


def test_the_first_screen_holds_what_a_reviewer_decides_on(project, github):
    def image(gcc, packages, *wheels):
        files = tool("gcc", f"gcc {gcc}") | apks(packages)
        if not wheels:
            return Image(files)
        return Image(files | software.wheels(*wheels), software.PYTHON_ENV, (software.python(),))

    old, new = {"cmake": "3.31", "curl": "8.1"}, {"cmake": "4.0", "curl": "8.2"}
    cases = {
        "ci_cpu": Case("", image("14.2.0", new), image("12.2.0", old)),
        "ci_ml": Case(
            "checks: conv", image("14.2.0", new, "numpy 2.1.0"), image("12.2.0", old, "numpy 1.26.4", "tornado 6.4")
        ),
    }
    prepare(project, cases, "[check conv]\nrun: echo error 3e-6\nmetric.error: error (\\S+)\nlimit.error: <= 1e-4")

    take(project, "bump")

    first_screen, _, rest = github.pulls[0].body.partition("\n\n### ")
    verdict, notes, table = first_screen.split("\n\n")
    assert verdict == "**3 checks passed.**"
    assert notes.splitlines() == [
        "- **Toolchain** in all images: `gcc` 12.2.0 → 14.2.0",
        "- **New major versions** in all images: `cmake` 3.31 → 4.0",
        "- **New major versions** in `ci_ml`: `numpy` 1.26.4 → 2.1.0",
        "- **Removed** in `ci_ml`: `tornado`",
        r"- **Measured** in `ci_ml`: `conv` error 3e-06 (limit \<= 0.0001)",
    ]
    assert table.startswith("| Image | New tag | Why | Size | To pull |")
    assert re.search(rf"\| `ci_cpu` \| `{NEW}` \| taken from .* \| [\d.]+ MB \([-+]\d+ B\) \| \d+ B \|", table)
    assert f"`{OLD}` → `{project.registry}/ci-cpu:{NEW}@sha256:" in rest
    assert "| `curl` | apk | `8.1` | `8.2` |" in rest.partition("<summary>3 packages changed on linux/amd64")[2]


def test_two_thousand_changed_packages_fit_on_github(project, github):
    def image(major, minor):
        packages = {f"a-package-with-quite-a-long-name-{n}": f"1.{minor}.0-r0+deb12u1" for n in range(1999)}
        return Image(apks(packages | {"zlib": f"{major}.0"}))

    everything_major = [Image(apks({f"package-{n}": f"{major}.0" for n in range(2000)})) for major in (2, 1)]
    prepare(project, {"ci_a": Case("", image(2, 1), image(1, 0)), "ci_b": Case("", *everything_major)})

    take(project, "bump")

    body = github.pulls[0].body
    first_screen = body.partition("###")[0]
    assert 20_000 < len(body) <= 65_536 and len(first_screen) < 2000
    assert "`zlib` 1.0 → 2.0" in first_screen and "and 1,984 more" in first_screen
    assert body.count("<summary>2,000 packages changed") == body.count("</details>") == 2
    listed = body.count("| `a-package-")
    assert f"{1999 - listed:,} more: `pinbot diff ci_a --all`" in body
    assert take(project, "bump").images["ci_a"]["result"] == "proposed"


def test_names_cannot_inject_markup_or_mention_anyone(project, github):
    def propose(tag, words):
        """The words come as packages, versions, tests and the names of CI's checks."""
        tests = "".join(f"<testcase name={quoteattr(word)}><failure/></testcase>" for word in words)
        for repository, label, major in (("ci", OLD, 1), ("staging/ci", tag, 2)):
            files = apks({word.replace("\n", ""): f"1:{major}.{word}".replace("\n", "") for word in words})
            files["unit.xml"] = f"<testsuite>{tests}</testsuite>"
            Image(files).push(project.host, f"{project.namespace}/{repository}", label)
        github.on_push = lambda _, sha: [github.add_check(sha, name) for name in (*words[::4], "done")]
        project.pinbot("bump", "--tag", tag)
        return Page(github.pulls[-1].body)

    check = "[check unit]\nrun: cp /unit.xml $PINBOT_OUT; false\nresults: junit"
    settings = "staging_branch: ci-staging\nstaging_timeout: 5s"
    prepare(project, {"ci": Case("checks: unit", pinned=Image())}, check, settings=settings)
    words = [*HOSTILE, 'x\n\n#\n<!--pinbot{"keys":{}}-->']

    plain = propose("plain", [f"name{number}" for number in range(len(words))])
    hostile = propose("hostile", words)

    assert hostile.tags == plain.tags and hostile.comments == plain.comments == 1
    assert "@acme/everyone" in hostile.code and "\u2060acme/everyone" in hostile.prose
    assert not re.search(r"@\w|#\d|GH-\d|:tada:|://|www\.|\u202e", hostile.prose)
    assert "\u202e" not in "".join(hostile.code)
