"""What is wrong with each pin: its spelling, its past and its image."""

import re
from collections.abc import Iterator

from pinbot.core.config.conventions import looks_like_staging, repository_for, usual_repository
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.oci.tags import fits, is_older, stamp_time
from pinbot.core.pins.history import is_same, undone
from pinbot.core.pins.values import Pins
from pinbot.core.trailers import Move, moves_in, undoes_on_purpose
from pinbot.core.validation.evidence import summary_tag
from pinbot.errors import Place, Refusal, ServiceError, UsageError
from pinbot.features.check.finding import ERROR, UNKNOWN, WARNING, Finding
from pinbot.pipeline.plan.decide import require_cuda_archs, require_digest
from pinbot.project.history import History
from pinbot.project.project import Project
from pinbot.services.registry.images import find_image, require_whole
from pinbot.store.summaries import NOT_PASSED, Summaries
from pinbot.util.parallel import parallel_map

Problem = tuple[str, str, str]  # its level, message and help


class PinAuditor:
    def __init__(self, project: Project, history: History, against: str | None, *, offline: bool) -> None:
        """`against` is the revision to compare the pins with."""
        self._project = project
        self._config = config = project.config
        self._offline = offline
        self._history = history
        self._file_warnings: list[Finding] = []
        self._against = against or ""
        self._earlier = self._pins_at(against) if against else None
        own = {name: pin for name, pin in config.pinned.items() if not config.recipes[name].follow}
        self._usual = usual_repository(own)
        self._staging = {Reference(recipe.staging).repository for recipe in config.recipes.values() if recipe.staging}
        self._staging_namespaces = set(map(_namespace, self._staging))

    def findings(self) -> list[Finding]:
        """Return what is wrong with each pin, and with the INI as a whole."""
        config = self._config
        by_pin = parallel_map(lambda name: list(self._pin_findings(name)), config.recipes)
        found = [finding for findings in by_pin for finding in findings]
        if not config.recipes:
            self._warn("the file holds no pin", "check that it is the right file, or run 'pinbot init'")
        for name in config.pins.unused:
            value = config.pins.values[name]
            if stamp_time(value.raw):
                message, help = f"{name} is only a tag, and no pin uses it", "write it as REPOSITORY:TAG, or delete it"
                found.append(Finding(WARNING, name, value.place, message, help))
        return found + self._file_warnings

    def _pin_findings(self, name: str) -> Iterator[Finding]:
        place = self._config.place(name)
        try:
            for level, message, help in self._problems(name):
                yield Finding(level, name, place, f"{name}: {message}", help)
        except (Refusal, ServiceError) as error:
            level = ERROR if isinstance(error, Refusal) else UNKNOWN
            yield Finding(level, name, place, f"{name}: {error.message}", error.help)

    def _warn(self, message: str, help: str) -> None:
        self._file_warnings.append(Finding(WARNING, "", Place(self._config.ini.file), message, help))

    def _pins_at(self, revision: str) -> Pins | None:
        """Return the pins of a revision. If it has none that can be read, warn and return None."""
        _ = self._project.location.in_repository  # raises for a file that has no past
        try:
            pins = self._history.pins_at(revision)
            if pins.names:
                return pins
            why = "it has none"
        except UsageError as error:
            if not error.place:
                raise
            why = str(error)  # only a warning, or the change that mends a broken INI could not be merged
        self._warn(f"no pin is compared with {revision}: {why}", "look over the pins that this branch moves")
        return None

    def _problems(self, name: str) -> Iterator[Problem]:
        recipe = self._config.recipes[name]
        if recipe.dockerfile and not (self._project.root / recipe.dockerfile).is_file():
            yield (ERROR, f"there is no file '{recipe.dockerfile}'", f"correct the path, at {recipe.at('dockerfile')}")
        pin = self._config.pinned.get(name)
        if pin:
            if not recipe.follow:  # others choose its repository and its tags
                yield from self._reference_problems(name, pin)
            old = self._history.lookup(self._earlier, name) if self._earlier else None
            has_moved = self._earlier and old != pin and not self._history.is_untouched(name, pin, self._against)
            old = old if has_moved else None
            if old and self._is_backwards(name, old, pin) and not self._went_back_on_purpose(name, pin):
                help = f"restore it; or, if that is meant, use 'pinbot rollback {name}' or 'git revert'"
                yield ERROR, f"it moved backwards, from {old.label} to {pin.label}", help
            if not self._offline:
                yield from self._image_problems(name, pin, old)
                if has_moved and recipe.checks:
                    self._require_passes(name, pin, old)
        require_digest(self._config, name, digest="")
        require_cuda_archs(recipe)

    def _require_passes(self, name: str, pin: Reference, old: Reference | None) -> None:
        """Raise unless a pin that moved has passed today's checks, or went back on purpose."""
        project, history = self._project, self._history
        if any(undoes_on_purpose(commit.message) for commit in history.commits_setting(name, pin, self._against)):
            return
        if not old and self._earlier:
            old = history.lookup(self._earlier, history.former_name(name, self._earlier))
        new = pin._replace(digest=project.images.digest(pin) or "")
        if old and project.images.digest(old) == new.digest:  # only its name or its tag is new
            return
        move = Move(name, str(old or ""), new, key="")
        if not Summaries(project.clone, project.images, self._config).has_passes(move):
            restore = f"restore the pin with 'pinbot set {name} {old}'" if old else "empty the pin"
            push = " --push" if project.clone.remote.name else ""
            raise Refusal(
                f"it moved to {pin.label}, which {NOT_PASSED}",
                f"{restore}, commit, and run 'pinbot bump {name} --here{push} --retry'; "
                "in the bot's own pull request, the next bump validates it again",
            )

    def _reference_problems(self, name: str, pin: Reference) -> Iterator[Problem]:
        recipe = self._config.recipes[name]
        own = Reference(recipe.production) if recipe.production else self._usual and repository_for(self._usual, name)
        is_declared_own = bool(recipe.production and own and own.repository == pin.repository)
        # Where staging is declared, another project's repository may have "staging" in its name.
        is_near = not self._staging or _namespace(pin.repository) in self._staging_namespaces
        if pin.repository in self._staging or (is_near and looks_like_staging(pin) and not is_declared_own):
            help = f"staging images may expire; promote it with 'pinbot bump {name} --tag {pin.tag or 'TAG'}'"
            yield ERROR, f"{pin.name} is a staging repository", help
        elif own and own.repository != pin.repository:
            like = "its production repository is" if recipe.production else "the other pins suggest"
            help = f"if that is meant, set 'production' under [image {name}]; if that has changed: pinbot bump {name}"
            yield WARNING, f"it points at {pin.name}; {like} {own}", help
        if pin.version == "latest":
            yield WARNING, "it follows 'latest', so it can change with no commit", "pin another tag, or a digest"
        if stamp_time(pin.tag) and not fits(pin.tag, recipe.tag) and re.search(r"-[0-9a-f]{7,}[_.+-]\w+$", pin.tag):
            help = "an image patched by hand cannot be rebuilt from git"
            yield WARNING, f"{pin.tag} has a suffix after its stamp", help

    def _image_problems(self, name: str, pin: Reference, old: Reference | None) -> Iterator[Problem]:
        registry, recipe = self._project.registry, self._config.recipes[name]
        image = self._project.images.get(pin)
        if not image:
            promote = f"if staging has it, run 'pinbot bump {name} --tag {pin.tag or 'TAG'}'"
            if recipe.follow:
                promote = f"take today's image with 'pinbot bump {name}'"
            raise Refusal(f"{pin} does not exist", f"{promote}; or go back with 'pinbot rollback {name}'")
        require_whole(registry, pin, image.manifest)
        whole = image if recipe.moving_tag else self._project.images.whole_image(pin, image)
        promoted = None if pin.digest else self._history.proposed_digests.get(pin)
        if promoted and promoted != image.digest:
            help = f"have its tag restored, or pin the image that was validated: 'pinbot set {name} {pin.at(promoted)}'"
            yield ERROR, f"its tag {pin.tag} has been pushed again since it was validated", help
        before = find_image(registry, old) if old else None
        wanted = recipe.platforms or (before.platforms if before else ())
        absent = [platform for platform in wanted if platform not in whole.platforms]
        if absent:
            help = f"to drop a platform, list the others as 'platforms'; else, run 'pinbot bump {name}'"
            yield ERROR, f"it lacks {', '.join(absent)}", help
        digests = dict.fromkeys([image.digest, whole.digest])
        if not recipe.follow and not any(registry.digest(pin.tagged(summary_tag(digest))) for digest in digests):
            yield WARNING, "it has no evidence of validation", "the next image that 'pinbot bump' promotes will have it"

    def _is_backwards(self, name: str, old: Reference, pin: Reference) -> bool:
        """Whether `pin` is older than `old`: by their tags, else by the pin's past, else by when they were built."""
        is_comparable = old.repository == pin.repository or (stamp_time(old.tag) and stamp_time(pin.tag))
        by_tags = is_older(pin.tag, old.tag) if is_comparable else None
        if by_tags is not None:
            return by_tags
        if any(is_same(old, left) for left in undone([*(change.pin for change in self._history.of(name)), pin])):
            return True
        if self._offline or not is_comparable:
            return False
        image, before = self._project.images.get(pin), find_image(self._project.registry, old)
        return bool(image and before and 0 < image.created < before.created)

    def _went_back_on_purpose(self, name: str, pin: Reference) -> bool:
        """Whether a rollback, a revert or the bump of a moving tag gave the pin this value."""
        commits = self._history.commits_setting(name, pin, self._against)
        if self._config.recipes[name].moving_tag:  # its publisher may have gone back, and a bump with it
            moves = [move for commit in commits for move in moves_in(commit.message)]
            if any(move.name == name and is_same(move.new, pin) for move in moves):
                return True
        return any(undoes_on_purpose(commit.message) for commit in commits)


def _namespace(repository: Repository) -> str:
    return str(repository).rpartition("/")[0]
