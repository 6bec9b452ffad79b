"""Which tag `newest` means: the first, from the top, that exists, is not an old build and has not failed."""

import contextlib
from datetime import UTC, datetime
from functools import partial

from pinbot.core.formats import EVIDENCE_TAG, FAILED, SAME_CONTENT
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import newer, stamp_commit, stamp_time
from pinbot.core.validation.evidence import Evidence, evidence_tag
from pinbot.errors import Refusal
from pinbot.pipeline.plan.gather import Gatherer
from pinbot.report.evidence import title
from pinbot.services.registry.errors import Denied
from pinbot.store.stores import Store
from pinbot.util.parallel import Once, once_property, parallel_map
from pinbot.util.text import one_line

_MOST_SKIPPED = 50
# A publisher that rebuilds all its versions does so in any order, so a few hours say nothing.
_CLOCK_SLACK = 24 * 3600


class Newest:
    def __init__(self, gatherer: Gatherer, store: Store, *, only_names: bool = False) -> None:
        """With `only_names`, a later stamp that has no evidence is chosen without reading its image."""
        self._only_names = only_names
        self._gatherer = gatherer
        self._clone = gatherer.clone
        self._images = gatherer.images
        self._config = gatherer.config
        self._store = store
        self._listings: Once[list[str]] = Once()
        self._objections: Once[str | None] = Once()
        self._known_commits: Once[str | None] = Once()

    def choose(self, name: str) -> tuple[str | None, list[str]]:
        """Return the newest sound tag after the pin's that its whole group has, and why higher ones were skipped."""
        group, pin = self._config.graph.group(name), self._config.pinned.get(name)
        common = set.intersection(*(self._tags_for(member, name) for member in group))
        skipped: list[str] = []
        for tag in newer(common, self._config.recipes[name].tag, pin.tag if pin else ""):
            if self._is_of_another_branch(name, tag):
                continue
            if len(skipped) == _MOST_SKIPPED:
                return None, [*skipped, f"gave up after {_MOST_SKIPPED} tags; name one with --tag"]
            reasons = list(filter(None, parallel_map(partial(self._why_member_skips, name, tag), group)))
            if not reasons:
                return tag, skipped
            skipped.append(reasons[0])
        return None, skipped

    def _is_of_another_branch(self, name: str, tag: str) -> bool:
        """Return whether the commit in a tag's stamp is this repository's, and not in the base branch's own history."""
        recipe, commit, waiting = self._config.recipes[name], stamp_commit(tag), self._gatherer.moves.get(name)
        if not commit or recipe.follow or (waiting and waiting.new.tag == tag):
            return False
        line = f"\n{commit}"
        if self._clone.git.has_commits() and (line in self._local_commits or line in self._fetched_commits):
            return False
        if self._known_commits.get(commit, lambda: self._clone.git.find(commit)):
            return True
        with contextlib.suppress(Refusal):  # it is skipped later, with the reason
            image = self._images.get(self._config.source(name).tagged(tag)) if recipe.dockerfile else None
            return bool(image and image.fingerprint)
        return False

    @once_property
    def _local_commits(self) -> str:
        """The base branch's commits in this clone."""
        clone = self._clone
        return self._first_parents("HEAD" if clone.is_on_base else f"refs/heads/{clone.base}")

    @once_property
    def _fetched_commits(self) -> str:
        """The base branch's commits on the remote. The other base branches are fetched too, to know theirs."""
        clone = self._clone
        if not clone.remote.name:
            return ""
        _, tips = clone.remote.branches(clone.base, *clone.settings.bases)
        clone.remote.unshallow()
        clone.remote.fetch(*tips.values())
        return self._first_parents(tips[clone.base]) if clone.base in tips else ""

    def _first_parents(self, tip: str) -> str:
        """Return a branch's commits, each after a newline. Those of a release that was merged into it are left out."""
        return "\n" + self._clone.git.text("rev-list", "--first-parent", "--ignore-missing", tip, "--")

    def _tags_in(self, repository: Reference) -> list[str]:
        return self._listings.get(repository.repository, lambda: self._images.registry.tags(repository))

    def _tags_for(self, member: str, name: str) -> set[str]:
        """Return a member's tags, as another member of its group would spell them."""
        aliases, shared = self._config.recipes[member].aliases, self._config.shared_tags
        tags = [tag for tag in self._tags_in(self._config.source(member)) if tag not in aliases]
        if member == name:
            return set(tags)
        own = shared[member]
        return {shared[name].tag(own.value(tag)) for tag in tags if own.tag(own.value(tag)) == tag}

    def _why_member_skips(self, name: str, tag: str, member: str) -> str | None:
        """Return why a member of the group cannot take one of `name`'s tags, or None if it can."""
        shared = self._config.shared_tags
        own_tag = tag if member == name else shared[member].tag(shared[name].value(tag))
        why = self._objections.get((member, own_tag), lambda: self._objection(member, own_tag))
        return why and f"skipped {own_tag}{'' if member == name else f' of {member}'}: {why}"

    def _objection(self, name: str, tag: str) -> str | None:
        """Return why a tag is not to be taken: its image is gone, is older than the pin's, or has failed."""
        pin = self._config.pinned.get(name)
        has_stamps = bool(pin and stamp_time(pin.tag) and stamp_time(tag))
        if self._only_names and has_stamps and not self._evidence_tags(name):
            return None  # it is later than the pin, and nothing has failed
        try:
            image = self._images.get(self._config.source(name).tagged(tag))
        except Refusal as error:  # a part of it is gone, or it is not an image
            return error.message
        if not image:
            return "it is listed, but gone"
        pinned, waiting = self._gatherer.pinned(name), self._gatherer.moves.get(name)
        if (pinned and image.digest == pinned.digest) or (waiting and image.digest == waiting.key):
            return None  # it has been accepted already
        if pinned and not has_stamps and 0 < image.created < pinned.created - _CLOCK_SLACK:
            return f"it was built on {_day(image.created)}, before the pinned image ({_day(pinned.created)})"
        return self._failure(name, tag, image)

    def _failure(self, name: str, tag: str, image: Image) -> str | None:
        """Return how an image failed validation, if it ever did, under whichever INI or commit."""
        digests = {image.digest, *(platform.digest for platform in image.platforms.values())}
        prefixes = tuple(evidence_tag(digest, key="") for digest in digests)
        staging = Reference(self._config.recipes[name].staging)
        stored = [staging.tagged(tag) for tag in self._evidence_tags(name) if tag.startswith(prefixes)]
        for evidence in parallel_map(lambda tag: self._store.read_document(tag, Evidence), stored):
            if evidence and evidence.result == FAILED and evidence.check != SAME_CONTENT and evidence.digest in digests:
                problems = one_line(f"{title(evidence)}: {'; '.join(evidence.problems)}")
                return f"it failed validation ({problems}); 'pinbot bump {name} --tag {tag}' tries again"
        return None

    def _evidence_tags(self, name: str) -> list[str]:
        """Return the tags of the evidence that this project has stored for an image. Empty if staging denies access."""
        staging = Reference(self._config.recipes[name].staging)
        if not staging.name:
            return self._store.files.names()
        try:
            return [tag for tag in self._tags_in(staging) if tag.startswith(EVIDENCE_TAG.prefix)]
        except Denied:  # as some registries say before the first evidence; a failure is then only found again
            return []


def _day(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d}"
