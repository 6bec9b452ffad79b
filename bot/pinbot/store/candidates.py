"""Finds the images that a plan is to move to, and names them."""

import itertools
from collections.abc import Collection, Iterator
from functools import partial

from pinbot.core import formats
from pinbot.core.config.config import Config
from pinbot.core.inputs.fingerprint import fingerprint, hash_of, own_hash
from pinbot.core.oci.manifest import Image, Manifest, hex_of, join, platform_of
from pinbot.core.oci.platforms import slug
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import make_stamp, stamp_time
from pinbot.core.plan import Action, ImagePlan, Plan
from pinbot.core.validation.evidence import Evidence, evidence_tag
from pinbot.errors import Refusal
from pinbot.store.receipts import NO_RECEIPT_HELP
from pinbot.store.stores import Store
from pinbot.util.parallel import Once, parallel_map, run_all


class Candidates:
    """Remembers each build that it has found, so that a run holds on to a digest whatever becomes of its tag."""

    def __init__(self, config: Config, items: dict[str, ImagePlan], store: Store, plan: Plan | None = None) -> None:
        """`plan` is for a run that follows one from a file, as other jobs do."""
        self._plan = plan
        self.store = store
        self._images = store.images
        self._registry = store.images.registry
        self._config = config
        self.items = items
        self._builds: dict[tuple[Reference, int], Image] = {}
        self._tags: Once[dict[str, str]] = Once()
        self._published: Once[None] = Once()

    def is_in_engine(self, item: ImagePlan) -> bool:
        """Return whether only the engine has the candidate. A followed image is in its registry, even for `try`."""
        return self.store.is_local and item.action == Action.BUILD

    def selection(self, item: ImagePlan) -> str:
        """Return the words that choose a candidate on a command line. Named alone, a child is built on the pins."""
        if item.action == Action.TAKE and not self._config.recipes[item.name].follow:
            return f"{item.name} --tag {item.tag}"
        parents = [word for name in item.moving_parents for word in self.selection(self.items[name]).split()]
        return " ".join(dict.fromkeys([*parents, item.name]))

    def digest_as_parent(self, name: str) -> str:
        """Return the digest that a moving image has in its children's fingerprints."""
        parent = self.items[name]
        if self.is_in_engine(parent):  # where its platforms are built as they are asked for, and never joined
            return f"sha256:{self.fingerprint(parent)}"
        try:
            if parent.action == Action.TAKE:  # as it will be pinned, or the merge would make its children stale
                return self._images.digest_to_pin(self._config.pinned.get(name), self.image(parent))
            return self.image(parent).digest
        except Refusal as error:
            help = f"a child needs every platform of its parent: run 'pinbot build {name}' first, or see why it failed"
            help = NO_RECEIPT_HELP if error.help == NO_RECEIPT_HELP else help
            raise Refusal(f"for its parent {name}, {error.message}", help) from None

    def parent_image(self, item: ImagePlan, name: str, platform: str) -> Reference:
        """Return what `{image:NAME}` becomes in one platform's build."""
        if name in item.settled_parents:
            return Reference.parse(item.settled_parents[name])
        parent = self.items[name]
        if self.store.is_local:
            return self.platform_image(parent, platform if platform in parent.platforms else parent.platforms[0])
        index = self.source(parent).at(self.digest_as_parent(name))
        if not self._registry.digest(index):  # under --platform, nothing has stored it yet
            self._store_index(parent)
        return index

    def parent_platforms(self, item: ImagePlan, name: str) -> Collection[str]:
        if name in item.moving_parents:
            return self.items[name].platforms
        image = self._images.get(Reference.parse(item.settled_parents[name]))
        return image.platforms if image else ()

    def settings(self, item: ImagePlan) -> dict[str, str]:
        """Return an image's inputs other than files: its own settings, and its parents' digests."""
        return item.settings | item.built_on({name: self.digest_as_parent(name) for name in item.moving_parents})

    def fingerprint(self, item: ImagePlan) -> str:
        return fingerprint(self.settings(item), item.files_hash)

    def build_tag(self, item: ImagePlan, platform: str) -> Reference:
        """Return the tag that one platform of an image is built under."""
        tag = formats.BUILD_TAG.format(fingerprint=self.fingerprint(item), platform=slug(platform))
        return self._store_tag(item, tag)

    def reuses_layers(self, item: ImagePlan) -> bool:
        """Return whether the candidate is to be made from the builder's image, and not be that image itself."""
        return self._config.recipes[item.name].layers == "reuse" and not self.store.is_local

    def push_tag(self, item: ImagePlan, platform: str) -> Reference:
        """Return the tag that the builder pushes. No stage takes a plain build for the candidate by mistake."""
        tag = self.build_tag(item, platform)
        plain = formats.STAGE_TAG.format(tag=tag.tag, stage_hash=hash_of("plain build"))
        return tag.tagged(plain) if self.reuses_layers(item) else tag

    def inputs_tag(self, item: ImagePlan, platform: str) -> Reference:
        """Return the tag of the latest build of an image's own inputs, whatever its base images were."""
        return self._inputs_tag(item, own_hash(item.settings, item.files_hash), platform)

    def tag_as_latest(self, item: ImagePlan, platform: str, pushed: Image, candidate: Image) -> None:
        """Give a new build the tags by which later runs find the image's latest, as a cache or to reuse."""
        tags = [self.build_tag(item, platform)] if self.reuses_layers(item) else []
        run_all(
            partial(self.store.add_tags, pushed, self.store.cache_tags(item.name, platform)[:1]),
            partial(self.store.add_tags, candidate, [*tags, self.inputs_tag(item, platform)]),
        )

    def add_plan_tag(self, item: ImagePlan, platform: str) -> None:
        """Give a build a tag of this plan's own, for its other jobs: another run may overwrite its `build_tag`."""
        if self._plan and (build := self.find_build(item, platform)):
            self.store.add_tags(build, self._plan_tags(item, platform))

    def restore_lookup_tags(self, item: ImagePlan) -> None:
        """Point `build_tag` and `inputs_tag` back at this plan's builds, since --candidate finds them by those."""
        if self._plan and item.action == Action.BUILD:
            for platform in item.platforms:
                if build := self.find_build(item, platform):
                    self.store.add_tags(build, [self.build_tag(item, platform), self.inputs_tag(item, platform)])

    def _plan_tags(self, item: ImagePlan, platform: str) -> list[Reference]:
        """Return the tag by which the jobs of one plan's file find a build, if this run follows a plan."""
        plan = self._plan
        return [self._inputs_tag(item, hash_of([self.fingerprint(item), plan.stamp]), platform)] if plan else []

    def _inputs_tag(self, item: ImagePlan, key: str, platform: str) -> Reference:
        return self._store_tag(item, formats.INPUTS_TAG.format(hash=key, platform=slug(platform)))

    def _store_tag(self, item: ImagePlan, tag: str) -> Reference:
        return self.store.repository(item.name).tagged(tag)

    def unbuilt(self, item: ImagePlan) -> list[str]:
        """Return the platforms that have no build yet."""
        builds = parallel_map(lambda platform: self.find_build(item, platform), item.platforms)
        return [platform for platform, build in zip(item.platforms, builds, strict=True) if not build]

    def find_build(self, item: ImagePlan, platform: str) -> Image | None:
        """Return the store's build of the planned inputs for one platform, unless it is too old to count."""
        tag = self.build_tag(item, platform)
        if (tag, item.not_before) not in self._builds:
            if not (image := self._find(item, platform, [*self._plan_tags(item, platform), tag])):
                return None
            self._builds.setdefault((tag, item.not_before), image)
        return self._builds[tag, item.not_before]

    def find_pushed(self, item: ImagePlan, platform: str) -> Image | None:
        """Return the build as the builder pushed it."""
        if self.reuses_layers(item):
            return self._find(item, platform, [self.push_tag(item, platform)])
        return self.find_build(item, platform)

    def _find(self, item: ImagePlan, platform: str, tags: list[Reference]) -> Image | None:
        found, wanted = filter(None, map(self.store.find, tags)), ([platform], self.fingerprint(item))
        image = next((build for build in found if (list(build.platforms), build.fingerprint) == wanted), None)
        return image if image and stamp_time(image.label(formats.STAMP_LABEL)) >= item.not_before else None

    def note_failure(self, item: ImagePlan, evidence: Evidence) -> None:
        """Record that a build failed validation, under a tag that a bump with any tree can find."""
        image = self.image(item, evidence.platform or None)
        if image.fingerprint and self._config.recipes[item.name].staging and not self.store.is_local:
            builds = [own for platform, own in image.platforms.items() if evidence.platform in ("", platform)]
            for digest in {digest for build in builds for digest in (build.digest, build.plain_digest)}:
                brief = Evidence(evidence.check, evidence.platform, digest, evidence.result, evidence.commit)
                brief.problems, brief.culprits = evidence.problems[:1], evidence.culprits
                brief.failed_gates = evidence.failed_gates
                self.store.write_document(self._failure_tag(item, digest), brief)

    def failure(self, item: ImagePlan, build: Image) -> Evidence | None:
        """Return how a build failed validation, if it is known to have."""
        tags = [self._failure_tag(item, own.digest) for own in build.platforms.values()]
        return next(filter(None, (self.store.read_document(tag, Evidence) for tag in tags)), None)

    def is_said_to_have_failed(self, item: ImagePlan, platform: str) -> bool:
        """Return whether staging marks its latest build, or that of these inputs, as failed. Anyone may have."""
        tags = self.store.cache_tags(item.name, platform)
        tags += [self.build_tag(item, platform)] if item.fingerprint else []
        manifests = filter(None, parallel_map(partial(self._registry.manifest, ours=True), tags))
        digests = {digest for manifest in manifests for digest in _digests_for_platform(platform, manifest)}
        return any(self._registry.digest(self._failure_tag(item, digest), ours=True) for digest in digests)

    def _failure_tag(self, item: ImagePlan, digest: str) -> Reference:
        return self._store_tag(item, evidence_tag(digest, hash_of(formats.FAILED)))

    def image(self, item: ImagePlan, only: str | None = None) -> Image:
        """Return the candidate, or `only` one platform of it. Refuse one that is not built, or is gone."""
        if item.action != Action.BUILD:
            if image := self._images.get(Reference.parse(item.source)):
                return image
            raise Refusal(f"{item.source} is gone", "push it again, and plan again")
        platforms = [only] if only else item.platforms
        builds = parallel_map(lambda platform: self.find_build(item, platform), platforms)
        if absent := [platform for platform, build in zip(platforms, builds, strict=True) if not build]:
            if any(self.store.lacks_receipt(self.build_tag(item, platform)) for platform in absent):
                raise Refusal(f"this run has no receipt for staging's build for {', '.join(absent)}", NO_RECEIPT_HELP)
            help = f"see why its build failed, or run 'pinbot build {item.name}'"
            raise Refusal(f"staging has no build for {', '.join(absent)}", help)
        return join(build for build in builds if build)

    def platform_image(self, item: ImagePlan, platform: str) -> Reference:
        """Return the reference to run for one platform of the candidate."""
        digest = self.image(item, platform).platforms[platform].digest
        found_at = self.build_tag(item, platform) if item.action == Action.BUILD else self.source(item)
        return self.store.pinned(found_at, digest)

    def source(self, item: ImagePlan) -> Reference:
        """Return the repository that holds the candidate."""
        return Reference(Reference.parse(item.source).name) if item.source else self.store.repository(item.name)

    def tag(self, item: ImagePlan) -> str:
        """Return the candidate's tag, which is the same in staging and in production, and on every machine."""
        if item.tag:
            return item.tag
        group = [self.items[name] for name in self._config.graph.group(item.name)]
        return self._tags.get(group[0].name, lambda: self._choose_tags(group))[item.name]

    def _choose_tags(self, group: list[ImagePlan]) -> dict[str, str]:
        built = [member for member in group if member.action == Action.BUILD]
        choices = (self._tags_with_stamp(stamp, group, built) for stamp in self._stamps(group, built))
        return next(tags for tags in choices if not self._is_taken(tags))

    def _stamps(self, group: list[ImagePlan], built: list[ImagePlan]) -> Iterator[str]:
        """Yield the stamps (time and commit) to try in a group's tag: first its latest build's, if after its pins'."""
        builds = [build for member in built for build in self.image(member).platforms.values()]
        latest = max((build.labels[formats.STAMP_LABEL] for build in builds), default="")
        pins = [Reference.parse(pin) for member in group for pin in (member.pin, member.proposed) if pin]
        floor = max((stamp_time(pin.tag) for pin in pins), default=0)
        if stamp_time(latest) > floor:
            yield latest
        # A build that staging kept from long ago would take the pin backwards, or reuse a tag of its group.
        git = self.store.clone.git
        (head,) = git.commits([self._plan.commit if self._plan else git.head.id])
        commit = next((member.commit for member in built if member.commit), head.id)
        for time in itertools.count(max(head.time, floor + 1)):
            yield make_stamp(time, commit)

    def _tags_with_stamp(self, stamp: str, group: list[ImagePlan], built: list[ImagePlan]) -> dict[str, str]:
        leader = (built or group)[0].name  # whose template makes the group's tag
        tag = self._config.recipes[leader].tag.replace("{stamp}", stamp)
        shared = self._config.shared_tags
        if leader not in shared:
            return {leader: tag}
        return {member.name: shared[member.name].tag(shared[leader].value(tag)) for member in group}

    def _is_taken(self, tags: dict[str, str]) -> bool:
        """Return whether another base branch's bump has promoted other images under these tags.

        It may have the same build beside other members of the group, or have built in the same second.
        A tag that something else pushed is left for promotion to refuse.
        """
        if len(tags) == 1 and not self.store.clone.bases.listed:
            return False
        tagged = {name: self._config.production(name).tagged(tag) for name, tag in tags.items()}
        digests = parallel_map(lambda reference: self._registry.digest(reference, ours=True), tagged.values())
        held = {name: digest for name, digest in zip(tagged, digests, strict=True) if digest}
        if all(digest == self.image(self.items[name]).digest for name, digest in held.items()):
            return False
        images = parallel_map(lambda name: self._images.get(tagged[name].at(held[name])), held)
        return any(image and image.fingerprint for image in images)

    def publish(self, item: ImagePlan, *, with_tag: bool = False) -> None:
        """Store a built candidate's index: under its own tag on a base branch, or `with_tag`, and else by its digest.

        `newest` and `status` offer what has its own tag, and the staging branch's CI pulls by it.
        """
        if item.action == Action.BUILD and not self.store.is_local:
            self._store_index(item, self.tag(item) if with_tag or not self.store.side_branch else "")

    def _store_index(self, item: ImagePlan, tag: str = "") -> None:
        image = self.image(item)
        # Registries expire what has no tag, and `prune` could not find it.
        tagged = self.source(item).tagged(tag or formats.JOINED_TAG.format(digest=hex_of(image.digest)))

        def put() -> None:
            if self._registry.digest(tagged) != image.digest:
                self._registry.put_manifest(tagged, image.manifest)

        self._published.get(tagged, put)


def _digests_for_platform(platform: str, manifest: Manifest) -> list[str]:
    if not manifest.is_index:
        return [manifest.digest]
    return [entry["digest"] for entry in manifest.children if platform_of(entry.get("platform") or {}) == platform]
