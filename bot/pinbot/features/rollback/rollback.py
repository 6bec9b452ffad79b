"""Rollback: propose the earlier values of pins, and of the children that were built on them."""

from pinbot.core import formats
from pinbot.core.config.config import Config
from pinbot.core.inputs.fingerprint import hash_of, stored_digests
from pinbot.core.inputs.globs import is_glob
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import all_previous, is_same, previous, undone
from pinbot.core.trailers import Move
from pinbot.errors import Refusal, UsageError
from pinbot.pipeline.propose.change import Change, Published, Text
from pinbot.pipeline.propose.publish import publish
from pinbot.project.history import History
from pinbot.project.project import Project
from pinbot.proposal.base_tip import require_proposable
from pinbot.proposal.bot_branch import read_proposal
from pinbot.report import progress, pull_request
from pinbot.services.registry.images import require_whole
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few


def rollback(
    project: Project, patterns: list[str], revision: str | None
) -> tuple[list[Move], dict[str, str], Published]:
    """Propose the earlier pins of the images that match, or those at `revision`, on a branch of their own.

    Return the moves, the children that are left behind with the reasons, and the pull request.
    """
    config = project.config
    names = _one_of_each_group(config, patterns)
    project.require_committed_ini()
    family = Family(project)
    for name, target in _targets(config, project.history, patterns, names, revision).items():
        if not revision:  # a child that is named beside its parent goes as far back as the parent needs
            family.take_children_along()
        if name not in family.moves:
            family.send_back(name, target, revision)
    family.take_children_along()
    moves = [family.moves[name] for name in config.recipes if name in family.moves]  # parents first

    left_behind = family.left_behind()
    for name, reason in left_behind.items():
        progress.warn(f"{name} is left behind: {reason}")

    text = Text(
        pull_request.title(moves, "Roll back"),
        "",
        lambda _: pull_request.rollback_body(moves, left_behind),
        "\n".join(f"{formats.ROLLBACK_TRAILER}: {name}" for name in names if name in family.moves),
    )
    proposal = read_proposal(project.clone, _branch_name(names))
    require_proposable(project.clone, proposal, [move.name for move in moves])
    return moves, left_behind, publish(project.clone, proposal, Change(moves, lambda: text))


def _one_of_each_group(config: Config, patterns: list[str]) -> list[str]:
    """Return the names that match, parents first, with only the first of each group."""
    first: dict[str, str] = {}
    for name in config.select(patterns):
        first.setdefault(config.graph.group(name)[0], name)
    return list(first.values())


def _targets(
    config: Config, history: History, patterns: list[str], names: list[str], revision: str | None
) -> dict[str, Reference]:
    """Return the pin that each image goes back to. A glob passes over those that have none; a name does not."""
    outright = {name for pattern in patterns if not is_glob(pattern) for name in config.select([pattern])}
    if revision:
        history.pins_at(revision)  # a revision that does not exist is no one image's fault
    targets = {}
    for name in names:
        try:
            targets[name] = _target(history, name, config.pin(name), revision)
        except (Refusal, UsageError) as error:
            if outright.intersection(config.graph.group(name)) or len(names) == 1:
                raise
            progress.say(f"passed over: {error.message}")
    if not targets:
        raise Refusal(f"none of {first_few(names)} has a pin to go back to", f"see 'pinbot history {names[0]}'")
    return targets


def _target(history: History, name: str, pin: Reference, revision: str | None) -> Reference:
    """Return the pin at the revision, or else the previous one. Refuse if that is no change."""
    target = history.pin_at(name, revision) if revision else previous([change.pin for change in history.of(name)])
    if not target:
        raise Refusal(f"{name} has no earlier pin", f"see 'pinbot history {name}'")
    if is_same(target, pin):
        raise Refusal(f"{name} was already {pin.label} at {revision}", f"choose from 'pinbot history {name}'")
    return target


