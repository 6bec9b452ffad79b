"""A project whose image `ci` installs the newest markupsafe that its constraints allow, as pip would."""

from support import tables

SITE = "/usr/local/lib/python3.11/site-packages"
CONSTRAINTS = "images/constraints.txt"
DOCKERFILE = """
    FROM @BASE@
    RUN --network=none --mount=source=index,target=/index --mount=source=constraints.txt,target=/c \\
        for v in $(ls -r /index); do grep -q "markupsafe!=$v" /c || exec cp -r /index/$v/usr /; done
"""
RECIPES = f"""
    [image ci]
    dockerfile: images/Dockerfile
    constraints: {CONSTRAINTS}
    checks: fit
    [check fit]
    run: grep -v -e 2.1 -e 2.2 {SITE}/markupsafe/version
"""


def release(version):
    """The files that put a version in the index. Those of 2.1 and 2.2 break the check."""
    wheel = tables.wheel("markupsafe", version, {"markupsafe/version": version})
    return {f"images/index/{version}{path}": text for path, text in wheel.items()}


def pin_then_break(project, more="", files=None, settings=""):
    files = {"images/Dockerfile": DOCKERFILE, CONSTRAINTS: "", **release("2.0.0"), **(files or {})}
    project.configure(RECIPES + more, files, settings=settings)
    project.pinbot("bump")
    project.merge()
    project.commit(release("2.1.0"))
