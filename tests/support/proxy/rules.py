"""What some hosted registries refuse, and the reference registry does not."""

import re
import threading
import time

# GitLab's list is longer, and has nothing of pinbot's either.
_KNOWN_TYPE = re.compile(r"application/vnd\.(oci|docker|in-toto|buildkit|dev\.cosign|dev\.sigstore|dsse)\b")


def unknown_type(manifest):
    parts = [manifest.get("config", {}), *manifest.get("layers", [])]
    named = [manifest.get("artifactType"), *(part.get("mediaType") for part in parts)]
    return next((each for each in named if each and not _KNOWN_TYPE.match(each)), None)


class Rate:
    def __init__(self):
        self._lock = threading.Lock()
        self._next = 0

    def allows(self, interval):
        with self._lock:
            if time.monotonic() < self._next:
                return False
            self._next = time.monotonic() + interval
            return True
