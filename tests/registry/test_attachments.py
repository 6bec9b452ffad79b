"""Signatures and attestations go with the image, in whichever way each registry lists them."""

import pytest
import requests

from support import images
from support.faults import always, busy
from support.proxy import Proxy
from support.registry import Registry
from support.staged import TAG

SBOM, SIGNATURE = "application/example.sbom", "application/example.signature"


def tag_for(subject, suffix=""):
    return subject["digest"].replace(":", "-") + suffix


def referrers(proxy, repository, subject):
    """As a verifier finds them."""
    if proxy.referrers_api:
        with requests.Session() as session:
            session.trust_env = False
            listed = session.get(f"{proxy.url}/v2/{repository}/referrers/{subject['digest']}").json()
    else:
        listed = images.manifest_of(f"{proxy.host}/{repository}:{tag_for(subject)}")
    return {(entry["digest"], entry["artifactType"]) for entry in listed["manifests"]}


@pytest.mark.parametrize("from_api", [True, False], ids=["from the API", "from a tag"])
@pytest.mark.parametrize("to_api", [True, False], ids=["to the API", "to a tag"])
def test_keeps_referrers(proxy, staged, tmp_path, from_api, to_api):
    proxy.referrers_api = from_api
    image = staged.push(None, oci=True)
    index = images.push_index(staged.host, staged.staging_path, TAG, [image])
    sbom = images.push_referrer(proxy.host, staged.staging_path, image, SBOM)
    signatures = [images.push_referrer(proxy.host, staged.staging_path, each, SIGNATURE) for each in (index, sbom)]

    with Registry(tmp_path) as second, Proxy(second.host, referrers_api=to_api) as production:
        staged.configure(f"production: {production.host}/{staged.production_path}")
        staged.run()

        for subject, attached in ((image, sbom), (index, signatures[0]), (sbom, signatures[1])):
            digest = attached["digest"]
            assert referrers(production, staged.production_path, subject) == {(digest, attached["artifactType"])}
            copy = f"{second.host}/{staged.production_path}@{digest}"
            assert images.parts_of(copy) == images.parts_of(f"{staged.staging}@{digest}")
        assert (tag_for(index) in images.tags_of(second.host, staged.production_path)) != to_api


def test_keeps_what_production_lists_already(proxy, staged):
    image = staged.push(oci=True)
    theirs = images.push_referrer(staged.host, staged.production_path, image, SIGNATURE)
    ours = images.push_referrer(staged.host, staged.staging_path, image, SBOM)
    staged.configure()

    staged.run()

    assert referrers(proxy, staged.production_path, image) == {(theirs["digest"], SIGNATURE), (ours["digest"], SBOM)}


def test_keeps_cosigns_tags_and_replaces_none(staged):
    image = staged.push(None)
    index = images.push_index(staged.host, staged.staging_path, TAG, [image])
    tags = [tag_for(index, ".sig"), tag_for(index, ".att"), tag_for(index, ".sbom"), tag_for(image, ".sig")]
    for tag in [*tags, taken := tag_for(image, ".att")]:
        images.push_image(staged.host, staged.staging_path, tag, files={"payload": tag.encode()}, oci=True)
    theirs = images.push_image(staged.host, staged.production_path, taken, oci=True)
    staged.configure()

    staged.run()

    assert all(staged.is_promoted(tag) for tag in tags)
    assert images.digest_of(f"{staged.production}:{taken}") == theirs["digest"]


@pytest.mark.parametrize(("method", "path"), [("GET", "/referrers/"), ("HEAD", r"staging/.*\.sig$")])
def test_an_image_gets_no_tag_while_its_signatures_are_unknown(proxy, staged, method, path):
    staged.push()
    staged.configure()
    proxy.intercept = always(method, path, busy())

    staged.run(code=3)

    assert staged.promoted == []


def test_a_listed_referrer_that_was_deleted_does_not_stop_the_image(proxy, staged):
    image = staged.push(oci=True)
    gone, kept = (images.push_referrer(staged.host, staged.staging_path, image, each) for each in (SBOM, SIGNATURE))
    images.delete(f"{staged.staging}@{gone['digest']}")
    staged.configure()

    staged.run()

    assert staged.is_promoted() and referrers(proxy, staged.production_path, image) == {(kept["digest"], SIGNATURE)}
