"""JSON Schema for the declared shapes of events and answers."""

from collections.abc import Iterator
from datetime import date
from inspect import cleandoc
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, is_typeddict
from uuid import UUID

from finalcard.engine.cards import CARDS, COLOURS
from finalcard.engine.commands import MOVE_TYPES, SENDERS
from finalcard.engine.declaring import (
    Between,
    Declared,
    Format,
    Named,
    OneOf,
    Pattern,
    declared,
    fields_of,
)
from finalcard.engine.options import RULESETS
from finalcard.engine.outcomes import ENDINGS, OUTCOMES
from finalcard.engine.setup import LEVELS
from finalcard.engine.state import PHASES, STATUSES

Schema = dict[str, Any]

# Each is one type in a generated client, wherever it appears.
ENUMS = {
    "Card": CARDS,
    "Colour": COLOURS,
    "Ending": ENDINGS,
    "Level": LEVELS,
    "MoveType": MOVE_TYPES,
    "Phase": PHASES,
    "RulesetName": tuple(RULESETS),
    "SeatOutcome": OUTCOMES,
    "Sender": SENDERS,
    "Status": STATUSES,
}
_ENUM_NAMES = {words: name for name, words in ENUMS.items()}
_PLAIN: dict[Any, Schema] = {
    Any: {},
    bool: {"type": "boolean"},
    date: {"type": "string", "format": "date"},
    float: {"type": "number", "format": "double"},
    int: {"type": "integer"},
    str: {"type": "string"},
    UUID: {"type": "string", "format": "uuid"},
}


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


def components(*shapes: Any) -> Schema:
    """The schema of each of `shapes`, and of each that they refer to, however deep."""
    found: Schema = {}
    for name, schema in (pair for shape in shapes for pair in _components(declared(shape))):
        if found.setdefault(name, schema) != schema:
            raise TypeError(f"Two shapes are named {name}.")
    return found


def name_of(field: Declared) -> str:
    """`ShownRoom` is `Room`, whose name a model has taken, and `Page[Key]` is `KeyList`."""
    if named := field.mark(Named):
        return named.name
    if get_args(field.hint):
        return f"{name_of(_item_of(field))}List"
    return field.hint.__name__.removeprefix("Shown")


def _components(field: Declared) -> Iterator[tuple[str, Schema]]:
    inner: list[Declared] = []
    if get_origin(field.hint) in (list, dict):
        inner = [_item_of(field)]
    elif get_origin(field.hint) in (Union, UnionType):
        inner = [declared(member) for member in get_args(field.hint)]
        yield name_of(field), {"oneOf": [schema_of(member) for member in inner]}
    elif _is_shape(field.hint) and not field.mark(Named):
        inner = [each for _name, each in fields_of(field.hint)]
        yield name_of(field), component(field.hint)
    for each in inner:
        yield from _components(each)


def _is_shape(hint: Any) -> bool:
    return is_typeddict(get_origin(hint) or hint)


def _item_of(field: Declared) -> Declared:
    return declared(get_args(field.hint)[-1])


def description_of(shape: type) -> Schema:
    text = shape.__doc__ if is_typeddict(shape) else None
    return {"description": cleandoc(text)} if text else {}


def _value(field: Declared) -> Schema:
    hint = field.hint
    if field.mark(Named) or _is_shape(hint):
        return ref(name_of(field))
    if get_origin(hint) is list:
        return {"type": "array", "items": schema_of(_item_of(field))}
    if get_origin(hint) is dict:
        return {"type": "object", "additionalProperties": schema_of(_item_of(field))}
    if get_origin(hint) is Literal:
        return enum(get_args(hint))
    if choice := field.mark(OneOf):
        name = _ENUM_NAMES.get(choice.words)
        return ref(name) if name else enum(choice.words)
    schema = dict(_PLAIN[hint])
    if written := field.mark(Format):
        schema["format"] = written.name
    if pattern := field.mark(Pattern):
        schema["pattern"] = pattern.regex
    if allowed := field.mark(Between):
        schema |= {"minimum": 0 if allowed.zero else allowed.least, "maximum": allowed.most}
        schema |= {"description": f"{allowed}."} if allowed.zero else {}
    return schema


def component(shape: type, *more: type) -> Schema:
    fields = [field for each in (shape, *more) for field in fields_of(each)]
    return description_of(shape) | object_of(
        {name: schema_of(field) for name, field in fields if field.required},
        {name: schema_of(field) for name, field in fields if not field.required},
    )
