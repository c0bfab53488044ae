"""Readies the interpreter for the snapshot, after which no module can be read from a file."""

import importlib
import sys
from importlib.machinery import PathFinder

# The standard library imports these only on first use: in strptime, open, zipfile, pathlib and the like.
# componentize-py imports random after this module, to seed it afresh in each instance.
_LATE_IMPORTS = (
    "_strptime",
    "copy",
    "encodings.ascii",
    "encodings.cp437",
    "encodings.cp1252",
    "encodings.idna",
    "encodings.latin_1",
    "encodings.raw_unicode_escape",
    "encodings.unicode_escape",
    "encodings.utf_8_sig",
    "encodings.utf_16",
    "encodings.utf_16_be",
    "encodings.utf_16_le",
    "heapq",
    "locale",
    "random",
    "shutil",
    "warnings",
)


class _TooLate:
    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        message = f"{name} was not imported while the plugin was built. Add `import {name}` at the top of plugin.py."
        raise ModuleNotFoundError(message, name=name)


def seal() -> None:
    for name in _LATE_IMPORTS:
        importlib.import_module(name)
    # At run time, sys.path would name folders in the tool's scratch space, whose files must never run as code.
    sys.meta_path[sys.meta_path.index(PathFinder)] = _TooLate
