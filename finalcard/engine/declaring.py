"""The marks that declare a field of an event, of an answer or of the options.

A field's type is `Annotated` with them. A plain string among the marks describes the field.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from types import UnionType
from typing import (
    Annotated,
    Any,
    NotRequired,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

T = TypeVar("T")


class Shown(Enum):
    ALWAYS = "to everyone"
    WITH_HAND = "to those who see the hand of the event's seat"
    BY_SEAT = "as a list with one entry for each seat, null where that hand is hidden"


Public = Annotated[T, Shown.ALWAYS]
WithHand = Annotated[T, Shown.WITH_HAND]
BySeat = Annotated[T, Shown.BY_SEAT]


@dataclass(frozen=True)
class OneOf:
    words: tuple[str, ...]
    noun: str = "choice"

    def __contains__(self, value: object) -> bool:
        return value in self.words

    def __str__(self) -> str:
        return f"one of {', '.join(self.words)}"


@dataclass(frozen=True)
class Between:
    least: int
    most: int
    zero: str = ""  # what 0 means, if it is allowed too

    def __contains__(self, value: int) -> bool:
        return self.least <= value <= self.most or (value == 0 and bool(self.zero))

    def __str__(self) -> str:
        if self.zero and self.least == 1:
            return f"0 ({self.zero}) to {self.most}"
        return f"0 ({self.zero}), or " * bool(self.zero) + f"{self.least} to {self.most}"


@dataclass(frozen=True)
class Format:
    """How a string is written, by its name in JSON Schema."""

    name: str


Id = Annotated[str, Format("uuid")]
Time = Annotated[str, Format("date-time")]  # as `clock.stamp` writes it
Url = Annotated[str, Format("uri")]


@dataclass(frozen=True)
class Pattern:
    regex: str


@dataclass(frozen=True)
class Named:
    """The name in the OpenAPI document of a union, or of a shape that is declared elsewhere."""

    name: str


@dataclass(frozen=True)
class Declared:
    """A type, with its marks taken off."""

    hint: Any
    marks: tuple[object, ...] = ()
    nullable: bool = False
    required: bool = True

    def mark(self, kind: type[T]) -> T | None:
        return next((mark for mark in self.marks if isinstance(mark, kind)), None)


def declared(hint: Any) -> Declared:
    origin, inner = get_origin(hint), get_args(hint)
    if origin is NotRequired:
        return replace(declared(inner[0]), required=False)
    if origin is Annotated:
        found = declared(inner[0])
        return replace(found, marks=found.marks + inner[1:])
    if origin in (Union, UnionType):
        first, *others = (each for each in inner if each is not type(None))
        return Declared(hint) if others else replace(declared(first), nullable=True)
    return Declared(hint)


def fields_of(shape: Any) -> Iterator[tuple[str, Declared]]:
    """`shape` may be a generic one with its type given, as `Page[Key]` is, or inherit from one."""
    given = get_args(shape) or sum(map(get_args, getattr(shape, "__orig_bases__", ())), ())
    for name, hint in get_type_hints(get_origin(shape) or shape, include_extras=True).items():
        yield name, declared(hint[given] if getattr(hint, "__parameters__", ()) else hint)


def only(shape: type[T], wider: T) -> T:
    """`wider` without the fields that `shape` lacks."""
    given = cast(Mapping[str, Any], wider)
    return cast(T, {name: given[name] for name in shape.__annotations__ if name in given})
