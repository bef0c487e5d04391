"""JSON Schema for the types that the engine declares."""

from inspect import cleandoc
from typing import Any, Literal, get_args, get_origin, is_typeddict

from drf_spectacular.utils import extend_schema_field
from rest_framework.serializers import Field

from api.shared.fields import Shape
from finalcard.engine.cards import CARDS, COLOURS
from finalcard.engine.commands import MOVE_TYPES, SENDERS
from finalcard.engine.declaring import Declared, Format, Named, OneOf, declared, fields_of
from finalcard.engine.options import RULESETS
from finalcard.engine.setup import LEVELS
from finalcard.engine.state import PHASES, STATUSES

Schema = dict[str, Any]

# Each is one type in a generated client, wherever it appears.
ENUMS = {
    "Card": CARDS,
    "Colour": COLOURS,
    "Level": LEVELS,
    "MoveType": MOVE_TYPES,
    "Phase": PHASES,
    "RulesetName": tuple(RULESETS),
    "Sender": SENDERS,
    "Status": STATUSES,
}
_ENUM_NAMES = {words: name for name, words in ENUMS.items()}
_PLAIN = {int: "integer", bool: "boolean", str: "string"}


def ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def enum(words: tuple[str, ...]) -> Schema:
    return {"type": "string", "enum": list(words)}


def or_null(schema: Schema) -> Schema:
    if "$ref" in schema or "enum" in schema:
        return {"oneOf": [schema, {"type": "null"}]}
    return schema | {"type": [schema["type"], "null"]}


def object_of(required: Schema, optional: Schema) -> Schema:
    return {"type": "object", "required": list(required), "properties": required | optional}


def schema_of(field: Declared) -> Schema:
    schema = or_null(_value(field)) if field.nullable else _value(field)
    return schema | ({"description": text} if (text := field.mark(str)) else {})


def components(shape: type) -> Schema:
    """The schema of each TypedDict that `shape` refers to, however deep."""
    found: Schema = {}
    for _name, field in fields_of(shape):
        while get_origin(field.hint) is list:
            field = _item_of(field)
        if is_typeddict(field.hint) and not field.mark(Named):
            found |= {field.hint.__name__: _component(field.hint), **components(field.hint)}
    return found


def shape_of(shape: type) -> Any:
    """A TypedDict as the `Shape` that a route's description takes."""
    fields = {
        name: extend_schema_field(schema_of(field))(type(name, (Field,), {}))(
            required=field.required
        )
        for name, field in fields_of(shape)
    }
    return type(shape.__name__, (Shape,), fields | {"__doc__": shape.__doc__})


def _item_of(field: Declared) -> Declared:
    return declared(get_args(field.hint)[0])


def description_of(shape: type) -> Schema:
    return {"description": cleandoc(shape.__doc__)} if shape.__doc__ else {}


def _value(field: Declared) -> Schema:
    hint = field.hint
    if named := field.mark(Named):
        return ref(named.name)
    if is_typeddict(hint):
        return ref(hint.__name__)
    if get_origin(hint) is list:
        return {"type": "array", "items": schema_of(_item_of(field))}
    if get_origin(hint) is Literal:
        return enum(get_args(hint))
    if choice := field.mark(OneOf):
        name = _ENUM_NAMES.get(choice.words)
        return ref(name) if name else enum(choice.words)
    written = field.mark(Format)
    return {"type": _PLAIN[hint]} | ({"format": written.name} if written else {})


def _component(shape: type) -> Schema:
    fields = list(fields_of(shape))
    return description_of(shape) | object_of(
        {name: schema_of(field) for name, field in fields if field.required},
        {name: schema_of(field) for name, field in fields if not field.required},
    )
