"""Each route's answers, read from its handler's return type."""

from collections.abc import Callable, Iterable
from typing import Any, get_args, get_origin, get_type_hints

from drf_spectacular import openapi

from api.schema.declared import Schema, components, schema_of
from finalcard.engine.declaring import declared


class AnswersSchema(openapi.AutoSchema):
    """`extend_schema(responses=...)` takes its place, for an answer that is not JSON."""

    def get_response_serializers(self) -> Any:
        answers = of_handler(getattr(self.view, self.method.lower()))
        return {status: shape and schema_of(declared(shape)) for status, shape in answers.items()}


def of_handler(handler: Callable[..., Any]) -> dict[int, Any]:
    """The shape for each status, or None where it declares no JSON."""
    returned = get_type_hints(handler, include_extras=True)["return"]
    is_one = hasattr(returned, "status_code")
    return {
        answer.status_code: get_args(answer)[0] if get_origin(answer) else None
        for answer in ([returned] if is_one else get_args(returned))
    }


def schemas(endpoints: Iterable[tuple[str, str, str, Any]]) -> Schema:
    handlers = (getattr(view.cls, method.lower()) for _path, _regex, method, view in endpoints)
    return components(*(shape for each in handlers for shape in of_handler(each).values() if shape))
