"""What a handler returns. Its return type, such as `Ok[Profile]`, is also its documented answer."""

from typing import Generic, TypeVar

import orjson
from django.http import HttpResponse

JSON = "application/json"
T = TypeVar("T")


class Answer(HttpResponse, Generic[T]):
    def __init__(self, data: T, *, sort_keys: bool = False) -> None:
        super().__init__(orjson.dumps(data, option=orjson.OPT_SORT_KEYS * sort_keys), JSON)


class Ok(Answer[T]):
    status_code = 200


class Created(Answer[T]):
    status_code = 201


class Accepted(Answer[T]):
    """A worker is making what was asked for."""

    status_code = 202

    def __init__(self, data: T) -> None:
        super().__init__(data)
        self["Retry-After"] = 1


class NoContent(HttpResponse):
    status_code = 204

    def __init__(self) -> None:
        super().__init__()
        del self["Content-Type"]
