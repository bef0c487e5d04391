"""What in a later OpenAPI document would break a client that was generated from an earlier one."""

BOUNDS = {
    **dict.fromkeys(("minimum", "minLength", "minItems"), max),
    **dict.fromkeys(("maximum", "maxLength", "maxItems"), min),
}


class Comparison:
    """A request may accept more than it did. An answer may gain fields, and nothing else."""

    def __init__(self, old, new):
        self.old, self.new, self.compared = old, new, set()

    def breaks(self):
        for path, operations in self.old["paths"].items():
            for method, old in operations.items():
                if new := self.new["paths"].get(path, {}).get(method):
                    yield from self.of_operation(old, new, old["operationId"])
                else:
                    yield f"{method} {path} has gone"

    def of_operation(self, old, new, at):
        if old["operationId"] != new["operationId"]:
            yield f"{at} has been renamed"
        yield from self.of_schema(_parameters(old), _parameters(new), at, is_sent=True)
        if "requestBody" in old:
            yield from self.of_content(old["requestBody"], new["requestBody"], at, is_sent=True)
        for status in old["responses"].keys() | new["responses"].keys():
            if status in old["responses"] and status in new["responses"]:
                was, now = old["responses"][status], new["responses"][status]
                yield from self.of_content(was, now, f"{at} {status}", is_sent=False)
            elif status.startswith("2"):
                yield f"{at} has gained or lost the status {status}"

    def of_content(self, old, new, at, is_sent):
        for kind, was in old.get("content", {}).items():
            if now := new.get("content", {}).get(kind):
                yield from self.of_schema(was["schema"], now["schema"], at, is_sent)
            else:
                yield f"{at} is no longer {kind}"

    def of_schema(self, old, new, at, is_sent):
        olds, news = _choices(old, self.old), _choices(new, self.new)
        for kind in olds.keys() - news.keys() if is_sent else news.keys() - olds.keys():
            yield f"{at} {'refuses' if is_sent else 'may now be'} {kind}"
        for kind in olds.keys() & news.keys():
            (name, was), (_name, now) = olds[kind], news[kind]
            if not name or (name, is_sent) not in self.compared:
                self.compared.add((name, is_sent))
                yield from self.of_value(was, now, name or at, is_sent)

    def of_value(self, old, new, at, is_sent):
        given, taken = (old, new) if is_sent else (new, old)
        if "enum" in taken and (words := {*given.get("enum", ["any"])} - {*taken["enum"], None}):
            yield f"{at} {'refuses' if is_sent else 'may now be'} {sorted(words)}"
        for name in {*taken.get("required", ())} - {*given.get("required", ())}:
            yield f"{at}.{name} {'is now required' if is_sent else 'may now be left out'}"
        for bound, tighter in BOUNDS.items():
            was = old.get(bound)
            if is_sent and was is not None and tighter(was, new.get(bound, was)) != was:
                yield f"{at} has a tighter {bound}"
        for name, field in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self.of_schema(field, new["properties"][name], f"{at}.{name}", is_sent)
            else:
                yield f"{at}.{name} has gone"
        if "items" in old:
            yield from self.of_schema(old["items"], new["items"], f"{at}[]", is_sent)


def _parameters(operation):
    listed = operation.get("parameters", ())
    return {
        "type": "object",
        "properties": {each["name"]: each["schema"] for each in listed},
        "required": [each["name"] for each in listed if each.get("required")],
    }


def _choices(schema, document, name=""):
    """Each kind of value that `schema` allows, with its component's name and its own schema."""
    if "type" not in schema and "allOf" in schema:
        return _choices(schema["allOf"][0], document, name)
    if "$ref" in schema:
        name = schema["$ref"].rsplit("/", 1)[1]
        return _choices(document["components"]["schemas"][name], document, name)
    if "oneOf" in schema:
        choices = [_choices(choice, document) for choice in schema["oneOf"]]
        return {kind: found for choice in choices for kind, found in choice.items()}
    kinds = schema.get("type", "string")
    return {
        (name or kind) if kind == "object" else kind: (name, schema)
        for kind in (kinds if isinstance(kinds, list) else [kinds])
    }
