"""What a type hint means in JSON: its schema, and how to read a value as that type."""

import dataclasses
import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from .failure import Failure
from .output import to_json

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
_FORMATS: dict[type, tuple[str, Callable[[str], object]]] = {
    Path: ("path", Path),
    date: ("date", date.fromisoformat),
    datetime: ("date-time", datetime.fromisoformat),
}


@dataclasses.dataclass
class Shape:
    schema: dict[str, Any]
    # Takes a JSON value, and the name that an error should call it by.
    read: Callable[[Any, str], Any]


def shape_of(hint: Any, within: tuple[type, ...] = ()) -> Shape:
    """`within` holds the dataclasses that are being expanded, so that one which contains itself ends."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if hint is Any or hint is object:
        return Shape({}, lambda value, _: value)
    if type(hint).__name__ == "TypeAliasType":
        return shape_of(hint.__value__, within)
    if origin is Annotated:
        return _annotated(shape_of(arguments[0], within), arguments[1:])
    if origin in (Union, UnionType):
        return _union([shape_of(argument, within) for argument in arguments])
    if origin is Literal:
        return _choice(arguments)
    if origin in (list, Sequence):
        return _list(shape_of(arguments[0] if arguments else Any, within))
    if origin in (dict, Mapping) and arguments[:1] in ((), (str,)):
        return _dict(shape_of(arguments[1] if arguments else Any, within))
    if isinstance(hint, type):
        if hint in _JSON_TYPES:
            return _scalar(hint)
        if hint in _FORMATS:
            return _formatted(*_FORMATS[hint])
        if issubclass(hint, Enum):
            return _choice(list(hint))
        if dataclasses.is_dataclass(hint):
            return _dataclass(hint, within)
    raise TypeError(f"{hint!r} has no JSON form. Use str, int, float, bool, Path, list, dict, an Enum or a dataclass.")


def shape_of_parameters(function: Callable[..., Any], skip: int = 0, within: tuple[type, ...] = ()) -> Shape:
    """An object with a key for each parameter after the first `skip`. It is read as keyword arguments."""
    hints = get_type_hints(function, include_extras=True)
    shapes: dict[str, Shape] = {}
    properties: dict[str, Any] = {}
    required: list[str] = []
    for parameter in list(inspect.signature(function).parameters.values())[skip:]:
        name, default = parameter.name, parameter.default
        if name not in hints or parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"The parameter {name} needs a type hint, and must be one that can be passed by name.")
        shapes[name] = shape_of(hints[name], within)
        properties[name] = dict(shapes[name].schema)
        if default is parameter.empty:
            required.append(name)
        elif default is not None and not _has_factory(function, name):
            properties[name]["default"] = json.loads(to_json(default))

    def read(value: Any, at: str) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise _misfit(at, "an object", value)
        for name in required:
            if name not in value:
                raise Failure(f"{at}.{name} is missing.", "invalid")
        return {name: shape.read(value[name], f"{at}.{name}") for name, shape in shapes.items() if name in value}

    return Shape({"type": "object", "properties": properties, "required": required}, read)


def _has_factory(owner: object, name: str) -> bool:
    fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else ()
    return any(field.name == name and field.default_factory is not dataclasses.MISSING for field in fields)


def _misfit(at: str, wanted: str, value: object) -> Failure:
    return Failure(f"{at} must be {wanted}, not {to_json(value)[:80]}.", "invalid")


def _annotated(shape: Shape, notes: Sequence[object]) -> Shape:
    descriptions = [note for note in notes if isinstance(note, str)]
    return Shape({**shape.schema, "description": descriptions[-1]}, shape.read) if descriptions else shape


def _scalar(kind: type) -> Shape:
    def read(value: Any, at: str) -> Any:
        # The types are compared exactly because a bool is an int. JSON has one kind of number, so 2.0 is an integer.
        if type(value) is kind:
            return value
        if (kind is float and type(value) is int) or (kind is int and type(value) is float and value.is_integer()):
            return kind(value)
        raise _misfit(at, f"of type {_JSON_TYPES[kind]}", value)

    return Shape({"type": _JSON_TYPES[kind]}, read)


def _formatted(name: str, parse: Callable[[str], object]) -> Shape:
    def read(value: Any, at: str) -> object:
        try:
            return parse(value)
        except (TypeError, ValueError):
            raise _misfit(at, f"a {name}", value) from None

    return Shape({"type": "string", "format": name}, read)


def _choice(options: Sequence[object]) -> Shape:
    values = json.loads(to_json(options))

    def read(value: Any, at: str) -> object:
        if value not in values:
            raise _misfit(at, f"one of {to_json(values)}", value)
        return options[values.index(value)]

    # Some providers refuse an enum that has no type.
    kinds = {_JSON_TYPES.get(type(value)) for value in values}
    typed = {"type": kinds.pop()} if len(kinds) == 1 and None not in kinds else {}
    return Shape({**typed, "enum": values}, read)


def _union(shapes: Sequence[Shape]) -> Shape:
    def read(value: Any, at: str) -> Any:
        reasons = []
        for shape in shapes:
            try:
                return shape.read(value, at)
            except Failure as failure:
                reasons.append(failure.message)
        raise Failure(" Or: ".join(reasons), "invalid")

    return Shape({"anyOf": [shape.schema for shape in shapes]}, read)


def _list(item: Shape) -> Shape:
    def read(value: Any, at: str) -> list[Any]:
        if not isinstance(value, list):
            raise _misfit(at, "a list", value)
        return [item.read(each, f"{at}[{index}]") for index, each in enumerate(value)]

    return Shape({"type": "array", "items": item.schema}, read)


def _dict(item: Shape) -> Shape:
    def read(value: Any, at: str) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise _misfit(at, "an object", value)
        return {key: item.read(each, f"{at}.{key}") for key, each in value.items()}

    return Shape({"type": "object", "additionalProperties": item.schema}, read)


def _dataclass(kind: type, within: tuple[type, ...]) -> Shape:
    if kind in within:
        return Shape({"type": "object"}, lambda value, at: shape_of(kind).read(value, at))
    fields = shape_of_parameters(kind, within=(*within, kind))
    return Shape(fields.schema, lambda value, at: kind(**fields.read(value, at)))
