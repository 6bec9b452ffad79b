"""Platform names, and how to tell which one a binary was built for."""

from collections.abc import Collection

DEFAULT_PLATFORM = "linux/amd64"

ARCHITECTURES = {"386", "amd64", "arm", "arm64", "loong64", "mips64le", "ppc64", "ppc64le", "riscv64", "s390x"}
ALSO_RUNS = {"amd64": "386", "arm64": "arm"}
_ALIASES = {"x86_64": "amd64", "aarch64": "arm64", "i386": "386", "i686": "386"}
_IMPLIED_VARIANTS = {("arm64", "v8"), ("amd64", "v1")}
_ELF_MACHINES = {3: "386", 21: "ppc64le", 22: "s390x", 40: "arm", 62: "amd64", 183: "arm64", 243: "riscv64"}


def normalize_platform(platform: str) -> str:
    system, arch, variant, *_ = [*platform.lower().split("/"), "", ""]
    arch = _ALIASES.get(arch, arch)
    if (arch, variant) in _IMPLIED_VARIANTS:
        variant = ""
    elif (arch, variant) == ("arm", ""):
        variant = "v7"
    return "/".join(part for part in (system, arch, variant) if part)


def names_for(platform: str) -> list[str]:
    """Return the names that cover a platform in the INI, the widest first: linux/amd64, then linux/amd64/v2."""
    return list(dict.fromkeys(["/".join(platform.split("/")[:2]), platform]))


def is_covered(platform: str, names: Collection[str]) -> bool:
    """Return whether a list of the INI's platform names includes a platform, or its architecture."""
    return any(name in names for name in names_for(platform))


def architecture(platform: str) -> str:
    return platform.split("/")[1]


def slug(platform: str) -> str:
    return platform.replace("/", "-")


def elf_architecture(header: bytes) -> str | None:
    """Return an executable's architecture from its first 20 bytes, if it is one that pinbot knows."""
    if not header.startswith(b"\x7fELF") or len(header) < 20:
        return None
    return _ELF_MACHINES.get(int.from_bytes(header[18:20], "little" if header[5] == 1 else "big"))
