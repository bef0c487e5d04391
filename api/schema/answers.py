"""Each route's answers, read from its handler's return type."""

from collections.abc import Callable, Iterable
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

from drf_spectacular import openapi

from api.schema.declared import Schema, component, components, or_null, ref, schema_of
from finalcard.engine.declaring import declared
from finalcard.engine.options import Options
from finalcard.engine.view import View


class AnswersSchema(openapi.AutoSchema):
    """`extend_schema(responses=...)` takes its place, for an answer that is not JSON."""

    def get_response_serializers(self) -> Any:
        answers = of_handler(getattr(self.view, self.method.lower()))
        return {status: shape and schema_of(declared(shape)) for status, shape in answers.items()}

    def _get_request_for_media_type(self, serializer: Any, direction: Any = "request") -> Any:
        if is_typeddict(serializer):  # an earlier answer, such as an export, that is sent back
            return schema_of(declared(serializer)), True
        return super()._get_request_for_media_type(serializer, direction)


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
    shapes = (shape for each in handlers for shape in of_handler(each).values() if shape)
    return components(*shapes) | {"Options": component(Options), "ViewChanges": _view_changes()}


def _view_changes() -> Schema:
    about = (
        "The fields of the view that an event changed. The first step of an answer has them all."
    )
    fields = component(View)["properties"] | {
        "id": {"type": "string"},  # a file's need not be a UUID
        "seats": {"type": "array", "items": or_null(ref("SeatView"))},
    }
    return {"type": "object", "description": about, "properties": fields}
