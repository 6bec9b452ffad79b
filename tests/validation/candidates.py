"""Candidates that something else pushed to staging, so that a test of validation needs no build."""

import textwrap
from dataclasses import dataclass, field

from support import images
from support.images.layers import pack

OLD, NEW = "20260101-060000-9d732d0fa", "20260201-060000-2ff41c615"


@dataclass
class Image:
    """Busybox and these files. Text that starts with `#!` is a program."""

    files: dict = field(default_factory=dict)
    env: dict = field(default_factory=dict)
    layers: tuple = ()  # under the files
    platforms: tuple = ("linux/amd64",)
    busybox: bool | str = True

    def push(self, host, repository, tag):
        # The tag is in the image, or a candidate could be the pinned image itself.
        files = {path: _file(content) for path, content in ({"tag": tag} | self.files).items()}
        options = {"layers": [*self.layers, pack(files)], "env": self.env, "busybox": self.busybox}
        children = [images.push_image(host, repository, platform=each, **options) for each in self.platforms]
        return images.push_index(host, repository, tag, children)


@dataclass
class Case:
    """One image's recipe, its candidate and its pinned image, if it has one."""

    recipe: str = ""
    candidate: Image = field(default_factory=Image)
    pinned: Image | None = None


def prepare(project, cases, more="", *, settings="", files=None):
    """Pushes each case's images under its name, and commits an INI with `more` after the recipes."""
    pins = recipes = ""
    for name, case in cases.items():
        production = f"{project.namespace}/{name.replace('_', '-')}"
        case.candidate.push(project.host, f"{project.namespace}/staging/{name}", NEW)
        if case.pinned:
            case.pinned.push(project.host, production, OLD)
        pins += f"{name}: {f'{project.host}/{production}:{OLD}' if case.pinned else ''}\n"
        recipes += f"\n[image {name}]\n{textwrap.dedent(case.recipe)}\n"
    return project.configure(recipes + textwrap.dedent(more), files, settings=settings, pins=pins)


def prepare_checks(project, checks, candidate=None, pinned=None, **options):
    """One image, `ci`, with these checks: their names, to the lines of their sections."""
    sections = "".join(f"\n[check {name}]\n{textwrap.dedent(lines)}\n" for name, lines in checks.items())
    case = Case(f"checks: {', '.join(checks)}", candidate or Image(), pinned)
    return prepare(project, {"ci": case}, sections, **options)


def take(project, command, *args, **options):
    """Runs a stage, or `bump`, on the candidates."""
    return project.pinbot(command, "--tag", NEW, "--json", *args, **options)


def evidence(result, image="ci"):
    """By check, for an image of one platform."""
    return {each["check"]: each for each in result.images[image]["checks"]}


def gates(result):
    """By image."""
    return {name: evidence(result, name)["built-in gates"] for name in result.images}


def problems(found):
    """What blocks each of `evidence` or `gates`, as one text. It is empty for one that passed."""
    assert all((each["result"] == "passed") == (not each["problems"]) for each in found.values()), found
    return {name: "; ".join(each["problems"]) for name, each in found.items() if name != "built-in gates"}


def junit(**tests):
    """A report of tests, each "passed", "failure", "error" or "skipped"."""
    cases = (f'<testcase name="{name}">{f"<{end}/>" * (end != "passed")}</testcase>' for name, end in tests.items())
    return f"<testsuite>{''.join(cases)}</testsuite>"


def _file(content):
    if not isinstance(content, str):
        return content
    text = textwrap.dedent(content).lstrip("\n")
    return text.encode(), 0o755 if text.startswith("#!") else 0o644
