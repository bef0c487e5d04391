"""The API's shapes follow their declarations."""

from dataclasses import dataclass
from typing import Annotated, TypedDict

import pytest
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.plumbing import is_serializer
from drf_spectacular.utils import OpenApiResponse

from api.schema import answers, events
from api.schema.declared import components
from api.shared import shapes
from api.shared.answers import JSON
from api.shared.fields import Body, read
from finalcard.common.problems import Problem
from finalcard.engine import events as ev
from finalcard.engine import view
from finalcard.engine.declaring import Between, OneOf, Public, fields_of
from finalcard.engine.options import Options
from tests.support.client import BOT, HUMAN


@dataclass(frozen=True)
class LaterOptions(Options):
    turn_hours: Annotated[int, Between(1, 168, zero="off")] = 0
    dealer: Annotated[str, OneOf(("winner", "next"))] = "winner"
    hand_size: int = 7
    motto: str = ""


Later = type("Later", (Body,), shapes.option_fields(LaterOptions))


def test_a_new_option_reaches_the_api_with_its_own_type():
    given = {"turn_hours": 168, "dealer": "next", "hand_size": 5, "motto": "Go", "teams": True}

    assert read(Later, given) == given


@pytest.mark.parametrize(
    "wrong",
    [
        *({name: True} for name in ("turn_hours", "dealer", "hand_size", "motto")),
        *({"turn_hours": 169}, {"dealer": "loser"}, {"hand_size": "5"}, {"teams": 1}),
    ],
)
def test_and_with_its_own_limits(wrong):
    with pytest.raises(Problem, match=next(iter(wrong))):
        read(Later, wrong)


def test_a_new_field_of_an_event_reaches_the_document_and_is_secret_unless_marked(monkeypatch):
    class TurnSkipped(ev.TurnSkipped):
        by_card: Public[Annotated[bool, "It was a Skip."]]
        next_card: str

    monkeypatch.setitem(ev.SHAPES, ev.TURN_SKIPPED, TurnSkipped)

    schemas = events.schemas({})

    seen, full = (schemas[f"{each}TurnSkipped"]["properties"]["data"] for each in ("", "Full"))
    assert seen["required"] == ["v", "seat", "by_card"]
    assert full["required"] == ["v", "seat", "by_card", "next_card"]
    assert seen["properties"]["by_card"] == {"type": "boolean", "description": "It was a Skip."}
    assert "only with `seat=all`" in seen["properties"]["next_card"]["description"]


def test_a_real_view_has_exactly_the_declared_fields(api):
    ada = api.guest()
    shown = ada.start(seats=[HUMAN, BOT])
    resigned = ada.post(f"/matches/{shown['id']}/resign").json()["view"]

    assert ada.view(shown, words=True).keys() == dict(fields_of(view.View)).keys()
    person, bot = resigned["seats"]
    assert (person | bot).keys() == dict(fields_of(view.SeatView)).keys()


def serializers_in(responses):
    listed = responses.values() if isinstance(responses, dict) else [responses]
    return [each for each in listed if is_serializer(each) or isinstance(each, OpenApiResponse)]


def test_every_json_answer_is_its_handlers_return_type_and_never_a_serializer():
    generator = SchemaGenerator()
    document = generator.get_schema(public=True)

    assert len(generator.endpoints) > 70
    for path, _regex, method, callback in generator.endpoints:
        endpoint = generator.create_view(callback, method)
        endpoint.schema.method = method
        assert serializers_in(endpoint.schema.get_response_serializers()) == [], path
        if path == "/api/v1/oauth/token":  # RFC 6749 gives its answers
            continue
        returned = answers.of_handler(getattr(endpoint, method.lower()))
        documented = document["paths"][path][method.lower()]["responses"]
        in_json = {
            int(code) for code, each in documented.items() if JSON in each.get("content", ())
        }
        assert in_json == {code for code, shape in returned.items() if shape}, path


def test_two_shapes_cannot_share_a_name():
    class SeatPlayer(TypedDict):
        nickname: str

    with pytest.raises(TypeError, match="Two shapes are named SeatPlayer"):
        components(view.View, SeatPlayer)
