"""Copies of pins move in the same commit as the pins, and `check` finds those that did not."""

import subprocess

from support.project import INI

# `<>` stands for the version of a copy. Every other "1" has to stay.
COPIES = {
    ".github/workflows/test.yml": b"jobs:\n  test:\n    container: REPO:<>  # was 1\n    uses: docker://REPO:<>\n",
    ".devcontainer/devcontainer.json": b'\xef\xbb\xbf{\r\n\t"image": "REPO:<>",\r\n\t"version": 1\r\n}',
    "Jenkinsfile": b"// Gr\xf6\xdfe\nci_cpu = 'REPO:<>'\nsh 'docker run ${IMAGE:-REPO:<>}'\n// See REPO:<>.\n",
    "docs/Dockerfile": b"FROM REPO:<> AS one\nCOPY --from=REPO:<> /1 /1\n",
    "chart/values.yaml": b'REPO: <>\nimage:\n  repository: REPO\n  tag: "<>"\nreplicas: 1\n',
    "chart/others.yaml": b"a: REPO-extra:1\nb: REPO/sub:1\nc: mirror/REPO:1\nd: REPO:${TAG}\nf: REPO\n",
}
SETTING = "copies: .github/workflows/*.yml, .devcontainer/devcontainer.json, Jenkinsfile, **/Dockerfile, chart"


def files(project, version, texts=COPIES):
    repository = f"{project.registry}/ci-cpu".encode()
    return {path: text.replace(b"REPO", repository).replace(b"<>", version.encode()) for path, text in texts.items()}


def proposed(project, paths):
    def show(path):
        return subprocess.check_output(["git", "show", f"pinbot/bump:{path}"], cwd=project.root)

    return {path: show(path) for path in paths}


def test_whole_references_move_with_the_pin_and_no_other_byte(project, push, pin):
    push("ci-cpu:1", busybox=True)
    push("staging/ci_cpu:2", busybox=True)
    project.write(files(project, "1") | {"NOTES": "@REGISTRY@/ci-cpu:1 is not named in copies"})
    (project.root / "Jenkinsfile").chmod(0o755)
    pin(ci_cpu="ci-cpu:1", settings=SETTING)

    project.pinbot("bump", "--tag", "2")

    assert proposed(project, COPIES) == files(project, "2")
    changed = project.git("show", "--format=", "--name-only", "pinbot/bump").split()
    assert set(changed) == {INI, *COPIES} - {"chart/others.yaml"}
    assert project.git("ls-tree", "pinbot/bump", "Jenkinsfile").startswith("100755")
    project.merge()
    assert project.pinbot("check", "--offline", "--json").json == []


def test_each_copy_keeps_its_form_and_a_stale_one_catches_up(project, push, pin):
    old, new = push("ci-cpu:1", busybox=True), push("staging/ci_cpu:2", busybox=True)
    project.write(files(project, "", {"forms": f"REPO:0 REPO@{old} REPO:1@{old}\n".encode()}))
    pin(ci_cpu="ci-cpu:1", settings="copies: forms")

    project.pinbot("bump", "--tag", "2")

    assert proposed(project, ["forms"]) == files(project, "", {"forms": f"REPO:2 REPO@{new} REPO:2@{new}\n".encode()})


def test_check_set_and_a_bump_read_links_digests_and_other_tags_alike(project, push, pin):
    digests = {tag: push(f"ci-cpu:{tag}", busybox=True) for tag in ("bookworm", "2", "runtime")}
    digests["3"] = push("staging/ci_cpu:3", busybox=True)

    def text(tag):
        copies = f"REPO:{tag}\nREPO@{digests[tag]}\nREPO:buildcache\nREPO@{digests['runtime']}\n"
        return files(project, "", {"real/file": copies.encode()})

    def findings(code):
        return [(each["level"], each["line"]) for each in project.pinbot("check", "--json", code=code).json[1:]]

    project.write(text("bookworm"))
    (project.root / "link").symlink_to("real/file")
    pin(ci_cpu="ci-cpu:bookworm", settings="copies: link")
    pin(ci_cpu="ci-cpu:2", settings="copies: link")
    assert findings(code=1) == [("error", 1), ("error", 2), ("warning", 3), ("warning", 4)]

    project.pinbot("set", "ci_cpu", f"{project.registry}/ci-cpu:2", "--copies")
    assert (project.root / "link").is_symlink() and project.read("link").encode() == text("2")["real/file"]
    assert findings(code=0) == [("warning", 3), ("warning", 4)]

    project.commit()
    project.pinbot("bump", "--tag", "3")
    assert proposed(project, ["real/file"]) == text("3")


def test_check_names_each_stale_copy_by_file_and_line(project, pin):
    project.write(files(project, "1"))
    pin(ci_cpu="ci-cpu:1", settings=SETTING)

    assert "copies are left" in project.pinbot("set", "ci_cpu", f"{project.registry}/ci-cpu:2", "--offline").err
    found = project.pinbot("check", "--offline", "--json", code=1).json

    assert [(each["file"], each["line"]) for each in found] == [
        (path, number)
        for path in sorted(COPIES)
        for number, line in enumerate(COPIES[path].split(b"\n"), 1)
        if b"<>" in line
    ]
    assert {each["help"] for each in found} == {f"write {project.registry}/ci-cpu:2"}


def test_set_brings_copies_up_to_date_when_asked(project, pin):
    project.write(files(project, "1"))
    pin(ci_cpu="ci-cpu:1", settings=SETTING)
    command = "set", "ci_cpu", f"{project.registry}/ci-cpu:2", "--offline"
    assert "--copies" in project.pinbot(*command).err
    assert project.git("diff", "--name-only") == INI

    project.pinbot(*command, "--copies")

    assert {path: (project.root / path).read_bytes() for path in COPIES} == files(project, "2")
