"""`rollback` of several images, and of a parent with its children."""

from support import images
from support.images import layers

RECIPES = """
    [image ci_base]
    dockerfile: base/Dockerfile

    [image ci_child]
    dockerfile: child/Dockerfile
    args: BASE={image:ci_base}

    [image ci_grandchild]
    dockerfile: child/Dockerfile
    args: BASE={image:ci_child}
"""
FILES = {
    "base/Dockerfile": "FROM scratch\nCOPY version /version\n",
    "base/version": "good\n",
    "child/Dockerfile": "ARG BASE\nFROM $BASE\nCOPY Dockerfile /child\n",
}


def test_a_parent_takes_its_descendants_along_in_one_pull_request(project, github):
    base = {"base/Dockerfile": "FROM @BASE@\nCOPY version /version\n"}
    project.configure(RECIPES, FILES | base, pins="ci_base:\nci_child:\nci_grandchild:")
    project.pinbot("bump")
    project.merge()
    good = project.pins()
    project.commit({"base/version": "bad\n"})
    project.pinbot("bump")
    project.merge()

    result = project.pinbot("rollback", "ci_base", "--json", env=project.without_engine()).json

    (pull,) = github.open_pulls
    assert (result["pins"], result["left_behind"]) == (good, {})
    assert (pull.head, pull.title) == ("pinbot/rollback-ci_base", "Roll back ci_base, ci_child and ci_grandchild")
    project.merge(squash=True)
    assert project.pins() == good
    assert "0 errors" in project.pinbot("check", "--against", "HEAD~").out
    planned = project.pinbot("plan", "--json").images
    assert [image["action"] for image in planned.values()] == ["declined", "current", "current"]


def test_layers_tell_how_far_a_child_goes_and_one_that_cannot_is_named(project, pin):
    def push(name, tag, *contents):
        packed = [layers.pack({"file": content.encode()}) for content in contents]
        images.push_image(project.host, f"{project.namespace}/{name}", tag, layers=packed)

    children = "twice", "late", "held", "behind"
    recipes = "[image base]\ndockerfile: base/Dockerfile\n"
    recipes += "".join(
        f"[image {name}]\ndockerfile: child/Dockerfile\nargs: BASE={{image:base}}\n" for name in children
    )
    recipes = recipes.replace("[image held]", "[image held]\nhold: for the release")
    project.write(FILES)
    push("base", "1", "good")
    push("base", "2", "bad")
    for name in children:
        for tag, parent in (("1", "good"), ("2", "bad"), ("3", "bad")):
            push(name, tag, parent, name + tag)
    pin(recipes, base="base:1", twice="twice:1", late="", held="held:1", behind="behind:1")
    pin(recipes, base="base:2", twice="twice:2", late="late:2", held="held:2", behind="behind:1")
    pin(recipes, base="base:2", twice="twice:3", late="late:3", held="held:2", behind="behind:1")

    alone = project.pinbot("rollback", "base", "--json")
    with_child = project.pinbot("rollback", "twice", "base", "--json")

    back = {name: f"{project.registry}/{name}:1" for name in ("base", "twice")}
    assert alone.json["pins"] == with_child.json["pins"] == back
    assert alone.json["left_behind"] == {
        "late": "it is built on base 2, and none of its earlier pins that still exist is built on 1",
        "held": "it is built on base 2, and held is on hold",
    }
    assert "warning: late is left behind" in alone.err
    assert "- `late`: it is built on base 2" in alone.json["pull_request"]["body"]


def test_a_glob_passes_over_what_has_no_past_and_a_name_does_not(project, push, pin):
    for image in ("a:1", "a:2", "b:1", "b:2", "new:1", "other:1", "other:2"):
        push(image)
    first = pin(ci_a="a:1", ci_b="b:1", other="other:1")
    pin(ci_a="a:2", ci_b="b:2", ci_new="new:1", other="other:2")

    assert "ci_new has no earlier pin" in project.pinbot("rollback", "ci_a", "ci_new", code=1).err
    said = project.pinbot("rollback", "ci_*", "--to", "HEAD", code=1).err
    assert "none of ci_a, ci_b, ci_new has" in said and "see 'pinbot history ci_a'" in said
    assert "is not a commit" in project.pinbot("rollback", "ci_*", "--to", "nowhere", code=2).err
    assert project.git("branch") == "* main"
    result = project.pinbot("rollback", "ci_*", "--json")
    again = project.pinbot("rollback", "ci_*", "--to", first, "--json")

    assert "passed over: ci_new has no earlier pin" in result.err and not again.json["changed"]
    moved = project.pins(result.json["pull_request"]["branch"]).items() - project.pins().items()
    assert dict(moved) == {"ci_a": f"{project.registry}/a:1", "ci_b": f"{project.registry}/b:1"}
