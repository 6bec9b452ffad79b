"""Words the reasons that a plan gives for its decisions."""

from collections.abc import Iterable
from enum import Enum, auto

from pinbot.core import formats
from pinbot.core.oci.manifest import Image
from pinbot.core.plan import ImagePlan
from pinbot.core.trailers import Move
from pinbot.util.text import duration

FORCED = "a rebuild was forced"
NO_PIN = "it has no pin yet"
FAILED_BEFORE = "an earlier build failed validation"
NOT_REACHED = "no change reaches it"
NO_DOCKERFILE = "no Dockerfile is set, so it moves only with --tag"
RETIRED = "its recipe is gone; delete its pin, if that is meant"
RULES_CHANGED = "it is validated again, as its checks or gates have changed"
BEFORE_AUTO_MERGE = "it is validated again, before auto-merge is turned on"
SAME_CONTENT = "its refresh gave the same content"
PARENT_STAYS = "its parent's refresh gave the same content"
GROUP_MOVES = "it shares its tag with an image that moves"
GROUP_WAITS = "it follows its group's tag, which is waiting to be merged"


class Cause(Enum):
    """Why an image has to be built."""

    NO_PIN = auto()
    PIN_GONE = auto()
    NO_STORED_INPUTS = auto()
    INPUTS_CHANGED = auto()
    TOO_OLD = auto()
    FORCED = auto()


def rebuild(causes: Iterable[Cause], changes: list[str], max_age: float) -> list[str]:
    """Return the reasons for a build. `changes` says how the tree's inputs differ from the pinned image's."""
    words = {
        Cause.NO_PIN: [NO_PIN],
        Cause.PIN_GONE: ["its pinned image is gone"],
        Cause.NO_STORED_INPUTS: ["its pinned image has no stored inputs"],
        Cause.INPUTS_CHANGED: changes,
        Cause.TOO_OLD: [f"it is older than max_age, {duration(max_age)}"],
        Cause.FORCED: [FORCED],
    }
    return [reason for cause in causes for reason in words[cause]]


def waiting(move: Move) -> str:
    return f"{move.labels[1]} is waiting to be merged"


def stopped_by_member(member: ImagePlan) -> str:
    return f"it shares its tag with {member.name} ({member.reasons[0]})"


def warnings_if_other_commit(image: Image, commit: str) -> list[str]:
    """Return a warning if pinbot built an image from another commit. Staging also keeps abandoned changes' builds."""
    revision = image.label(formats.REVISION_LABEL)
    if not image.fingerprint or revision == commit:
        return []
    return ["it was built from another commit than this one" + (f", {revision[:9]}" if revision else "")]
