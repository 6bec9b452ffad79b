"""Recipes from INI text, what an image has installed, and what data/probe.sh would print."""

import textwrap

from pinbot.core.config.config import Config
from pinbot.core.oci.manifest import OCI_MANIFEST, Manifest, PlatformImage
from pinbot.core.pins.ini import Ini
from pinbot.core.validation import gates
from pinbot.core.validation.gates.gate import Facts
from pinbot.core.validation.inventory import Probe, read_probe
from support import tables

AMD64 = "linux/amd64"
DIGEST = "sha256:" + "0" * 64


def recipe(lines="", environ=None):
    """The lines of `[image ci]`, and any sections after it."""
    text = f"[pins]\nci:\n[image ci]\n{textwrap.dedent(lines)}\n"
    return Config(Ini(text.encode(), "images.ini"), environ or {}).recipes["ci"]


def image(size=1000, **env):
    blob = {"digest": DIGEST, "size": size}
    manifest = Manifest.of(OCI_MANIFEST, config=blob, layers=[blob])
    return PlatformImage(manifest, {"config": {"Env": [f"{name}={value}" for name, value in env.items()]}})


def installed(*packages, files=None):
    """A package is `NAME VERSION` for pip, or `NAME VERSION BUILD` for conda. `in PREFIX` may follow."""
    files = dict(files or {})
    for package in packages:
        words, _, prefix = package.partition(" in ")
        if len(words.split()) == 2:
            files |= tables.wheel(*words.split(), site=f"{prefix or '/usr/local'}/lib/python3.11/site-packages")
        else:
            files |= tables.conda(*words.split(), prefix=prefix or "/opt/conda")
    return tables.contents(files)


def probe(nvcc="", **sections):
    if nvcc:
        sections["tool nvcc"] = f"Cuda compilation tools, release {nvcc.rpartition('.')[0]}, V{nvcc}"
    return read_probe("".join(f"\n@@pinbot {title}\n{text}\n" for title, text in (sections | {"end": ""}).items()))


def judged(lines="", found=None, pinned=None, *, platform=AMD64, **facts):
    facts.setdefault("image", image())
    facts.setdefault("contents", tables.contents({}))
    return gates.judge(Facts(recipe(lines), platform, probe=found or probe(), pinned=pinned or Probe(), **facts))


def problems(evidence):
    """As one text, which is empty for a pass."""
    assert (evidence.result == "passed") == (not evidence.problems)
    return "; ".join(evidence.problems)
