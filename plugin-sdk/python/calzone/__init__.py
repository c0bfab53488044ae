"""Calzone's SDK for Python.

`@tool` makes a tool of a function: one step, with files and HTTP. `@skill` makes a skill of an async function: a
workflow whose every effect is a call through its `Context`, and which the host replays after a pause.
Type hints give the schemas, and docstrings the descriptions.
"""

from . import http
from .context import Context, Setting
from .exports import skill, tool
from .failure import Failure, FailureKind
from .output import File, WithFiles

__all__ = ["Context", "Failure", "FailureKind", "File", "Setting", "WithFiles", "http", "skill", "tool"]
