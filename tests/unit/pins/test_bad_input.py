"""A wrong INI is exit 2, with its file, its line and what to do. `<--` marks the line."""

import pytest

from support.project import INI

FILES = {
    "duplicate key": ("[pins]\nci: a/b:1\nCI: a/b:2<--", "[pins] sets 'ci' twice", "keep one"),
    "duplicate section": ("[pins]\n[pins]<--", "[pins] appears twice", "merge"),
    "duplicate but for case": ("[pins]\nci: a/b:1\n[Pins]\nci: a/b:2<--", "'pins.ci' is set twice", "keep one"),
    "merge markers": (
        "[pins]\n<<<<<<< HEAD<--\nci: a/b:1\n=======\nci: a/b:2\n>>>>>>> main",
        "merge conflict marker",
        "delete the markers",
    ),
    "no section": ("# pins\nci: a/b:1<--", "before any section", "[pins]"),
    "no delimiter": ("[pins]\nci a/b<--", "not a 'key: value'", "indent it"),
    "no key": ("[pins]\n: a/b<--\n  more", "not a 'key: value'", "'#'"),
    "unclosed header": ("[pins]\n[image ci<--", "header is not closed", "']'"),
    "unclosed first header": ("[pins<--", "header is not closed", "']'"),
    "no colon before a reference": ("[pins]\nci acme/ci:1<--", "is not a key", "':' after 'ci'"),
    "misspelt [pinbot]": ("[pinbto]<--\nstaging: a/{name}", "sets 'staging'", "[pinbot]"),
    "a shell's variable": ("[pins]\nci: a/b:${tag}<--", "it holds '$'", "%(name)s"),
    "unknown kind": ("[imgae ci]<--", "unknown kind of section", "did you mean 'image'?"),
    "space in a name": ("[image ci cpu]<--", "has a space in its name", "[image ci_cpu]"),
    "no space in a header": ("[image:ci]<--\ndockerfile: ci/dockerfile", "names a Dockerfile", "[image NAME]"),
    "malformed reference": ("[pins]\nci: acme/CI:1<--", "'acme/CI:1' is not an image reference", "NAME[:TAG]"),
    "short digest": ("[pins]\nci: a/b@sha256:abc<--", "64 lower-case hex digits", "[@DIGEST]"),
    "header indented": ("[pinbot]\ntag: {stamp}\n  [image ci]<--\nhold: now", "this header is indented", "unindent"),
    "indented by mistake": ("[pins]\nci: a/b:1<--\n  gpu: a/c:1", "an indented line continues", "unindent"),
    "curly quotes": ("[pins]\nci: “a/b:1”<--", "it holds '\\u201c'", "NAME[:TAG]"),
    "unknown variable": ("[pins]\nci_tag: 1\nci: a/b:%(citag)s<--", "%(citag)s is not set", "'ci_tag'?"),
    "stray percent": ("[pins]\ntag: 1\nci: a/b:%(tag)<--", "stray '%'", "%(name)s"),
    "unclosed variables": ("[pins]\nci: a/b:" + "%(" * 200_000 + "<--", "stray '%'", "%(name)s"),
    "variable cycle": ("[pins]\na: %(b)s<--\nb: %(a)s", "refers to itself", "in full"),
    "recipe for a variable": ("[pins]\nci: debian<--\n[image ci]", "makes it a variable", "REPOSITORY:TAG"),
}
IMAGES = {
    "unknown key": ("platform: linux/arm64<--", "[image ci] has an unknown key 'platform'", "'platforms'?"),
    "argument not indented": ("args:\nPYTHON=3.12<--", "unknown key 'python'", "indent it if it belongs to 'args'"),
    "key indented": ("target: slim<--\n  checks: unit", "runs over several lines", "unindent it"),
    "platform": ("platforms: arm64<--", "cannot use 'arm64'", "linux/amd64"),
    "architecture": ("platforms: linux/amr64<--", "not an architecture", "'arm64'?"),
    "trailing comment": ("max_age: 30d  # monthly<--", "cannot use '30d  # monthly'", "a line of its own"),
    "duration": ("max_age: 30<--", "cannot use '30'", "90s, 45m"),
    "volatile": ("volatile: var/log<--", "cannot use 'var/log'", "paths inside the image"),
    "size": ("max_size: 1,5GB<--", "cannot use '1,5GB'", "800MB"),
    "cuda": ("cuda: 12<--", "cannot use '12'", "12.4"),
    "argument": ("args: PYTHON<--", "not NAME=value", "one NAME=value a line"),
    "arguments on one line": ("args: A=1, B=2<--", "one value or several", "quotes"),
    "selector": ("matrix.os: noble\nargs.nobel: A=1<--", "the value 'nobel'", "'noble'?"),
    "unset variable": ("args: A=${LLVM}<--", "${LLVM} is not set", "${LLVM:-DEFAULT}"),
    "credential": ("build_flags: -o ${NPM_TOKEN:-}<--", "looks like a credential", "secrets: id=NAME,env=NPM_TOKEN"),
    "personal token": ("build_flags: -o ${GH_PAT:-}<--", "looks like a credential", "secrets: id=NAME,env=GH_PAT"),
    "secret": ("secrets: token<--", "not one secret", "id=NAME"),
    "owned flag": ("build_flags: --target=x<--", "pinbot sets --target itself", "'target'"),
    "path": ("context: ../images<--", "outside the repository", "root"),
    "hold": ("hold: no<--", "reason for holding", "delete the key"),
    "unknown check": ("checks: unti<--\n[check unit]\nrun: true", "there is no [check unti]", "'unit'?"),
    "unknown runner": ("runner: gpu<--", "there is no [runner gpu]", "none is defined"),
    "unknown template": ("extends: comon<--\n[template common]", "no [template comon]", "'common'?"),
    "template cycle": ("extends: a\n[template a]\nextends: a<--", "cycle", "a -> a"),
    "unknown parent": ("args: B={image:cj}<--\n[image cpu]", "{image:cj} names no image", "ci"),
    "parent cycle": ("args: B={image:ci}<--", "built on each other", "{image:NAME}"),
    "exclusion": ("matrix.os: noble\nexclude: os=nobel<--", "nothing has os=nobel", "'os=noble'?"),
    "all excluded": ("matrix.os: noble\nexclude: os=noble<--", "leave no image", "'hold'"),
    "reserved axis": ("matrix.name: a<--", "cannot name an axis", "another name"),
    "tag without stamp": ("tag: latest<--", "cannot make tags", "{stamp}"),
    "placeholder": ("staging: a/{nmae}<--", "unknown {nmae}", "'name'?"),
    "tag in a repository": ("production: a/b:1<--", "more than a repository", "'tag'"),
    "one repository for both": ("staging: a/b<--\nproduction: a/b", "are both a/b", "of its own"),
    "axis not in the name": ("[image gpu]<--\ncuda: 12.4, 13.0", "two images are named 'gpu'", "{cu}"),
    "name without its axis": ("[image gpu_{cu}]<--", "the name 'gpu_{cu}'", "own axes"),
    "one repository and tag": (
        "[image gpu_{cu}]<--\ncuda: 12.4, 13.0\ndockerfile: D\nproduction: a/gpu",
        "would both be a/gpu:{stamp}",
        "cuda{cuda}-{stamp}",
    ),
    "setting": ("[pinbot]\nlabel: ci<--", "[pinbot] has an unknown key 'label'", "'labels'?"),
    "recipe's key as a setting": ("[pinbot]\nplatforms: linux/arm64<--", "unknown key", "choose from"),
    "branch": ("[pinbot]\nbranch: my branch<--", "cannot name a branch", "letters"),
    "branch that is the base": ("[pinbot]\nbase: main<--\nbranch: main", "named twice", "its own"),
    "author": ("[pinbot]\nauthor: bot<--", "not a name and an address", "Name <address>"),
    "quoted list": ('[pinbot]\nlabels: "a, b"<--', "one item or several", "drop the quotes"),
    "check without a command": ("[check unit]<--", "there is no command", "run: pytest"),
    "choice": ("[check unit]\nrun: true\ngpu: maybe<--", "cannot use 'maybe'", "yes, optional, no"),
    "metric": ("[check unit]\nrun: true\nmetric.a: [0-9]+<--", "has 0 groups", "one group"),
    "limit": ("[check unit]\nrun: true\nmetric.a: (.)\nlimit.a: 5<--", "cannot use '5'", "<= 1e-4"),
}
CASES = FILES | {name: (f"[image ci]\n{text}", *rest) for name, (text, *rest) in IMAGES.items()}


