"""Stored documents gain fields and versions, and older ones still open."""

from dataclasses import dataclass, fields

import pytest

from pinbot.core import formats
from pinbot.core.plan import ImagePlan, Plan
from pinbot.core.validation.evidence import Evidence, Summary


@dataclass
class Note(formats.Document):
    FORMAT = formats.Format(version=2, fields=("text", "author"))

    text: str
    author: str = "nobody"


def test_an_earlier_version_opens_with_defaults_and_unknown_fields_are_passed_over():
    assert Note.from_json({"version": 1, "text": "hello", "colour": "red"}) == Note("hello")


@pytest.mark.parametrize("version", [0, 3, "2", None])
def test_a_later_or_malformed_version_does_not_open(version):
    with pytest.raises(ValueError, match="later release"):
        Note.from_json({"version": version, "text": "hello"})


@pytest.mark.parametrize("kind", [Evidence, Summary, Plan])
def test_every_field_of_a_document_has_a_stored_name(kind):
    assert {field.name for field in fields(kind)} == set(kind.FORMAT.fields)


def test_a_plans_item_is_the_same_after_it_is_stored():
    item = ImagePlan("child", settled_parents={"a": "registry/a@sha256:1"}, moving_parents=["b"])
    stored = formats.to_json(item, formats.PLAN_IMAGE_FIELDS)

    assert stored["parents"] == {"a": "registry/a@sha256:1", "b": ""}
    assert ImagePlan.from_json(stored) == item
    assert {field.name for field in fields(ImagePlan)} - set(stored) == {"settled_parents", "moving_parents", "written"}
