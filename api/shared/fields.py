"""Strict reading of what clients send: nothing unknown is ignored, and no type is guessed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cache
from typing import Any

from django.core.validators import RegexValidator
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from finalcard.common import problems
from finalcard.common.names import MAX_NAME_LENGTH, clean_name

LARGEST_NUMBER = 2**31 - 1
_QUOTED_LENGTH = 60


# These two have comments, since a docstring would describe each subclass in the OpenAPI document.
# A JSON object that has no fields but its own.
class Body(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            known = ", ".join(self.fields) or "none"
            reason = f"Unknown field. The fields are: {known}."
            raise ValidationError(
                {name[:_QUOTED_LENGTH]: [reason] for name in sorted(unknown)[:20]}
            )
        return super().to_internal_value(data)


# A query string, or an object that may have other fields too.
class Shape(serializers.Serializer[Any]):
    pass


class Integer(serializers.IntegerField):
    def __init__(self, min_value: int = 0, max_value: int = LARGEST_NUMBER, **rest: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **rest)

    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, bool | str) and isinstance(self.root, Body):
            self.fail("invalid")
        return super().to_internal_value(data)


class Boolean(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            self.fail("invalid")
        return data


class Text(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class Hex(Text):
    def __init__(self, digits: int = 64, **rest: Any) -> None:
        super().__init__(**rest)
        pattern = f"^[0-9a-fA-F]{{{digits}}}$"
        self.validators = [RegexValidator(pattern, f"It is {digits} hex digits.")]

    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(data).lower()


class PersonName(Text):
    def __init__(self, **rest: Any) -> None:
        super().__init__(**{"max_length": MAX_NAME_LENGTH, "allow_blank": True, **rest})

    def to_internal_value(self, data: Any) -> str:
        try:
            return clean_name(super().to_internal_value(data))
        except ValueError as error:
            raise ValidationError(str(error)) from None


class Moment(serializers.DateTimeField):
    """Python alone reads almost any run of digits as some date, and any mark after one as a T."""

    _FORM = re.compile(r"\d{4}-\d\d?-\d\d?([T ]\d\d?:\d\d?(:\d\d?([.,]\d+)?)? ?(Z|[+-][\d:]+)?)?")
    default_error_messages = {
        "invalid": "It is a date, or a time such as 2026-12-25T18:00:00Z. Write a + as %2B.",
        "number": "A Unix time or another bare number is not read. Write a date such as"
        " 2026-12-25, or a time such as 2026-12-25T18:00:00Z.",
    }

    def to_internal_value(self, value: Any) -> datetime:
        text = str(value).strip().upper()
        if not self._FORM.fullmatch(text):
            self.fail(
                "number" if re.fullmatch(r"-?[\d.]+", text) and text.count(".") < 2 else "invalid"
            )
        return super().to_internal_value(text)


class Word(serializers.ChoiceField):
    """One of a few names, in any letter case and with any spaces around it."""

    def __init__(
        self, noun: str, words: Iterable[str], aliases: Mapping[str, str] = {}, **rest: Any
    ) -> None:
        self._noun, self._meaning = noun, {word: word for word in words} | dict(aliases)
        super().__init__(list(self._meaning), **rest)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            raise ValidationError(f"A {self._noun} is written as a string.")
        if word := self._meaning.get(data.strip().lower()):
            return word
        hint = f" Choose from {', '.join(self._meaning)}." if len(self._meaning) < 12 else ""
        raise ValidationError(f'Unknown {self._noun} "{data[:_QUOTED_LENGTH]}".{hint}')


def read(shape: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    """Raises a 400 that lists the errors by field."""
    try:
        return _instance(shape).run_validation(data)
    except ValidationError as error:
        raise problems.invalid_fields(dict(_by_field(error.detail, ()))) from None


@cache
def _instance(shape: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    # Building a serializer costs more than running it, and `run_validation` keeps no state.
    return shape()


def _by_field(detail: Any, path: tuple[str, ...]) -> Iterator[tuple[str, list[str]]]:
    if isinstance(detail, list) and all(isinstance(reason, str) for reason in detail):
        yield ".".join(path) or "body", [str(reason) for reason in detail]
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        yield from _by_field(inner, path if key == "non_field_errors" else (*path, str(key)))
