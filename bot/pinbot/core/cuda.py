"""Facts about CUDA toolkits, from NVIDIA's release notes, and what follows from them."""

import operator
import re
from collections.abc import Mapping

Version = tuple[int, ...]

# The Linux driver that each toolkit was first released with. From 13.4 on, only its branch is known.
_DRIVERS = {
    (10, 0): "410.48",
    (10, 1): "418.39",
    (10, 2): "440.33",
    (11, 0): "450.51.05",
    (11, 1): "455.23",
    (11, 2): "460.27.03",
    (11, 3): "465.19.01",
    (11, 4): "470.42.01",
    (11, 5): "495.29.05",
    (11, 6): "510.39.01",
    (11, 7): "515.43.04",
    (11, 8): "520.61.05",
    (12, 0): "525.60.13",
    (12, 1): "530.30.02",
    (12, 2): "535.54.03",
    (12, 3): "545.23.06",
    (12, 4): "550.54.14",
    (12, 5): "555.42.02",
    (12, 6): "560.28.03",
    (12, 8): "570.26",
    (12, 9): "575.51.03",
    (13, 0): "580.65.06",
    (13, 1): "590.44.01",
    (13, 2): "595.45.04",
    (13, 3): "610.43.02",
    (13, 4): "615",
    (13, 5): "620",
}
RELEASES = tuple(_DRIVERS)  # the versions that the tables here cover, oldest first
OLDEST, NEWEST = min(_DRIVERS), max(_DRIVERS)

# The first toolkit that compiles for an architecture, and the first that no longer does.
_ADDED = {80: (11, 0), 86: (11, 1), 87: (11, 4), 89: (11, 8), 90: (11, 8), 107: (13, 4)}
_ADDED |= dict.fromkeys((100, 101, 120), (12, 8)) | dict.fromkeys((103, 121), (12, 9))
_ADDED |= dict.fromkeys((88, 110), (13, 0))
_DROPPED = dict.fromkeys((20, 21), (9, 0)) | dict.fromkeys((30, 32), (11, 0)) | dict.fromkeys((35, 37), (12, 0))
_DROPPED |= dict.fromkeys((50, 52, 53, 60, 61, 62, 70, 72, 101), (13, 0))
_SUFFIXES = {"a": (12, 0), "f": (12, 9)}

_TEGRA = {32, 53, 62, 72, 87, 101}

_SEMANTIC_VERSION = re.compile(r"v?([0-9]+(?:\.[0-9]+)?)(?:\.[0-9]+)?(?:[-+].*)?")
_OPERATORS = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}


def parse_version(text: str) -> Version:
    return tuple(int(number) for number in re.findall(r"[0-9]{1,9}", text))


def dotted(version: Version) -> str:
    return ".".join(map(str, version))


def short_cuda(cuda: str) -> str:
    """Return `cu124` for `12.4` or `12.4.1`."""
    return "cu" + "".join(cuda.split(".")[:2])


def is_known(cuda: str) -> bool:
    """Return whether the tables here cover a CUDA version."""
    return parse_version(cuda)[:2] in _DRIVERS


def why_unsupported(cuda: str, arch: str) -> str | None:
    """Return why a toolkit cannot compile for an architecture. None leaves the verdict to nvcc."""
    toolkit, (number,) = parse_version(cuda)[:2], parse_version(arch)
    if not is_known(cuda):
        return None
    if number in _DROPPED and toolkit >= _DROPPED[number]:
        return f"CUDA {dotted(_DROPPED[number])} dropped {arch}"
    needed = max(_ADDED.get(number, OLDEST), _SUFFIXES.get(arch[-1], OLDEST))
    return f"{arch} needs CUDA {dotted(needed)} or newer" if toolkit < needed else None


