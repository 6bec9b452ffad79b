"""The gates of an image's programs and extension modules: they are still there, and still load."""

from collections.abc import Iterator

from pinbot.core.contents.linking import load_all, package_folder
from pinbot.core.contents.loader import Fault, configured_folders
from pinbot.core.contents.table import Contents, is_program, programs_on_path
from pinbot.core.validation.gates.gate import Doubt, Facts, Findings, only_new, without_versions
from pinbot.util.grouping import grouped
from pinbot.util.text import count, one_line


def judge_linking(facts: Facts) -> Findings:
    """Fail if a program or an extension module newly needs what the loader would not find."""
    contents, pinned = facts.contents, facts.pinned_contents
    found = grouped(((fault.library, fault.taken), (path, fault)) for path, fault in new_faults(contents, pinned))
    texts = {key: _describe(contents, pinned, faults) for key, faults in found.items()}
    yield from only_new(facts, "it has files that do not load", texts, () if pinned else None)


def new_faults(contents: Contents, pinned: Contents | None) -> Iterator[tuple[str, Fault]]:
    """Yield each program or module that does not load, with its fault, unless the pinned image's had that fault.

    A module with an old fault has no new one: it is an unused backend, and those gain needs with each release.
    """
    failing = {path: process for path, process in load_all(contents).items() if process.faults}
    before = load_all(pinned) if pinned and failing else {}
    by_identity = grouped((identity, process) for path, process in before.items() for identity in _identities(path))
    for path, process in failing.items():
        earlier = next(filter(None, map(by_identity.get, _identities(path))), [])
        old = {_need(fault) for counterpart in earlier for fault in counterpart.faults}
        new = [fault for fault in process.faults if _need(fault) not in old]
        if new == process.faults or package_folder(path) == path:
            yield from ((path, fault) for fault in new)


def _identities(path: str) -> list[tuple[str, str]]:
    """Return what a file is known by in another release of the image, the most exact first."""
    package = without_versions(package_folder(path))
    return [("path", path), ("name", without_versions(path)), ("package", package)]


def _need(fault: Fault) -> tuple[str, str, bool]:
    return without_versions(fault.library), without_versions(fault.version), bool(fault.damage)


def _describe(contents: Contents, pinned: Contents | None, faults: list[tuple[str, Fault]]) -> str:
    """Return what some files lack of one library, and what the pinned image has in its place."""
    files, (path, fault) = contents.files, faults[0]
    others = len({other for other, _ in faults}) - 1
    said = contents.describe(path) + (f", like {count(others, 'other file')}," if others else "")
    if not fault.library:
        said += f" is damaged: {fault.damage}"
    elif fault.damage:
        said += f" needs {contents.describe(fault.taken)}, which is damaged: {fault.damage}"
    elif fault.version:
        said += f" needs {fault.version}, which {contents.describe(fault.taken)} lacks"
    elif homes := [home for home in configured_folders(files) if files.get(f"{home}/{fault.library}")]:
        said += f" needs {fault.library}, which is in {homes[0]} but not in ld.so.cache: run ldconfig"
    else:
        said += f" needs {fault.library}, which the loader does not find"
    if fault.needer != path:
        said += f" (through {fault.needer})"
    return f"{said} [{_change(contents, pinned, path, fault)}]" if pinned else said


def _change(contents: Contents, pinned: Contents, path: str, fault: Fault) -> str:
    """Return the first of the library and the files that need it that the pinned image has otherwise."""
    if not pinned.files.get(path):
        return "the file is new. If it is optional, write 'waive: linking' until this image is pinned"
    copies = [old for old in pinned.files.entries if old.endswith(f"/{fault.library}") or old == fault.library]
    for old in (*copies, fault.needer, path):
        before, now = pinned.files.get(old), contents.files.get(old)
        if before and (not now or now.hash != before.hash):
            return f"{'changed' if now else 'gone'}: the pinned image's {pinned.describe(old)}"
    return "the loader's search has changed"


def judge_programs(facts: Facts) -> Findings:
    """Fail if the shell or a venv's interpreter is gone, and warn of any other program that has left the PATH."""
    if not facts.probe.is_complete:
        yield from _lost_shell(facts.contents, facts.pinned_contents)
    pinned = facts.pinned_contents
    known = _broken_venvs(pinned) if pinned else None
    yield from only_new(facts, "a venv has no interpreter", _broken_venvs(facts.contents), known)
    if pinned:
        now = programs_on_path(facts.contents)
        gone = {name: path for name, path in programs_on_path(pinned).items() if name not in now}
        successors = set(map(without_versions, now))  # git comes before gcc-12, if there is a gcc-14
        names = sorted(gone, key=lambda name: (without_versions(name) in successors, len(name), name))
        if listed := facts.first_few([one_line(pinned.describe(gone[name])) for name in names]):
            yield Doubt(f"{count(len(names), 'program')} left the PATH: {listed}")


def _broken_venvs(contents: Contents) -> dict[str, str]:
    """Return what is wrong with each venv's `python` that cannot run. A venv that a package ships is only its data."""
    files, found = contents.files, {}
    for path in files.entries:
        if path.endswith("/pyvenv.cfg") and path not in contents.owners:
            python = path.removesuffix("pyvenv.cfg") + "bin/python"
            if not is_program(files.get(python)):
                found[python] = f"{python} {'leads to no program' if files.locate(python) else 'is missing'}"
    return found


def _lost_shell(contents: Contents, pinned: Contents | None) -> Findings:
    """Yield the finding for an image in which the shell did not run, unless neither image has one."""
    now, before = contents.files.get("/bin/sh"), pinned.files.get("/bin/sh") if pinned else None
    if pinned and before and is_program(before) and not (now and is_program(now) and (now.elf or not before.elf)):
        yield one_line(f"its shell is gone: the pinned image has {pinned.describe('/bin/sh')}")
    elif now or not pinned:
        yield Doubt("it has no working /bin/sh, so its tools' versions are unknown")
