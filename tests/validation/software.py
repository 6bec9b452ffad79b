"""What test images have installed: records of packages, and programs that answer as tools do."""

from support import tables


def wheels(*specs, prefix="/opt/venv"):
    """Each is a name, a version and any requirements, with spaces between."""
    files = {}
    for name, version, *needs in map(str.split, specs):
        files |= tables.wheel(name, version, requires=needs, site=f"{prefix}/lib/python3.11/site-packages")
    return files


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
