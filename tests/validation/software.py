"""What test images have installed: this machine's Python and dpkg-query, and records of packages."""

import importlib.util
import re
import shutil
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path

from support.images.layers import pack

_PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"
_UNUSED = {"test", "site-packages", "dist-packages", "idlelib", "ensurepip", "lib2to3", "tkinter", "pydoc_data"}
_SITE = "opt/wheels"
PYTHON_ENV = {"PYTHONHOME": "/usr/local", "PYTHONPATH": f"/{_SITE}", "LD_LIBRARY_PATH": "/usr/local/lib"}


@cache
def python():
    """A layer with Python and pip, for an image with PYTHON_ENV."""
    library, binary = Path(sysconfig.get_path("stdlib")), Path(sys.executable).resolve()
    modules = sorted(library.glob("lib-dynload/*.so"))
    files = {"usr/local/bin/python3": (binary.read_bytes(), 0o755)} | _libraries(binary, *modules)
    for entry in library.iterdir():
        if entry.name not in _UNUSED:
            for path in [entry] if entry.suffix == ".py" else [*entry.rglob("*.py"), *entry.rglob("*.so")]:
                files[f"usr/local/lib/{_PYTHON}/{path.relative_to(library)}"] = path.read_bytes()
    pip = Path(importlib.util.find_spec("pip").origin).parent
    for path in [*pip.rglob("*.py"), *pip.rglob("*.pem")]:
        files[f"{_SITE}/pip/{path.relative_to(pip)}"] = path.read_bytes()
    return pack(files)


def wheels(*specs):
    """Each is a name, a version and any requirements, with spaces between."""
    files = {}
    for name, version, *needs in map(str.split, specs):
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        lines += [f"Requires-Dist: {each}" for each in needs]
        folder = f"{_SITE}/{name.replace('-', '_')}-{version}.dist-info"
        files[f"{folder}/METADATA"] = "\n".join(lines) + "\n"
        files[f"{folder}/WHEEL"] = "Wheel-Version: 1.0\nTag: py3-none-any\n"
    return files


@cache
def dpkg():
    """A layer with dpkg-query, and with a shell that does not prefer busybox's own rpm to the one on the PATH."""
    binaries = [Path(shutil.which(name)) for name in ("dpkg-query", "sh")]
    return pack({f"bin/{each.name}": (each.read_bytes(), 0o755) for each in binaries} | _libraries(*binaries))


def debs(versions, status="install ok installed"):
    """The text of /var/lib/dpkg/status."""
    rest = "Architecture: all\nMaintainer: none\nDescription: none"
    return "".join(f"Package: {name}\nStatus: {status}\nVersion: {v}\n{rest}\n\n" for name, v in versions.items())


def apks(versions):
    return {"lib/apk/db/installed": "".join(f"C:Q1\nP:{name}\nV:{v}\nA:x86_64\n\n" for name, v in versions.items())}


def tool(name, says):
    return {f"usr/local/bin/{name}": f"#!/bin/sh\necho '{says}'\n"}


def nvcc(version, *archs):
    """A program that answers as nvcc does, off the PATH as conda's and apt's toolkits leave it."""
    script = f"""
        #!/bin/sh
        case $1 in
        --version) echo 'Cuda compilation tools, release {version.rpartition(".")[0]}, V{version}' ;;
        {"|".join(f"-arch={arch}" for arch in archs or ["none"])}) echo 'nvcc warning : this is deprecated' >&2 ;;
        *) echo "nvcc fatal   : Unsupported gpu architecture '${{1#*=}}'" >&2 && exit 1 ;;
        esac
    """
    return {"usr/local/cuda/bin/nvcc": script}


def _libraries(*binaries):
    listed = subprocess.run(["ldd", *binaries], capture_output=True, text=True, check=True).stdout
    found = {Path(path) for path in re.findall(r"(/\S+) \(0x", listed)}
    return {
        str(path) if path.parts[1] in ("lib", "lib64") else f"usr/local/lib/{path.name}": (path.read_bytes(), 0o755)
        for path in sorted(found)
    }
