"""The component's entry point. Its top level runs once, at build time, and every call starts from its snapshot."""

import importlib
import sys
from collections.abc import Callable
from typing import Any

from calzone import exports, output, snapshot
from calzone.failure import explain, to_host
from componentize_py_types import Err

try:
    importlib.import_module("plugin")
    DESCRIPTION = exports.describe()
except Exception as error:
    print(f"<calzone>{explain(error)}</calzone>", file=sys.stderr)
    raise
snapshot.seal()


def answer(run: Callable[[str, str], object], name: str, arguments: str) -> Any:
    try:
        return output.to_host(run(name, arguments))
    # Whatever escapes from here is a trap, which says nothing. That includes sys.exit and a cancelled task.
    except BaseException as error:
        raise Err(to_host(error)) from error


class Plugin:
    """The `plugin` interface of plugin.wit. componentize-py finds it by this name."""

    def describe(self) -> str:
        return DESCRIPTION

    def call_tool(self, name: str, arguments: str) -> Any:
        return answer(exports.call_tool, name, arguments)

    def run_skill(self, name: str, arguments: str) -> Any:
        return answer(exports.run_skill, name, arguments)