def runs_on(code: str, arch: str) -> bool:
    """Return whether machine code, such as `sm_80`, or PTX, such as `compute_80`, runs on an architecture's GPUs.

    Plain PTX runs on all later ones. Machine code, and PTX for a family, run on later ones of the same major version,
    Tegra's aside. Code with the suffix `a` runs on no other.
    """
    (built,), (gpu,) = parse_version(code), parse_version(arch)
    if built >= gpu or code.endswith("a"):
        return built == gpu
    if code.startswith("compute_") and not code.endswith("f"):
        return True
    return built // 10 == gpu // 10 and not _TEGRA & {built, gpu}


def cuda_of_driver(driver: str) -> Version:
    """Return the CUDA version that a driver reports, which depends on its branch alone."""
    branch = parse_version(driver)[0]
    return max((cuda for cuda, first in _DRIVERS.items() if parse_version(first)[0] <= branch), default=(0, 0))


def requirements_of(env: Mapping[str, str]) -> list[str]:
    """Return what NVIDIA's runtime requires of the host for an image with these variables. All must hold."""
    if env.get("NVIDIA_DISABLE_REQUIRE") in ("1", "t", "T", "true", "True", "TRUE"):
        return []
    found = [value for name, value in env.items() if re.match("NVIDIA_REQUIRE_(?!JETPACK)", name) and value]
    if env.get("CUDA_VERSION") and not env.get("NVIDIA_REQUIRE_CUDA"):
        version = _SEMANTIC_VERSION.fullmatch(env["CUDA_VERSION"])
        found.append(f"cuda>={version[1] if version else env['CUDA_VERSION']}")
    return found


def meets_requirement(requirement: str, driver: str, brand: str) -> bool | None:
    """Return whether NVIDIA's runtime would start an image with this requirement; None if unknown.

    Spaces mean "or", and commas "and". A runner with no brand meets no alternative that asks for one.
    """
    alternatives = [[_term_holds(term, driver, brand) for term in each.split(",")] for each in requirement.split()]
    if not alternatives or any(all(terms) for terms in alternatives):
        return True
    return False if all(False in terms for terms in alternatives) else None


def brands_that_meet(requirement: str, driver: str) -> list[str]:
    """Return the brands of GPU for which this driver meets a requirement. Some may have an older driver."""
    brands = dict.fromkeys(re.findall(r"brand=(\w+)", requirement.lower()))
    return [brand for brand in brands if brand != "unknown" and meets_requirement(requirement, driver, brand)]


def driver_needed(requirement: str) -> str:
    """Return, in words, the driver that meets a requirement whatever the brand."""
    if floor := re.search(r"cuda>=([0-9.]+)", requirement):
        first = next((driver for cuda, driver in _DRIVERS.items() if cuda >= parse_version(floor[1])[:2]), None)
        return f"driver {first} or newer" if first else f"a driver for CUDA {floor[1]}"
    return f"a driver that meets '{requirement}'"


def driver_branch_needed(requirement: str) -> str:
    """Return `driver_needed` in short: `driver 580`."""
    return re.sub(r"^(driver [0-9]+).*", r"\1", driver_needed(requirement))


def _term_holds(term: str, driver: str, brand: str) -> bool | None:
    """Return whether one term of a requirement, such as `cuda>=12.4`, holds for a runner; None if unknown."""
    if not (parts := re.fullmatch(r"(cuda|driver|brand)([<>!]?=|[<>])(.+)", term)):
        return None
    subject, compare, wanted = parts[1], _OPERATORS[parts[2]], parse_version(parts[3])
    if subject == "brand":
        return bool(brand and compare(brand, parts[3].lower()))
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)*", parts[3]):  # the runtime refuses what is no version
        return False
    if subject == "driver":
        return bool(compare((*parse_version(driver), 0, 0)[:3], (*wanted, 0, 0)[:3]))
    gives, is_past_facts = cuda_of_driver(driver), parse_version(driver)[0] > parse_version(_DRIVERS[NEWEST])[0]
    if (wanted[:2] > NEWEST and is_past_facts) or max(wanted[:2], gives) < OLDEST:
        return None
    return bool(compare(gives, (*wanted, 0)[:2]))
