"""`plan` refuses a source that follows a link where BuildKit would fail on it, and nowhere else."""

from differential import bake

LINKS = {
    "out": "../shared/file",
    "out_dir": "../shared",
    "absolute_out": "/etc/hostname",
    "loop": "loop",
    "to_ignored": "ignored",
    "inside": "lib/file",
    "inside_dir": "lib",
    "absolute": "/lib/file",
    "stopped_at_the_top": "../../lib/file",
    "to_top": "..",
    "lib/out": "../../shared/file",
}
INSTRUCTIONS = [
    *(f"COPY {link} /x" for link in LINKS),
    *("COPY out_dir/file /x", "COPY inside_dir/file /x", "COPY inside_dir/absent /x", "COPY inside_dir/out /x"),
    *("COPY lib /x", "COPY . /x", "ADD out /x", "COPY . /x\nCOPY out /y"),
    *("COPY ou? /x/", "COPY insid? /x/", "COPY out_dir/* /x/", "COPY inside_dir/f* /x/", "COPY *_dir/file /x/"),
    *("RUN --mount=source=out,target=/x true", "RUN --mount=source=inside_dir,target=/x true"),
]


def test_plan_refuses_the_links_that_buildkit_cannot_follow(project):
    cases = {f"case{number}": line for number, line in enumerate(INSTRUCTIONS)}
    project.write({"shared/file": "", "src/lib/file": "", "src/ignored": "", "src/.dockerignore": "ignored\n"})
    for link, target in LINKS.items():
        (project.root / "src" / link).symlink_to(target)
    recipes = "".join(f"[image {name}]\ndockerfile: {name}\ncontext: src\n" for name in cases)
    project.configure(recipes, {name: f"FROM @BASE@\n{line}\n" for name, line in cases.items()})

    planned = project.pinbot("plan", "--json", code=None).images

    def builds(name):
        paths = {"context": str(project.root / "src"), "dockerfile": str(project.root / name)}
        return not bake.run({name: paths | {"network": "none", "output": ["type=cacheonly"]}}, project.env)

    assert not [line for name, line in cases.items() if (planned[name]["action"] == "build") != builds(name)]
    assert "src/out is a link to '../shared/file'" in planned["case0"]["reasons"][0]
