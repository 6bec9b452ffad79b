"""The versions of an image's compilers, CUDA and cuDNN: from the output of data/probe.sh, and from its files."""

import re
from dataclasses import dataclass, field

from pinbot.core.contents.contents import CONDA, Contents
from pinbot.util.text import one_line

TOOLS = "gcc", "g++", "clang", "nvcc", "hipcc", "rustc", "cmake", "ninja", "python3"


@dataclass
class Probe:
    """What data/probe.sh found inside an image."""

    tools: dict[str, str] = field(default_factory=dict)  # the version of each that ran
    archs: dict[str, str] = field(default_factory=dict)  # nvcc's complaint about each, or ""
    is_complete: bool = False


def read_probe(output: str) -> Probe:
    """Parse the output of data/probe.sh."""
    _, *parts = re.split(r"^@@pinbot (.*)\n", output, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    tools, archs = {}, {}
    for title, text in sections.items():
        kind, _, name = title.partition(" ")
        if kind == "tool":
            # A vendor's own numbers stand in brackets: "gcc (Debian 12.2.0-14) 12.2.0".
            tools[name] = _first_group(r"(\d+\.\d+(?:\.\d+)?)", re.sub(r"\(.*?\)", "", text))
        elif kind == "arch":
            archs[name] = "" if text.split()[-1:] == ["accepted"] else one_line(text) or "it failed"
    nvcc = sections.get("tool nvcc", "")
    tools["nvcc"] = _first_group(r"\bV(\d+\.\d+\.\d+)", nvcc) or tools.get("nvcc", "")
    tools["CUDA"] = _first_group(r"release (\d+\.\d+)", nvcc)
    return Probe({name: version for name, version in tools.items() if version}, archs, "end" in sections)


def has_tools(contents: Contents) -> bool:
    """Return whether running the probe in an image could tell any version."""
    return any(path.rpartition("/")[2] in TOOLS for path in contents.files.entries)


def library_versions(contents: Contents) -> dict[str, str]:
    """Return the versions of CUDA's runtime and of cuDNN in the system's folders and conda's. Wheels' do not count."""
    files = contents.files
    prefixes = sorted({package.environment for package in contents.packages if package.source == CONDA})
    folders = ["/usr/local/cuda/lib64", *files.children("/usr/lib"), "/usr/lib64"]
    folders += ["/usr/include", *files.children("/usr/include"), "/usr/local/cuda/include"]
    folders += [f"{prefix}/{name}" for prefix in prefixes for name in ("lib", "include")]
    paths = [path for folder in folders for path in files.children(folder) if "cud" in path and files.get(path)]
    names = "\n".join(paths)
    headers = b"".join(files.read(path) for path in paths).decode(errors="replace")
    defined = dict(re.findall(r"define CUDNN_(MAJOR|MINOR|PATCHLEVEL)\s+(\d+)", headers))
    cudnn = ".".join(defined.get(part, "0") for part in ("MAJOR", "MINOR", "PATCHLEVEL")) if defined else ""
    found = {
        "CUDA": _first_group(r"/libcudart\.so\.(\d+\.\d+)\.", names),
        "cuDNN": cudnn or _first_group(r"/libcudnn\.so\.(\d+\.\d+\.\d+)", names),  # a runtime image has no headers
    }
    return {name: version for name, version in found.items() if version}


def _first_group(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    return found[1] if found else ""
