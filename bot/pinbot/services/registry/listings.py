"""The lists that come in pages: tags and referrers. Each is read whole, or is an error."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pinbot.core.oci.manifest import OCI_INDEX, Json
from pinbot.core.oci.reference import Reference
from pinbot.services.registry.content import parse_manifest
from pinbot.services.registry.errors import RegistryError, Transient, retrying
from pinbot.services.registry.messages import Reply
from pinbot.services.registry.session import Session, scope
from pinbot.services.registry.urls import redacted, with_query
from pinbot.util import limits

_PAGE_SIZE = 1000  # ECR refuses more


def tags(session: Session, repository: Reference) -> list[str]:
    found: dict[str, None] = {}  # a set that keeps its order
    first_url = url = f"{repository.repository.path}/tags/list?n={_PAGE_SIZE}"
    for page in _page_numbers(repository):
        reply = retrying(partial(_get, session, repository, url))
        if page == 0 and reply.status == 404:
            break
        listed = _tags_in(reply.expect(200))
        url = reply.next_page()
        is_full = len(listed) == _PAGE_SIZE and listed[-1] not in found
        if is_full and not url:  # a full page need not have a link
            url = with_query(first_url, [("last", listed[-1])])
        found |= dict.fromkeys(listed)
        if not url:
            break
    return list(found)


def referrers(session: Session, subject: Reference) -> list[Json] | None:
    found: list[Json] = []
    url = f"{subject.repository.path}/referrers/{subject.digest}"
    for page in _page_numbers(subject):
        reply = retrying(partial(_ask_for_referrers, session, subject, url))
        if page == 0 and _lacks_referrers_api(reply, subject):
            return None
        found += parse_manifest(reply.expect(200), default_type=OCI_INDEX).children
        url = reply.next_page()
        if not url:
            break
    return found


def _get(session: Session, repository: Reference, url: str) -> Reply:
    return session.host(repository).attempt("GET", url, [scope(repository)], limit=limits.DOCUMENT_BYTES)


def _ask_for_referrers(session: Session, subject: Reference, url: str) -> Reply:
    try:
        return _get(session, subject, url)
    except Transient as error:
        if error.reply and _is_from_web_site(error.reply, subject):
            return error.reply
        raise


def _page_numbers(repository: Reference) -> Iterator[int]:
    yield from range(limits.TAG_PAGES)
    raise RegistryError(
        f"{repository.name} lists more than {limits.TAG_PAGES:,} pages, which is pinbot's limit",
        "delete old tags, or name the tag outright",
    )


def _tags_in(reply: Reply) -> list[str]:
    listing = reply.json()
    listed = listing.get("tags") or []
    if "errors" in listing or not isinstance(listed, list):
        raise reply.nonsense("did not give a list of tags")
    return [str(tag) for tag in listed]


def _lacks_referrers_api(reply: Reply, subject: Reference) -> bool:
    is_web_page = reply.status == 200 and _is_html(reply)
    return is_web_page or reply.status in (400, 404, 405, 406, 501) or _is_from_web_site(reply, subject)


def _is_from_web_site(reply: Reply, subject: Reference) -> bool:
    """GHCR redirects a path that it does not know to GitHub's pages, which may turn a program away."""
    is_endpoint = redacted(reply.url).endswith(f"/referrers/{subject.digest}") and not _is_html(reply)
    return reply.is_redirected and reply.status in (403, 429) and not is_endpoint


def _is_html(reply: Reply) -> bool:
    return "text/html" in reply.headers.get("Content-Type", "")
