"""Results and arguments on their way to the host: JSON, and files beside it."""

import dataclasses
import json
from collections.abc import Sequence
from datetime import date
from enum import Enum
from pathlib import PurePath
from typing import Any, Generic, TypeVar

from wit_world.imports import calzone_plugin_types as wit

T = TypeVar("T")


@dataclasses.dataclass
class File:
    """Bytes that travel beside a JSON result."""

    name: str
    media_type: str
    data: bytes


@dataclasses.dataclass
class WithFiles(Generic[T]):
    """A value with files beside it, for results that JSON would carry badly."""

    value: T
    files: Sequence[File]


def to_json(value: object) -> str:
    text = json.dumps(value, default=_plain, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
    # A lone surrogate in a string for the host would trap.
    return text.encode(errors="replace").decode()


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"A value of type {type(value).__name__} can't be written as JSON.")


def to_host(result: object) -> Any:
    whole = result if isinstance(result, WithFiles) else WithFiles(result, [])
    # The bindings trap on a value of the wrong type, whereas these conversions raise.
    files = [wit.File(str(file.name), str(file.media_type), bytes(file.data)) for file in whole.files]
    return wit.Output(to_json(whole.value), files)


def from_host(output: Any) -> WithFiles[Any]:
    return WithFiles(json.loads(output.json), [File(file.name, file.media_type, file.bytes) for file in output.files])
