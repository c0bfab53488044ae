"""The calls that a skill can make."""

import dataclasses
from collections.abc import Callable, Coroutine, Mapping, Sequence
from datetime import timedelta
from pathlib import PurePath
from typing import Any, TypeAlias, TypeVar

from wit_world.imports import calls

from .loop import SkillLoop
from .output import WithFiles
from .shapes import shape_of

T = TypeVar("T")
Call: TypeAlias = Coroutine[Any, Any, T]
Arguments: TypeAlias = Mapping[str, object] | None


@dataclasses.dataclass(frozen=True)
class Setting:
    """What a skill may know of its surroundings. It is the same on every replay."""

    tools: list[str]
    time_zone: str
    locale: str


class Context:
    """A skill's only way to an effect. Any call may wait for days, across restarts of the host.

    A call starts when it is made, not when it is awaited, which is why no method here is `async def`.
    One that fails raises `Failure`.
    """

    def __init__(self, loop: SkillLoop) -> None:
        self._loop = loop

    def call(self, tool: str, arguments: Arguments = None) -> Call[Any]:
        """Calls a tool by name. The plugin's own are `self__<tool>`."""
        return self._start(tool, arguments, lambda result: result.value)

    def call_with_files(self, tool: str, arguments: Arguments = None) -> Call[WithFiles[Any]]:
        """Like `call`, for a tool that returns files beside its value."""
        return self._start(tool, arguments, lambda result: result)

    def read_file(self, path: str | PurePath) -> Call[str]:
        """The whole text of a file."""
        return self.call("read_file", {"file_path": path})

    def write_file(self, path: str | PurePath, content: str) -> Call[str]:
        """Creates or replaces a file, and says what it did."""
        return self.call("write_file", {"file_path": path, "content": content})

    def model(self, prompt: str, files: Sequence[str] = ()) -> Call[str]:
        """Asks the model once, with no tools and no history. `files` are paths of pictures, documents or text."""
        return self.call("model", {"prompt": prompt, "files": list(files)})

    def model_json(self, prompt: str, answer: type[T], files: Sequence[str] = ()) -> Call[T]:
        """Asks the model for a value of a type, such as a dataclass."""
        shape = shape_of(answer)
        arguments = {"prompt": prompt, "schema": shape.schema, "files": list(files)}
        return self._start("model", arguments, lambda result: shape.read(result.value, "answer"))

    def skill(self, skill: str, input: Arguments = None) -> Call[Any]:
        """Runs another skill. The plugin's own are `self__<skill>`."""
        return self.call("task", {"subagent_type": skill, "input": dict(input or {})})

    def ask(self, question: str, choices: Sequence[str] = ()) -> Call[str]:
        """Puts a question in Action and waits for the answer, which need not be one of the choices."""
        return self.call("ask_user", {"question": question, "choices": choices})

    def confirm(self, question: str) -> Call[bool]:
        """Asks for Yes or No. Any answer but "yes", in any case, is a no."""
        arguments = {"question": question, "choices": ["Yes", "No"]}
        return self._start("ask_user", arguments, lambda result: result.value.strip().lower() == "yes")

    def sleep(self, duration: float | timedelta) -> Call[None]:
        """Waits for some seconds or a `timedelta`, at no cost to the host."""
        seconds = duration.total_seconds() if isinstance(duration, timedelta) else duration
        return self._start("sleep", {"ms": max(0, round(seconds * 1000))}, lambda _: None)

    def setting(self) -> Setting:
        """The tools that this skill may call, and the user's time zone and locale."""
        setting = calls.get_setting()
        return Setting(setting.tools, setting.time_zone, setting.locale)

    def log(self, line: object) -> None:
        """Adds a line to the log, as `print` does."""
        print(line)

    def _start(self, tool: str, arguments: Arguments, read: Callable[[WithFiles[Any]], T]) -> Call[T]:
        started = self._loop.start(tool, dict(arguments or {}))

        async def call() -> T:
            return read(await started)

        return call()
