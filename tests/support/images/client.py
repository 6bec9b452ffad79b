"""The least of the registry API, for anonymous registries on plain HTTP. It shares no code with pinbot."""

import json
from urllib.parse import urljoin

import requests
from requests.adapters import HTTPAdapter, Retry

from support import oci

_session = requests.Session()
_session.trust_env = False
# The real registry answers 500 for what is being written again, such as by the last request of a killed run.
_retry = Retry(3, read=False, status_forcelist=[500], backoff_factor=0.1, respect_retry_after_header=False)
_session.mount("http://", HTTPAdapter(max_retries=_retry))


def _call(method, url, allow=(), **options):
    response = _session.request(method, url, timeout=300, **options)
    if not response.ok and response.status_code not in allow:
        raise RuntimeError(f"{method} {url}: {response.status_code} {response.text}")
    return response


def locate(reference):
    """The repository of `host/path[:tag][@digest]`, and the digest or tag."""
    host, _, rest = reference.partition("/")
    name, _, digest = rest.partition("@")
    path, _, tag = name.partition(":")
    return Repository(host, path), digest or tag or "latest"


class Repository:
    def __init__(self, host, path):
        self._url = f"http://{host}/v2/{path}"

    def put_blob(self, media_type, data):
        descriptor = oci.descriptor(media_type, data)
        digest = descriptor["digest"]
        if not _call("HEAD", f"{self._url}/blobs/{digest}", allow=[404]).ok:
            upload = urljoin(self._url, _call("POST", f"{self._url}/blobs/uploads/").headers["Location"])
            _call("PUT", upload, params={"digest": digest}, data=data)
        return descriptor

    def get_blob(self, digest):
        return _call("GET", f"{self._url}/blobs/{digest}").content

    def put_manifest(self, manifest, tag=None):
        """The manifest's descriptor, and the headers of the answer."""
        data = json.dumps(manifest, indent=3).encode()  # an indent that no re-serializer reproduces by luck
        return self.put_raw_manifest(manifest["mediaType"], data, tag)

    def put_raw_manifest(self, media_type, data, tag=None):
        url = f"{self._url}/manifests/{tag or oci.digest(data)}"
        response = _call("PUT", url, data=data, headers={"Content-Type": media_type})
        return oci.descriptor(media_type, data), response.headers

    def get_manifest(self, name, missing_ok=False):
        url = f"{self._url}/manifests/{name}"
        response = _call("GET", url, allow=[404] if missing_ok else [], headers=oci.ACCEPT)
        return response if response.ok else None

    def tags(self):
        tags, url = [], f"{self._url}/tags/list"
        while url and (response := _call("GET", url, allow=[404])).ok:
            tags += response.json()["tags"] or []
            url = urljoin(url, response.links["next"]["url"]) if "next" in response.links else None
        return sorted(tags)

    def delete(self, kind, digest):
        _call("DELETE", f"{self._url}/{kind}/{digest}")