def _branch_name(names: list[str]) -> str:
    branch = formats.JOINT_ROLLBACK_BRANCH if names[1:] else formats.ROLLBACK_BRANCH
    return branch.format(name=names[0], hash=hash_of(names))


class Family:
    """The moves of one rollback: of the named pins, their groups, and the children that were built on them."""

    def __init__(self, project: Project) -> None:
        self.moves: dict[str, Move] = {}
        self._config = project.config
        self._history = project.history
        self._images = project.images
        self._obstacles: dict[str, str] = {}  # by child: what is wrong with the pin that it would go back to

    def send_back(self, name: str, target: Reference, revision: str | None = None) -> None:
        """Add the moves that take a pin to `target`, and its group along. `revision` is that of --to."""
        config, shared = self._config, self._config.shared_tags
        if name in shared and shared[name].tag(shared[name].value(target.tag)) != (target.tag or None):
            raise Refusal(
                f"{name} was {target}, which {shared[name].variable} cannot express",
                f"write it out in full with 'pinbot set {name} {target}'",
            )

        def move_of(member: str) -> Move:
            old = target if member == name else self._member_target(member, name, target, revision)
            return Move(member, str(config.pin(member)), self._require_intact(member, old), "")

        moves = parallel_map(move_of, [member for member in config.graph.group(name) if member in config.pinned])
        self.moves |= {move.name: move for move in moves if move.pin != config.pin(move.name)}

    def take_children_along(self) -> None:
        """Send back each child of an image that is being left. It repeats, as a child's group may hold a parent."""
        moved = 0
        while moved < len(self.moves):
            moved = len(self.moves)
            for name in self._config.recipes:
                self._take_along(name)

    def left_behind(self) -> dict[str, str]:
        """Return the children that stay on an image that is being left, or that may, each with the reason."""
        found: dict[str, str] = {}
        for name in self._config.graph.descendants(self.moves.keys()):
            if name not in self._config.pinned:
                continue
            parents = self._config.graph.parents(name)
            reasons = [self._why_left_behind(name, parent) for parent in parents if parent in self.moves]
            reasons += [f"it is built on {parent}, which is left behind" for parent in parents if parent in found]
            if any(reasons):
                found[name] = next(filter(None, reasons))
        return found

    def _member_target(self, member: str, name: str, target: Reference, revision: str | None) -> Reference:
        """Return where a pin goes when `name`, of its group, goes to `target`."""
        config, history = self._config, self._history
        if config.recipes[member].moving_tag:  # the tag that they share says nothing
            if not revision:
                pinned = (commit for commit, pin in history.of(name) if pin and is_same(pin, config.pin(name)))
                revision = next(pinned).parents[0]
            return history.pin_at(member, revision)
        # The variable moves, whatever this member was then.
        now, shared = config.pin(member), config.shared_tags
        old = now.tagged(shared[member].tag(shared[name].value(target.tag)))
        had_it = any(change.pin and change.pin.tag == old.tag for change in history.of(member))
        if not had_it and not self._images.get(old):
            raise Refusal(
                f"{member} did not yet share {shared[name].variable} when that was {target.tag}",
                f"take it out of the group with 'pinbot set {member} {now}', and commit that first",
            )
        return old

    def _require_intact(self, name: str, old: Reference) -> Reference:
        """Return an earlier pin with its digest. Refuse one whose image is gone or broken, or whose tag has moved."""
        moving_tag = self._config.recipes[name].moving_tag
        self._config.require_no_alias(old)
        if moving_tag and not old.digest and old.tag == moving_tag:
            raise Refusal(f"{name} was {old}, with no digest to go back to", "choose another revision, with --to")
        image = self._images.get(old)
        if not image:
            raise Refusal(f"{old} no longer exists", f"choose another from 'pinbot history {name}', with --to")
        require_whole(self._images.registry, old, image.manifest)
        old = old._replace(digest=image.digest)

        needs_tag = old.in_form_of(self._config.pin(name)).tag and not moving_tag
        if needs_tag and self._images.registry.digest(old.tagged(old.tag)) != old.digest:
            help = f"pin it by its digest: 'pinbot set {name} {old.at(old.digest)}'"
            raise Refusal(f"{old.tagged(old.tag)} is no longer {old.digest}", help)
        return old

    def _take_along(self, name: str) -> None:
        """If a pin is built on an image that is being left, send it to its last pin on the parent's old one."""
        config = self._config
        targets = {parent: self.moves[parent].new for parent in config.graph.parents(name) if parent in self.moves}
        if name in self.moves or not targets or name not in config.pinned:
            return
        image = self._images.find(config.pinned[name])
        if not image or all(self._built_on(image, parent) in (None, pin) for parent, pin in targets.items()):
            return
        if held := [member for member in config.graph.group(name) if config.recipes[member].hold]:
            self._obstacles[name] = f"{held[0]} is on hold"
            return
        for pin in all_previous([change.pin for change in self._history.of(name)]):
            earlier = self._images.find(pin)
            if earlier and all(self._built_on(earlier, parent) == target for parent, target in targets.items()):
                try:
                    self.send_back(name, pin)
                    return
                except (Refusal, UsageError) as refusal:
                    self._obstacles.setdefault(name, refusal.message)

    def _why_left_behind(self, name: str, parent: str) -> str:
        """Return why a child will not be on the image that its parent goes back to, or an empty string if it will."""
        image = self._images.find(self.moves[name].new if name in self.moves else self._config.pinned[name])
        if not image:
            return f"its pinned image is gone, so it is not known which {parent} it is built on"
        under, target = self._built_on(image, parent), self.moves[parent].new
        if not under:
            are_known = all(pin.digest or found for pin, found in self._versions(parent).items())
            is_on_another = are_known and stored_digests(image) is not None
            return "" if is_on_another else f"its image does not tell which {parent} it is built on"
        if under == target:
            return ""
        none = f"none of its earlier pins that still exist is built on {target.label}"
        obstacle = "the pin that it goes back to is too" if name in self.moves else self._obstacles.get(name, none)
        return f"it is built on {parent} {under.label}, and {obstacle}"

    def _built_on(self, child: Image, parent: str) -> Reference | None:
        """Return the parent's pin that a child is built on, by its stored inputs or else by its layers."""
        versions = self._versions(parent)
        if recorded := (stored_digests(child) or {}).get(formats.PARENT_KEY.format(name=parent)):
            return next((pin for pin, image in versions.items() if recorded in _digests(pin, image)), None)
        depths = {pin: depth for pin, image in versions.items() if image and (depth := _layers_below(child, image))}
        return max(depths, key=lambda pin: depths[pin], default=None)  # one may be another with layers added

    def _versions(self, parent: str) -> dict[Reference, Image | None]:
        """Return the pin that a parent goes back to and then those that it leaves, each with its image if any."""
        target = self.moves[parent].new
        past = [change.pin for change in self._history.of(parent)]
        pins = dict.fromkeys([target, self._config.pin(parent), *undone([*past, target])])
        return dict(zip(pins, parallel_map(self._images.find, pins), strict=True))


def _digests(pin: Reference, image: Image | None) -> set[str]:
    """Return the digests by which a child may name a pin: the whole image's, and each platform's."""
    return {pin.digest, image.digest, *(part.digest for part in image.platforms.values())} if image else {pin.digest}


def _layers_below(child: Image, parent: Image) -> int:
    """Return how many layers the parent has, if the child starts with them all, and else 0."""
    for platform in sorted(child.platforms.keys() & parent.platforms.keys()):
        ours = [layer["digest"] for layer in child.platforms[platform].manifest.layers]
        theirs = [layer["digest"] for layer in parent.platforms[platform].manifest.layers]
        if ours[: len(theirs)] == theirs:
            return len(theirs)
    return 0
