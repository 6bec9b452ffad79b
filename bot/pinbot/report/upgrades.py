"""The text of the pull request for upgrades: what is upgraded, and then all that a bump's says."""

from __future__ import annotations

from collections.abc import Sequence

from pinbot.core.upgrade import Upgrade
from pinbot.report import markdown as md
from pinbot.report import pull_request
from pinbot.util.text import first_few

_LISTED = 40
_FOOTER = (
    "An upgrade is never merged automatically. Close this to decline these versions; later ones are still proposed. "
    "Commits that you push to its branch are kept, and no further upgrade is added on top of them."
)


def title(upgrades: Sequence[Upgrade]) -> str:
    named = list(dict.fromkeys(f"{upgrade.subject.rpartition('/')[2]} to {upgrade.new}" for upgrade in upgrades))
    return f"Upgrade {' and '.join(named)}" if 0 < len(named) <= 2 else f"Upgrade {len(named)} versions in CI images"


def body(
    upgrades: Sequence[Upgrade], entries: Sequence[pull_request.Proposed], reserved: int, *, footer: bool = True
) -> str:
    opening = md.table(("Upgrade", "From", "To", "Written in", "Images"), map(_row, upgrades[:_LISTED]))
    if len(upgrades) > _LISTED:
        opening += f"\n\n{len(upgrades) - _LISTED:,} more are in the commit's message."
    closing = f"\n\n---\n\n{_FOOTER}" if footer else ""
    evidence = pull_request.body(entries, reserved + len(opening) + len(closing) + 2, footer=False)
    return f"{opening}\n\n{evidence}{closing}"


def _row(upgrade: Upgrade) -> list[str]:
    new = md.code(upgrade.new) + (", as one more variant" if upgrade.adds_variant else "")
    places = first_few([md.code(place) for place in upgrade.places])
    images = first_few([md.code(name) for name in upgrade.images or upgrade.users])
    return [md.code(upgrade.subject), md.code(upgrade.old), new, places, images]
