"""The asyncio event loop of a skill, whose only source of events is the host's `next`.

Replay depends on one invariant: a result is taken only once nothing else can run. The skill's calls are then decided
by the order of the results alone, and the journal keeps that order.
"""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable, Coroutine
from contextvars import Context
from typing import Any, TypeVar

from componentize_py_types import Err
from wit_world.imports import calls

from . import failure, output

T = TypeVar("T")


class SkillLoop(asyncio.AbstractEventLoop):
    def __init__(self) -> None:
        self._ready: deque[asyncio.Handle] = deque()
        self._open: dict[int, asyncio.Future[output.WithFiles[Any]]] = {}
        # A timer has no way to fail, so a sleep that the host refuses ends the skill.
        self._timer_failure: BaseException | None = None

    def start(self, tool: str, arguments: object) -> asyncio.Future[output.WithFiles[Any]]:
        """Starts a call at once."""
        future = self.create_future()
        self._open[calls.start(str(tool), output.to_json(arguments))] = future
        return future

    def drive(self, skill: Coroutine[Any, Any, T]) -> T:
        """Runs a skill to its end."""
        asyncio._set_running_loop(self)
        try:
            task = self.create_task(skill)
            while not task.done():
                if self._timer_failure:
                    raise self._timer_failure
                if not self._ready:
                    self._receive()
                elif not (handle := self._ready.popleft()).cancelled():
                    handle._run()
            return task.result()
        finally:
            asyncio._set_running_loop(None)

    def _receive(self) -> None:
        settled = calls.next()
        if settled is None:
            raise failure.Failure("The skill waits for something that is not a call, so it would wait forever.")
        future = self._open.pop(settled.call)
        if future.cancelled():
            return
        if isinstance(settled.outcome, Err):
            future.set_exception(failure.from_host(settled.outcome.value))
        else:
            future.set_result(output.from_host(settled.outcome.value))

    def call_soon(self, callback: Callable[..., object], *args: Any, context: Context | None = None) -> asyncio.Handle:  # type: ignore[override]
        handle = asyncio.Handle(callback, args, self, context)
        self._ready.append(handle)
        return handle

    def call_later(  # type: ignore[override]
        self, delay: float, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> asyncio.TimerHandle:
        """A timer is a `sleep` call, so that it takes its turn among the other results."""
        handle = asyncio.TimerHandle(self.time() + delay, callback, args, self, context)

        def ring(slept: asyncio.Future[Any]) -> None:
            if not handle.cancelled():
                self._timer_failure = self._timer_failure or slept.exception()
                self._ready.append(handle)

        # The clock is a float of about 1e9 seconds, so a delay that was derived from it is off by a microsecond.
        self.start("sleep", {"ms": max(0, math.ceil(delay * 1000 - 0.01))}).add_done_callback(ring)
        return handle

    def call_at(  # type: ignore[override]
        self, when: float, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> asyncio.TimerHandle:
        return self.call_later(when - self.time(), callback, *args, context=context)

    def _timer_handle_cancelled(self, handle: asyncio.TimerHandle) -> None:
        """A call can't be taken back. The host closes it when the skill returns."""

    def time(self) -> float:
        return time.monotonic()

    def create_future(self) -> asyncio.Future[Any]:
        return asyncio.Future(loop=self)

    def create_task(self, coro: Coroutine[Any, Any, T], **options: Any) -> asyncio.Task[T]:  # type: ignore[override]
        return asyncio.Task(coro, loop=self, **options)

    def run_in_executor(self, *_: Any) -> Any:  # type: ignore[override]
        raise NotImplementedError("A plugin has no threads. Call the function directly.")

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        error = context.get("exception")
        print(context["message"] + (f": {failure.explain(error)}" if error else ""))

    def get_debug(self) -> bool:
        return False

    def is_running(self) -> bool:
        return True

    def is_closed(self) -> bool:
        return False
