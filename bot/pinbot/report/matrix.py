"""Spreads a plan's work over jobs: those of any CI, and the matrix of GitHub Actions."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from pinbot.core.config.checks import Runner
from pinbot.core.config.config import Config
from pinbot.core.oci.platforms import architecture
from pinbot.core.plan import Plan
from pinbot.errors import UsageError
from pinbot.util.text import first_few

# A workflow's jobs are fixed, so it has a fixed number of waves: images, then their children, and so on.
WAVES = ("wave-1", "wave-2", "wave-3", "wave-4")
CHECKS = "checks"
ANY_RUNNER = "default"
HOSTED_PLATFORMS = ("linux/amd64", "linux/arm64")  # those of GitHub's own runners, where a fork is tried
_NATIVE = ("amd64", "386", "arm")  # what those can run
_JOBS = 256 - 2  # GitHub's limit, less the jobs that plan and propose


class _JobKind(NamedTuple):
    """What images must have in common to share a job."""

    wave: int  # from 1
    platform: str
    runner: str
    labels: tuple[str, ...]
    builds: bool  # else it only runs the checks that have a runner of their own


def runner_name(runner: Runner | None) -> str:
    return runner.name if runner else ANY_RUNNER


def jobs(plan: Plan, config: Config) -> list[dict[str, object]]:
    """Return a job for each new image, platform and runner, in the order of their waves."""
    by_kind = _images_by_kind(plan, config)
    return [kind._asdict() | {"images": [name]} for kind in sorted(by_kind) for name in by_kind[kind]]


def matrix(plan: Plan, config: Config, disk: Mapping[str, int]) -> dict[str, list[dict[str, object]]]:
    """Return the jobs of each wave that has any. `disk` has the gigabytes that each image needs."""
    by_kind = _images_by_kind(plan, config)
    per_job = 1  # the fewest images that keep within GitHub's limit on jobs
    while sum(math.ceil(len(names) / per_job) for names in by_kind.values()) > max(_JOBS, len(by_kind)):
        per_job += 1
    entries: dict[str, list[dict[str, object]]] = defaultdict(list)
    for kind, names in by_kind.items():
        if kind.builds and kind.wave > len(WAVES):
            problem = f"{names[0]} ends a chain of more than {len(WAVES)} images that must be built in turn"
            raise UsageError(problem, "bump the first ones by name, and then the rest", config.recipes[names[0]].place)
        wave = WAVES[kind.wave - 1] if kind.builds else CHECKS
        for start in range(0, len(names), per_job):
            entries[wave].append(_matrix_entry(kind, names[start : start + per_job], disk))
    return dict(entries)


def _matrix_entry(kind: _JobKind, images: list[str], disk: Mapping[str, int]) -> dict[str, object]:
    where = kind.platform if kind.builds else f"{kind.platform}, {kind.runner}"
    arch = architecture(kind.platform)
    job: dict[str, object] = {
        "name": f"{first_few(images, 2)} ({where})",
        "images": " ".join(images),
        "platform": kind.platform,
        "runner": kind.runner,
        "runs-on": list(kind.labels) or ["ubuntu-24.04-arm" if arch.startswith("arm") else "ubuntu-24.04"],
        "disk": sum(disk.get(name, 0) for name in images),
    }
    # GitHub's own runners come without QEMU.
    return job if kind.labels or arch.startswith(_NATIVE) else job | {"emulated": True}


def _images_by_kind(plan: Plan, config: Config) -> dict[_JobKind, list[str]]:
    """Return the plan's new images by the kind of job that they need."""
    new = [item for item in plan.images if item.is_new]
    waves = plan.graph(config.graph).waves({item.name for item in new})
    wave_of = {name: wave for wave, names in enumerate(waves, 1) for name in names}

    by_kind: dict[_JobKind, list[str]] = defaultdict(list)
    for item in new:
        recipe = config.recipes[item.name]
        for platform in item.platforms:
            own = recipe.runner_for(platform)
            by_kind[_job_kind(wave_of[item.name], platform, own, builds=True)].append(item.name)
            runners = [recipe.runner_for(platform, check) for check in recipe.checks_for(platform)]
            others = [runner for runner in runners if runner != own]
            for kind in dict.fromkeys(_job_kind(len(waves) + 1, platform, runner, builds=False) for runner in others):
                by_kind[kind].append(item.name)
    return by_kind


def _job_kind(wave: int, platform: str, runner: Runner | None, *, builds: bool) -> _JobKind:
    return _JobKind(wave, platform, runner_name(runner), tuple(runner.labels) if runner else (), builds)
