"""The type of every event, in full and as a viewer gets it, from the engine's declarations."""

from api.schema.declared import (
    Schema,
    components,
    description_of,
    enum,
    object_of,
    or_null,
    ref,
    schema_of,
)
from finalcard.engine import events as ev
from finalcard.engine.declaring import Shown, fields_of
from finalcard.engine.options import Options

TEXT = {"type": "string"}
# Not a `date-time`: a generated client would write it back differently, and break the hash.
HASHED_TIME = TEXT | {"description": "RFC 3339. It is hashed, so keep it exactly as it is."}
_WORDS = {
    "text": TEXT | {"description": "With `words`: the event in a sentence or two."},
    "minor": {"type": "boolean", "description": "With `words`: a commentary can leave it out."},
}


def schemas(options: Schema) -> Schema:
    """`options` is the schema of a view's options."""
    found = components(ev.Common, *ev.SHAPES.values())
    del found[ev.Common.__name__]  # its fields are in each event's `data`
    found["StoredOptions"] = options | {
        "required": list(Options().as_stored()),
        "description": "An option from a later release is left out unless the match sets it.",
    }
    for prefix, full in (("", False), ("Full", True)):
        names = {kind: prefix + shape.__name__ for kind, shape in ev.SHAPES.items()}
        found |= {name: _event(kind, full) for kind, name in names.items()}
        found[f"{prefix}Event"] = {
            "oneOf": [ref(name) for name in names.values()],
            "discriminator": {
                "propertyName": "type",
                "mapping": {kind: ref(name)["$ref"] for kind, name in names.items()},
            },
        }
    return found


def _event(kind: str, full: bool) -> Schema:
    shape = ev.SHAPES[kind]
    envelope = {
        "seq": {"type": "integer"},
        "type": enum((kind,)),
        "at": HASHED_TIME if full else TEXT | {"format": "date-time"},
        "data": _data(shape, full),
    }
    fields = object_of(envelope | {"hash": TEXT}, {}) if full else object_of(envelope, _WORDS)
    return fields | description_of(shape)


def _data(shape: type, full: bool) -> Schema:
    always: Schema = {}
    sometimes: Schema = {}
    for name, field in (*fields_of(ev.Common), *fields_of(shape)):
        schema = schema_of(field)
        shown = Shown.ALWAYS if full else field.mark(Shown)
        if shown is Shown.BY_SEAT:
            schema["items"] = or_null(schema["items"])
        if shown is not Shown.ALWAYS:
            how = shown.value if shown else "only with `seat=all`, and in the export"
            schema["description"] = f"{schema.get('description', '')} Sent {how}.".lstrip()
        to_all = field.required and shown in (Shown.ALWAYS, Shown.BY_SEAT)
        (always if to_all else sometimes)[name] = schema
    return object_of(always, sometimes)