@pytest.mark.parametrize(("text", "message", "help"), CASES.values(), ids=CASES)
def test_a_wrong_line_is_named_with_its_remedy(refused, text, message, help):
    said = refused(text).splitlines()

    assert message in said[0] and help in said[1]


@pytest.mark.parametrize("command", ["get ci", "set ci a/b:2 --offline", "status", "check", "bump", "init"])
def test_every_command_stops_at_a_wrong_file_and_writes_nothing(project, refused, command):
    text = FILES["merge markers"][0]
    project.commit({INI: text.replace("<--", "")})

    assert "merge conflict marker" in refused(text, *command.split())
    assert project.git("status", "--porcelain", "--ignored") == "" and project.git("branch") == "* main"


def test_a_missing_dockerfile_is_named_with_the_nearest(project, refused):
    project.commit({"images/cpu/Dockerfile": "FROM @BASE@\n"})

    said = refused("[image ci]\ndockerfile: image/cpu/Dockerfile<--\n", "plan")

    assert "did you mean 'images/cpu/Dockerfile'?" in said


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_another_encoding_is_refused(project, encoding):
    project.write({INI: "# Größe\n[pins]\n".encode(encoding)})

    assert project.pinbot("list", code=2).err == (
        f"error: {INI}:1: this line is not UTF-8\nhelp: save the file as UTF-8\n"
    )


def test_no_file_says_where_it_was_sought(project):
    assert f"has none of {INI}, " in project.pinbot("list", code=2).err
    assert "error: pins.ini: no such file or directory" in project.pinbot("list", "-f", "pins.ini", code=2).err
    assert "error: .git: is a directory" in project.pinbot("list", "-f", ".git", code=2).err


@pytest.mark.parametrize("command", ["history ci", "get ci --at HEAD", "check --offline --against HEAD", "rollback ci"])
def test_a_file_outside_the_repository_has_no_past(project, tmp_path, command):
    project.commit()
    (tmp_path / "pins.ini").write_text("[pins]\nci: localhost:5000/ci:1\n")

    inside = project.pinbot("-f", tmp_path / "pins.ini", *command.split(), code=2)
    outside = project.pinbot("-f", tmp_path / "pins.ini", *command.split(), code=2, cwd="..")

    assert "the file is not in a git repository" in inside.err and "is not a git repository" in outside.err
