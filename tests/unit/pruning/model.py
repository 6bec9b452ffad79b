"""Repositories in memory, which delete as the distribution API does."""

from dataclasses import replace

from pinbot.core.oci.reference import Reference
from pinbot.features.prune.bundles import Listing, StoredBuild, StoredManifest, pruning_tag
from support.histories import sha, stamp

US = sha("this project")


def digest(*what):
    return f"sha256:{sha(what)}"


def repository(store, name):
    return Reference(f"registry.test/{store}/{name}")


class Shelves:
    def __init__(self):
        self.manifests = {}  # by repository, then digest

    def copy(self):
        other = Shelves()
        other.manifests = {name: dict(held) for name, held in self.manifests.items()}
        return other

    def put(self, where, stored):
        self.manifests.setdefault(where, {})[stored.digest] = replace(stored, tags=())
        for tag in stored.tags:
            self.tag(where, stored.digest, tag)
        return stored.digest

    def tag(self, where, target, tag):
        held = self.manifests[where]
        for each in [stored for stored in held.values() if tag in stored.tags]:
            held[each.digest] = replace(each, tags=tuple(other for other in each.tags if other != tag))
        held[target] = replace(held[target], tags=(*held[target].tags, tag))

    def add(self, store, name, time, *, platforms=("linux/amd64",), parent="", source="", signed="", caches=(), by=US):
        """An image as a bump leaves it. Returns the digests of all its manifests, the index first."""
        where, parts, extras = repository(store, name), [], []
        settings = {"parent parent": parent} if parent else {}
        for platform in platforms:
            build = StoredBuild(name, platform, sha([name, time]), time, source, settings)
            own, slug = digest(name, time, platform), platform.replace("/", "-")
            sizes = {own: 1, "sha256:base": 1000, digest("layer", own): 10}
            pair = (
                self.put(where, StoredManifest(own, sizes=sizes, build=build)),
                self.put(where, StoredManifest(digest("att", own))),
            )
            parts += pair
            if store == "staging":
                tags = f"fp-{build.fingerprint}-{slug}", f"inputs-{sha(own)}-{slug}"
                tags += tuple(tag for tag in caches if tag.endswith(slug))
                extras.append(self.put(where, StoredManifest(digest("build", own), tags, pair)))
                extras.append(
                    self.put(where, StoredManifest(digest("gates", own), (f"evidence-{own[7:47]}-{'0' * 40}",)))
                )
        index = self.put(where, StoredManifest(digest(name, time), (stamp(time),), tuple(parts), is_joined=True))
        if store == "production":
            extras.append(
                self.put(where, StoredManifest(digest("summary", index), (f"summary-{index[7:]}",), promoter=by))
            )
            extras.append(self.put(where, StoredManifest(digest("again", index), (f"summary-{index[7:]}-none",))))
        if signed == "cosign":
            extras.append(self.put(where, StoredManifest(digest("sig", index), (f"sha256-{index[7:]}.sig",))))
        if signed == "referrer":
            extras.append(self.put(where, StoredManifest(digest("bundle", index), subject=index)))
            extras.append(
                self.put(where, StoredManifest(digest("list", index), (f"sha256-{index[7:]}",), (extras[-1],)))
            )
        return [index, *parts, *extras]

    def listings(self):
        """Only what a tag leads to can be seen."""
        found = []
        for where, held in self.manifests.items():
            seen, pending = {}, [each for each, stored in held.items() if stored.tags]
            while pending:
                stored = held.get(pending.pop())
                if stored and stored.digest not in seen:
                    seen[stored.digest] = stored
                    pending += stored.children
            found.append(Listing(where, "production" in where.name, seen))
        return found

    def steps(self, decision):
        """Carries out a decision, and yields after each write."""
        for bundle in decision.doomed:
            for part in bundle.parts_to_tag():
                self.tag(bundle.repository, part, pruning_tag(part))
                yield
            for stored in bundle.deletion_order():
                del self.manifests[bundle.repository][stored.digest]
                yield

    def held(self):
        return {(where, each) for where, held in self.manifests.items() for each in held}
