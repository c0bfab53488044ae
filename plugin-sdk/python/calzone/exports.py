"""The plugin's tools and skills: how they are declared, described and run."""

import dataclasses
import functools
import inspect
import json
from collections.abc import Callable, Coroutine
from typing import Any, Literal, TypeVar, get_args, overload

from .context import Context
from .failure import Failure
from .loop import SkillLoop
from .output import to_json
from .shapes import Shape, shape_of_parameters

Files = Literal["none", "read", "write"]
ToolFunction = TypeVar("ToolFunction", bound=Callable[..., object])
SkillFunction = TypeVar("SkillFunction", bound=Callable[..., Coroutine[Any, Any, object]])


@dataclasses.dataclass
class _Export:
    function: Callable[..., Any]
    options: dict[str, object]
    # How many leading parameters the SDK fills in.
    skip: int

    # Not worked out by the decorator, since a hint may name a class that is defined further down.
    @functools.cached_property
    def shape(self) -> Shape:
        try:
            return shape_of_parameters(self.function, self.skip)
        except (TypeError, NameError) as error:
            raise TypeError(f"In {self.function.__name__}: {error}") from error

    def describe(self) -> dict[str, object]:
        name, description = self.function.__name__, inspect.getdoc(self.function)
        return {"name": name, "description": description, "schema": self.shape.schema, **self.options}

    def run(self, arguments: str, *leading: object) -> Any:
        return self.function(*leading, **self.shape.read(json.loads(arguments), "arguments"))


_tools: dict[str, _Export] = {}
_skills: dict[str, _Export] = {}


@overload
def tool(function: ToolFunction, /) -> ToolFunction: ...
@overload
def tool(
    *, files: Files = "read", ask: bool = False, private: bool = False
) -> Callable[[ToolFunction], ToolFunction]: ...
def tool(
    function: ToolFunction | None = None, /, *, files: Files = "read", ask: bool = False, private: bool = False
) -> ToolFunction | Callable[[ToolFunction], ToolFunction]:
    """Makes a tool of a function: one step, in a fresh instance each time.

    `files` is the most that it may do with the folders in its plugin's reach. With `ask`, every call needs approval.
    With `private`, only the plugin's own skills and the user may call it.
    """
    if files not in get_args(Files):
        raise ValueError(f'files must be "none", "read" or "write", not {files!r}.')

    def declare(function: ToolFunction) -> ToolFunction:
        if inspect.iscoroutinefunction(function):
            raise TypeError(f"A tool is a plain function. Drop `async` from {function.__name__}, or make it a skill.")
        _add(_tools, _Export(function, {"files": files, "ask": ask, "private": private}, skip=0))
        return function

    return declare(function) if function else declare


def skill(function: SkillFunction, /) -> SkillFunction:
    """Makes a skill of an async function. Its first parameter is the `Context`, and the others are its input."""
    first = next(iter(inspect.signature(function).parameters.values()), None)
    if not inspect.iscoroutinefunction(function) or first is None or first.annotation in (str, int, float, bool):
        raise TypeError(f"A skill starts like this: `async def {function.__name__}(cx: Context, ...)`.")
    _add(_skills, _Export(function, {}, skip=1))
    return function


def _add(exports: dict[str, _Export], export: _Export) -> None:
    name = export.function.__name__
    if name in exports:
        raise ValueError(f"{name} is declared twice. Rename one of them.")
    if not inspect.getdoc(export.function):
        raise ValueError(f"{name} needs a docstring, which tells people and models what it does.")
    exports[name] = export


def _find(exports: dict[str, _Export], name: str) -> _Export:
    if name not in exports:
        raise Failure(f"This plugin has no {name}.", "not-found")
    return exports[name]


def describe() -> str:
    if not _tools and not _skills:
        raise ValueError("plugin.py declares nothing. Put @tool or @skill above a function.")
    tools, skills = ([export.describe() for export in exports.values()] for exports in (_tools, _skills))
    return to_json({"tools": tools, "skills": skills})


def call_tool(name: str, arguments: str) -> object:
    return _find(_tools, name).run(arguments)


def run_skill(name: str, arguments: str) -> object:
    loop = SkillLoop()  # type: ignore[abstract]  # It has no sockets, signals or processes to offer.
    return loop.drive(_find(_skills, name).run(arguments, Context(loop)))
