"""Two things that the real registry lacks: paged tag lists, and the referrers API."""

import json
from collections import defaultdict
from urllib.parse import urlencode

from support import oci
from support.messages import json_response


def tag_page(upstream, request, page_size):
    everything = upstream.look_up("GET", request.path)
    if everything.status != 200:
        return everything
    listing = json.loads(everything.body)
    size = min(page_size, int(request.query.get("n", page_size)))
    tags = sorted(tag for tag in listing["tags"] or [] if tag > request.query.get("last", ""))
    headers = {}
    if 0 < size < len(tags):
        headers["Link"] = f'<{request.path}?{urlencode({"n": size, "last": tags[size - 1]})}>; rel="next"'
    return json_response(200, listing | {"tags": tags[:size]}, headers)


class Referrers:
    """Knows the manifests that were pushed through the proxy, for as long as the registry holds them."""

    def __init__(self, upstream):
        self._upstream = upstream
        self._known = defaultdict(dict)

    def add(self, repository, request):
        """Notes an accepted manifest, and returns its subject's digest if it has one."""
        manifest = json.loads(request.body)
        if "subject" not in manifest:
            return None
        entry = oci.descriptor(request.headers["Content-Type"], request.body)
        if artifact_type := manifest.get("artifactType") or manifest.get("config", {}).get("mediaType"):
            entry["artifactType"] = artifact_type
        if "annotations" in manifest:
            entry["annotations"] = manifest["annotations"]
        subject = manifest["subject"]["digest"]
        self._known[repository, subject][entry["digest"]] = entry
        return subject

    def list(self, repository, subject, request):
        entries = [
            entry
            for digest, entry in self._known[repository, subject].copy().items()
            if self._upstream.look_up("HEAD", f"/v2/{repository}/manifests/{digest}").status == 200
        ]
        headers = {"Content-Type": oci.OCI_INDEX}
        if wanted := request.query.get("artifactType"):
            entries = [entry for entry in entries if entry.get("artifactType") == wanted]
            headers["OCI-Filters-Applied"] = "artifactType"
        return json_response(200, oci.index(entries), headers)
