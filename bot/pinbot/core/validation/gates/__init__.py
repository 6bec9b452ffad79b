"""The checks that every image gets. They need no GPU, and no configuration beyond the recipe.

To add one, write a function that judges the `Facts`, and give it a row in `GATES`.
"""

from collections.abc import Iterable, Iterator

from pinbot.core import formats
from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.platforms import architecture
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.gates import cuda, cuda_libraries, image, linking, overwrites, wheels
from pinbot.core.validation.gates.gate import Doubt, Facts, Gate
from pinbot.core.validation.inventory import has_tools, inventory_of
from pinbot.errors import UsageError, suggest
from pinbot.util.text import one_line

# By the name that `waive` takes.
GATES = {
    "platforms": Gate(image.judge_platforms, lambda recipe, _: recipe.platforms),
    "architecture": Gate(image.judge_architecture, revision=2),
    "max_size": Gate(image.judge_max_size, lambda recipe, _: recipe.max_size),
    "toolkit": Gate(cuda.judge_toolkit, lambda recipe, _: recipe.cuda),
    "wheels": Gate(wheels.judge_wheels, lambda recipe, _: recipe.cuda, revision=4),
    "overwrites": Gate(overwrites.judge_overwrites, revision=2),
    "cuda_archs": Gate(cuda.judge_cuda_archs, Recipe.cuda_archs_for, revision=2),
    "driver": Gate(cuda.judge_driver, cuda.stated_drivers, revision=3),
    "linking": Gate(linking.judge_linking),
    "cuda_libraries": Gate(cuda_libraries.judge_cuda_libraries),
    "programs": Gate(linking.judge_programs, revision=2),
}
_FACTS_REVISION = 2  # raise it when the file table or the probe tells more than it did
_MOST_UNLISTED = 1000


def require_known(recipes: Iterable[Recipe]) -> None:
    """Refuse a `waive` that names no gate."""
    for recipe in recipes:
        for name in recipe.waive:
            if name not in GATES:
                message = f"[image {recipe.name}] waive: there is no gate '{name}'"
                raise UsageError(message, suggest(name, GATES), recipe.at("waive"))


def definition(recipe: Recipe, platform: str) -> object:
    """Return the gates' names and revisions, and all of a recipe that they read, for their evidence's key."""
    gates = {name: [gate.revision, gate.settings(recipe, platform)] for name, gate in GATES.items()}
    return [_FACTS_REVISION, gates, sorted(recipe.waive)]


def judge(facts: Facts) -> Evidence:
    """Return the verdict of all the gates, with the inventories of both images."""
    found = judge_only(GATES, facts)
    found.warnings += _warnings(facts)
    found.unlisted = facts.unlisted[:_MOST_UNLISTED]
    found.inventory = inventory_of(facts.contents, facts.probe.tools)
    if facts.pinned_contents:
        are_unknown = not facts.probe.is_complete and has_tools(facts.contents)  # which is not to be read as removed
        found.pinned_inventory = inventory_of(facts.pinned_contents, {} if are_unknown else facts.pinned.tools)
    return found


def judge_only(names: Iterable[str], facts: Facts) -> Evidence:
    """Return the verdict of the named gates, less what the recipe waives."""
    found = Evidence(formats.GATES)
    for name in names:
        for finding in GATES[name].judge(facts):
            if isinstance(finding, Doubt):
                found.warnings.append(finding)
            elif name in facts.recipe.waive:
                found.waived.setdefault(name, []).append(finding)
            else:
                found.problems.append(finding)
                found.failed_gates += [name] if name not in found.failed_gates else []
    found.warnings += found.waivers
    found.result = formats.FAILED if found.problems else formats.PASSED
    return found


def _warnings(facts: Facts) -> Iterator[str]:
    """Yield the warnings that a reviewer should see, though no gate fails on them."""
    from pinbot.core.contents.requirements import unmet_requirements  # offline commands load only the standard library

    if damaged := [one_line(f"{each.name} ({each.damage})") for each in facts.contents.packages if each.damage]:
        yield f"some packages are unknown, as their records cannot be read: {facts.first_few(damaged, 3)}"
    machine = architecture(facts.platform)
    known = unmet_requirements(facts.pinned_contents, machine) if facts.pinned_contents else {}
    unmet = unmet_requirements(facts.contents, machine)
    if broken := [one_line(complaint) for names, complaint in unmet.items() if names not in known]:
        yield f"newly broken Python dependencies: {facts.first_few(broken)}"
