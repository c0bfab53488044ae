"""Failures, and how exceptions cross to and from the host."""

import errno
import traceback
from typing import Any, Literal, cast, get_args

from wit_world.imports import calzone_plugin_types as wit

FailureKind = Literal["invalid", "not-found", "denied", "rejected", "conflict", "limit", "outcome-unknown", "failed"]

# Where the project's root is while the component is built. See build.py.
_PROJECT = "/1/"

_KIND_OF_ERRNO: dict[int | None, FailureKind] = {
    errno.ENOENT: "not-found",
    errno.EACCES: "denied",
    errno.EPERM: "denied",
    errno.EROFS: "denied",
    errno.EEXIST: "conflict",
    errno.ENOTEMPTY: "conflict",
    errno.EDQUOT: "limit",
    errno.EFBIG: "limit",
}


class Failure(Exception):
    """Why a tool, a skill or a call gave no result. Its message is shown to people and models as it is."""

    def __init__(self, message: str, kind: FailureKind = "failed") -> None:
        if kind not in get_args(FailureKind):
            raise ValueError(f"{kind!r} is not a kind of failure. Use one of {', '.join(get_args(FailureKind))}.")
        super().__init__(message)
        self.message = message
        self.kind = kind


def from_host(failure: Any) -> Failure:
    return Failure(failure.message, cast(FailureKind, failure.kind.name.lower().replace("_", "-")))


def to_host(error: BaseException) -> Any:
    # A TaskGroup wraps the failure that ended it.
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, Failure):
        kind, message = error.kind, str(error.message)
    else:
        kind = _KIND_OF_ERRNO.get(error.errno, "failed") if isinstance(error, OSError) else "failed"
        message = explain(error)
    # A lone surrogate in a string for the host would trap.
    message = message.encode(errors="replace").decode()
    return wit.Failure(wit.FailureKind[kind.upper().replace("-", "_")], message)


def explain(error: BaseException) -> str:
    """The exception's type and message, with the innermost line of the author's that led to it."""
    text = str(error)
    places: list[tuple[str, int | None]] = [
        (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename:
        text = error.msg
        places.append((error.filename, error.lineno))
    own = [f" ({file.removeprefix(_PROJECT)}:{line})" for file, line in places if file.startswith(_PROJECT)]
    return type(error).__name__ + (f": {text}" if text else "") + (own[-1] if own else "")
