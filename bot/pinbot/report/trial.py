"""What a pull request would say of some images, for a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from pinbot.core.validation.evidence import Summary
from pinbot.core.validation.inventory import TOOLCHAIN, PackageChange
from pinbot.report import terminal
from pinbot.report.evidence import growth, outcome
from pinbot.util.text import count

_MINOR_CHANGES = 20


def show(summaries: Sequence[Summary]) -> None:
    for summary in summaries:
        terminal.show(f"\n{summary.name}: {'; '.join(summary.reasons)}\n")
        rows = [[evidence.check, evidence.platform, outcome(evidence)] for evidence in summary.evidence]
        terminal.show_table(("Check", "Platform", "Result"), rows)
        for platform in summary.gates:
            _show_contents(summary, platform)


def _show_contents(summary: Summary, platform: str) -> None:
    gates = summary.gates[platform]
    if not gates.sizes:  # its gates did not get so far
        return
    heading = f"\n{platform} is {growth(gates.sizes)}"
    changes = summary.changes.get(platform)
    if changes:
        terminal.show(f"{heading}; {count(len(changes), 'package')} changed since the pin:")
        _show_changes(changes)
    elif changes is not None:
        terminal.show(f"{heading}; no package changed since the pin.")
    elif gates.inventory:
        packages = sum(len(found) for source, found in gates.inventory.items() if source != TOOLCHAIN)
        tools = [f"{name} {version}" for name, version in sorted(gates.inventory.get(TOOLCHAIN, {}).items())]
        terminal.show(f"{heading}, with {', '.join([count(packages, 'package'), *tools])}.")
    else:
        terminal.show(f"{heading}; it has no package manager that pinbot knows.")


def _show_changes(changes: list[PackageChange]) -> None:
    """Print a table of all notable package changes, which come first, and of a few others."""
    notable = sum(change.is_notable for change in changes)
    shown = changes[: notable + _MINOR_CHANGES]
    terminal.show_table(("Package", "Source", "Old", "New"), [[c.name, c.source, c.old, c.new] for c in shown])
    if len(shown) < len(changes):
        terminal.show(f"... and {count(len(changes) - len(shown), 'minor change')}, which --json lists")
