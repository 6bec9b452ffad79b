"""One exchange over HTTP, with time-outs, proxies and CAs. Only this file loads `requests`."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping
from typing import Any

import requests
import urllib3

from pinbot import __version__
from pinbot.services.registry.errors import NoTls, RegistryError, Transient
from pinbot.services.registry.messages import Reply, Upload, root_cause
from pinbot.services.registry.urls import is_loopback, origin, redacted
from pinbot.util.parallel import Once

# Seconds to connect or send, and to wait for the answer.
_TIMEOUTS = 10, 60
_UPLOAD_TIMEOUTS = 60, 600  # a registry may hash or move a whole layer before it answers
_IN_FLIGHT = 64


class Connections:
    """Uses an adapter, not a session: sessions add cookies and .netrc credentials of their own."""

    def __init__(self) -> None:
        self._adapter = requests.adapters.HTTPAdapter(pool_connections=32, pool_maxsize=4 * _IN_FLIGHT)
        self._settings: Once[dict[str, Any]] = Once()
        self._in_flight = threading.Semaphore(_IN_FLIGHT)

    def exchange(self, method: str, url: str, headers: Mapping[str, str], body: bytes | Upload | None) -> Reply:
        request = requests.PreparedRequest()
        request.method, request.url = method, url
        request.prepare_headers({"User-Agent": f"pinbot/{__version__}", **headers})
        try:
            request.prepare_body(body or None, None)
            settings = self._settings.get(origin(url), lambda: _settings_for(url))
            if isinstance(body, Upload):  # it waits on a download, so it must not hold up others
                response = self._adapter.send(request, timeout=_UPLOAD_TIMEOUTS, **settings)
            else:
                with self._in_flight:
                    response = self._adapter.send(request, timeout=_TIMEOUTS, **settings)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise _explained(f"{method} {redacted(url)} failed: {root_cause(error)}") from None
        return Reply(method, url, response)


def _settings_for(url: str) -> dict[str, Any]:
    """Proxies and CAs. As Docker does, it never proxies loopback, and knows $SSL_CERT_FILE."""
    settings = dict(requests.Session().merge_environment_settings(url, {}, True, None, None))
    if settings["verify"] is True:
        settings["verify"] = os.environ.get("SSL_CERT_FILE") or True
    _, host = origin(url)
    if is_loopback(host):
        settings["proxies"] = {}
    return settings


def _explained(failure: str) -> RegistryError:
    if "CERTIFICATE_VERIFY_FAILED" in failure:
        return RegistryError(failure, "name a bundle with its CA in $REQUESTS_CA_BUNDLE")
    if "TLS CA certificate bundle" in failure or "[X509" in failure:
        help = "$REQUESTS_CA_BUNDLE, or else $SSL_CERT_FILE, must name a file of PEM certificates"
        return RegistryError(failure, help)
    if "WRONG_VERSION_NUMBER" in failure or "RECORD_LAYER_FAILURE" in failure:  # by OpenSSL's version
        return NoTls(failure, "list a host on plain HTTP under 'insecure' in [pinbot]")
    return Transient(failure)
