"""Opens the enums and unions of answers, so that a later release can add to them."""

from collections.abc import Iterator
from typing import Any

from api.schema.declared import Schema, object_of

# For `spectacular --custom-settings`: the document with this release's values and no others.
EXACT = {"POSTPROCESSING_HOOKS": ["api.schema.hooks.add_conventions"]}

_LATER_VALUE = {"type": "string", "description": "A value from a later release."}
_LATER_KIND = "A kind from a later release. Ignore it."
_ECHOED = "Command"  # a client sends back entries of `legal`, whatever they hold


def open_answers(result: Schema, **_generation: Any) -> Schema:
    """What only a request holds stays closed, since the service refuses any other value."""
    schemas = result["components"]["schemas"]
    answers = [call["responses"] for calls in result["paths"].values() for call in calls.values()]
    for name in _named_in([answers, result["webhooks"]], schemas, set()) | {_ECHOED}:
        if not _is_enum(schemas[name]):
            schemas[name] = _opened(schemas[name], schemas)
    return result


def _opened(node: Any, schemas: Schema) -> Any:
    if isinstance(node, list):
        return [_opened(each, schemas) for each in node]
    if not isinstance(node, dict):
        return node
    if _is_enum(_resolved(node, schemas)):
        known = {key: value for key, value in node.items() if key != "description"}
        about = {key: value for key, value in node.items() if key == "description"}
        return about | {"anyOf": [known, _LATER_VALUE]}
    opened = {key: _opened(value, schemas) for key, value in node.items()}
    if later := _later_kind([_resolved(each, schemas) for each in node.get("oneOf", ())]):
        opened["anyOf"] = [*opened.pop("oneOf"), later]
        opened.pop("discriminator", None)  # a strict reader fails on a tag that it does not map
    return opened


def _later_kind(members: list[Schema]) -> Schema | None:
    """What a union's members have in common, under any other tag. None if they have no tag."""
    fields = [member.get("properties", {}) for member in members]
    for tag in ("type", "event"):
        if fields and all("enum" in each.get(tag, ()) for each in fields):
            known = [word for each in fields for word in each[tag]["enum"]]
            shared = {
                name: field if all(each[name] == field for each in fields) else {}
                for name, field in fields[0].items()
                if all(name in each for each in fields)
            }
            shared[tag] = {"type": "string", "not": {"enum": known}}
            always = [name for name in shared if all(name in each["required"] for each in members)]
            return object_of(shared, {}) | {"required": always, "description": _LATER_KIND}
    return None


def _is_enum(schema: Schema) -> bool:
    """One with a single value is a tag."""
    return isinstance(schema.get("enum"), list) and len(schema["enum"]) > 1


def _resolved(schema: Schema, schemas: Schema) -> Schema:
    return schemas[_name(schema)] if "$ref" in schema else schema


def _name(reference: Schema) -> str:
    return reference["$ref"].rpartition("/")[2]


def _named_in(node: Any, schemas: Schema, found: set[str]) -> set[str]:
    for name in map(_name, _references(node)):
        if name not in found:
            found.add(name)
            _named_in(schemas[name], schemas, found)
    return found


def _references(node: Any) -> Iterator[Schema]:
    if isinstance(node, dict):
        yield from [node] if "$ref" in node else _references(list(node.values()))
    elif isinstance(node, list):
        for each in node:
            yield from _references(each)
