"""Generated histories of a project, and what must be left of them after a prune. It shares no code with pinbot.

A history is data: images, the tags that bumps and people gave them, and commits of pins. The unit tests
turn it into listings, and the end-to-end tests into a real repository and registry.
"""

import hashlib
import itertools
import json
import os
import random
from dataclasses import dataclass, field
from datetime import UTC, datetime

DAY = 86400
KEEP = 90 * DAY
NAMES = ("parent", "child")
PLATFORMS = ("linux/amd64", "linux/arm64")


def sha(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def seeds(usual):
    """Those that PRUNE_SEEDS names, as one number or as FIRST-LAST."""
    first, _, last = os.environ.get("PRUNE_SEEDS", str(usual)).partition("-")
    return range(int(first), int(last or first) + 1)


def cache_tag(name, branch, platform):
    return f"cache-{sha([name, branch] if branch else name)[:12]}-{platform.replace('/', '-')}"


@dataclass(eq=False)
class Image:
    name: str
    time: int
    platforms: tuple
    parent: "Image | None" = None
    is_promoted: bool = False
    form: str = "both"  # of its pin: "both", "tag", "digest" or "platform"
    signed: str = ""  # "cosign" or "referrer"
    caches: set = field(default_factory=set)  # the branches whose latest build it is; "" for the bases
    marks: dict = field(default_factory=dict)  # a person's tag, by store
    retagged: int = 0  # when its group gave it a second tag

    @property
    def tag(self):
        return stamp(self.time)

    @property
    def latest(self):
        return max(self.time, self.retagged)


@dataclass(eq=False)
class Commit:
    time: int
    pins: dict  # by name, an Image
    wants: dict  # by name, the Image whose inputs the commit has
    parent: "Commit | None"

    def line(self):
        """Oldest first."""
        return [*(self.parent.line() if self.parent else []), self]


def stamp(time):
    return f"{datetime.fromtimestamp(time, UTC):%Y%m%d-%H%M%S}-{sha(time)[:9]}"


class History:
    def __init__(self, seed, now, steps):
        self.now = now
        self.images = []
        self.tags, self.pulls = {}, []
        self._random = random.Random(seed)
        # No step is within a day of the limit, so that the time that a test takes does not matter.
        days = sorted(self._random.sample([*range(1, 89, 4), *range(92, 700, 4)], steps + 1), reverse=True)
        self._time = now - days[0] * DAY
        first = self._build({}, NAMES, "")
        self.branches = {"main": Commit(self._time, first, first, None)}
        kinds = [self._bump] * 5 + [self._revert] * 2
        kinds += [self._fail, self._decline, self._roll_back, self._release, self._tag]
        kinds += [self._try_on_branch, self._delete_branch, self._mark, self._retag, self._fork]
        for day in days[1:]:
            self._time = now - day * DAY
            self._random.choice(kinds)()

    @property
    def bases(self):
        return [name for name in self.branches if name == "main" or name.startswith("release/")]

    @property
    def to_build(self):
        """The commits that a bump or a pull request's CI would plan on."""
        return [*(self.branches[base] for base in self.bases), *self.pulls]

    def at_tips(self):
        commits = [*self.branches.values(), *self.tags.values(), *self.pulls]
        return {image for commit in commits for image in commit.pins.values()}

    def in_the_past(self):
        """Each pin that a base had within keep, the one before today's, a rollback's target, and those undone."""
        found = set()
        for base in self.bases:
            line = self.branches[base].line()
            for commit, after in itertools.pairwise(line):
                if after.time >= self.now - KEEP:
                    found |= set(commit.pins.values())
            for name in NAMES:
                values = [commit.pins[name] for commit in line]
                found.update([value for value in values if value is not values[-1]][-1:])
                first = values.index(values[-1])
                found.update(values[:first][-1:], set(values[first:]) - set(values[:first]))
        return found

    def reusable(self):
        """The builds whose inputs a base or a pull request has, and that it does not pin."""
        tips = self.to_build
        return {tip.wants[name] for tip in tips for name in NAMES if tip.wants[name] is not tip.pins[name]}

    def must_stay(self, *, production):
        """Pairs of store and image. All else must go."""
        kept = {("production", image) for image in self.at_tips() | self.in_the_past()}
        for image in self.images:
            kept |= {(store, image) for store in image.marks}
            if image.time >= self.now - KEEP or image.caches & {"", *self.branches} or image in self.reusable():
                kept |= {("staging", image), ("production", image)}
            if image.latest >= self.now - KEEP or not production:
                kept.add(("production", image))
        kept &= self.copies()
        for _, image in list(kept):
            if image.parent:
                kept.add(("production" if image.parent.is_promoted else "staging", image.parent))
        return kept

    def copies(self):
        promoted = {("production", image) for image in self.images if image.is_promoted}
        return promoted | {("staging", image) for image in self.images}

    def _build(self, pins, names, branch, *, promote=True):
        pins = dict(pins)
        for name in names:
            image = Image(name, self._time, PLATFORMS, is_promoted=promote)
            forms = ["both", "both", "tag", "digest"]
            if name == "child":  # a parent has to offer every platform
                image.parent, image.platforms = pins["parent"], PLATFORMS[: self._random.randint(1, 2)]
                forms.append("platform")
            image.form = self._random.choice(forms)
            image.signed = self._random.choice(["", "", "cosign", "referrer"])
            # Another build takes the cache tags of its own platforms only.
            for other in self.images:
                if other.name == name and len(other.platforms) <= len(image.platforms):
                    other.caches.discard(branch)
            image.caches.add(branch)
            self.images.append(image)
            pins[name] = image
        return pins

    def _some_names(self):
        return self._random.choice([NAMES, NAMES, ("child",), ("parent",)])

    def _commit(self, base, pins):
        """A new image comes with its inputs. A pin that goes back leaves them as they are."""
        tip = self.branches[base]
        built = {name: image for name, image in pins.items() if image.time == self._time}
        return Commit(self._time, pins, tip.wants | built, tip)

    def _bump(self):
        base = self._random.choice(["main", *self.bases])
        self.branches[base] = self._commit(base, self._build(self.branches[base].pins, self._some_names(), ""))

    def _fail(self):
        self._build(self.branches["main"].pins, self._some_names(), "", promote=False)

    def _decline(self):
        self._build(self.branches["main"].pins, self._some_names(), "")

    def _roll_back(self):
        base, name = self._random.choice(self.bases), self._random.choice(NAMES)
        earlier = self._random.choice(self.branches[base].line())
        self.branches[base] = self._commit(base, self.branches[base].pins | {name: earlier.pins[name]})

    def _revert(self):
        """A base gets the inputs of an earlier build, and no bump has run since."""
        base, image = self._random.choice(self.bases), self._random.choice(self.images)
        tip = self.branches[base]
        self.branches[base] = Commit(self._time, tip.pins, tip.wants | {image.name: image}, tip)

    def _release(self):
        self.branches[f"release/{self._time}"] = self._random.choice(self.branches["main"].line())

    def _tag(self):
        self.tags[f"v{self._time}"] = self._random.choice(self.branches["main"].line())

    def _try_on_branch(self):
        name = f"topic-{self._time}"
        pins = self._build(self.branches["main"].pins, self._some_names(), name)
        self.branches[name] = self._commit("main", pins)

    def _delete_branch(self):
        self.branches.pop(self._random.choice([*(name for name in self.branches if name != "main"), None]), None)

    def _mark(self):
        image = self._random.choice(self.images)
        store = self._random.choice(["staging", "production"] if image.is_promoted else ["staging"])
        image.marks[store] = self._random.choice([f"keep-{image.time}", f"{image.tag}-validated"])

    def _retag(self):
        self._random.choice([image for image in self.images if image.is_promoted]).retagged = self._time

    def _fork(self):
        """An open pull request whose branch is in another repository, and pins what main once had."""
        self.pulls.append(self._commit("main", self._random.choice(self.branches["main"].line()).pins))
