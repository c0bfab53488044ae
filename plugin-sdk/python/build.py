"""Builds the project in the current folder into component.wasm.

This file runs on the author's Python, which may be as old as 3.9. The plugin runs on componentize-py's own.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SDK = Path(__file__).resolve().parent
VENV = Path(".venv").resolve()
REQUIREMENTS = Path("requirements.txt")


def install() -> None:
    """Brings .venv up to date with requirements.txt."""
    stamp = VENV / "calzone-installed.txt"
    # A venv holds absolute paths, so one that was moved or copied has to be made again.
    place = f"# {VENV}\n"
    wanted = place + REQUIREMENTS.read_text(encoding="utf-8")
    installed = stamp.read_text(encoding="utf-8") if stamp.exists() else ""
    python = VENV / "bin/python"
    if installed == wanted and python.exists():
        return
    print("Installing requirements.txt into .venv", file=sys.stderr)
    stale = bool(installed) and not (installed.startswith(place) and python.exists())
    if stale or not (VENV / "bin/pip").exists():
        made = subprocess.run([sys.executable, "-m", "venv", *(["--clear"] if stale else []), VENV], check=False)
        if made.returncode:
            sys.exit("Python could not make .venv. Install its venv module (on Debian, python3-venv) and build again.")
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", str(REQUIREMENTS)]
    if subprocess.run(pip, check=False).returncode:
        sys.exit("pip failed. Check requirements.txt and your connection, then build again.")
    # This is how an editor that uses .venv finds `calzone`.
    (site_packages() / "calzone.pth").write_text(f"{SDK}\n", encoding="utf-8")
    stamp.write_text(wanted, encoding="utf-8")


def site_packages() -> Path:
    ask = "import sysconfig; print(sysconfig.get_path('purelib'))"
    return Path(subprocess.check_output([VENV / "bin/python", "-c", ask], text=True).strip())


def write_world(folder: Path) -> None:
    """Writes the plugin's contract plus outgoing HTTP, at the version of the project's WASI files."""
    shutil.copytree(SDK.parent / "wit", folder)
    sources = "\n".join(file.read_text(encoding="utf-8") for file in folder.rglob("*.wit"))
    found = re.search(r"^package wasi:http@([^;]+);", sources, re.MULTILINE)
    if not found:
        sys.exit("sdk/wit/deps lacks wasi:http. Copy sdk/ from a project made by `calzone plugin new`.")
    world = f"world python-guest {{ include plugin-guest; import wasi:http/outgoing-handler@{found[1]}; }}\n"
    (folder / "world.wit").write_text(world, encoding="utf-8")


def componentize(wit: Path) -> None:
    program = VENV / "bin/componentize-py"
    if not program.exists():
        sys.exit("componentize-py is not installed. Add `componentize-py==0.25.1` to requirements.txt.")
    # The order matters: the guest sees these as /0, /1 and /2, and calzone/failure.py takes /1 for the author's.
    folders = [f"--python-path={folder}" for folder in (SDK, Path.cwd(), site_packages())]
    command = [str(program), "-q", "-d", str(wit), "-w", "python-guest", "componentize", *folders]
    built = subprocess.run(
        [*command, "calzone_guest", "-o", "component.wasm"],
        env={**os.environ, "VIRTUAL_ENV": str(VENV), "RUST_BACKTRACE": "0"},
        stderr=subprocess.PIPE,
        text=True,
        check=False,
    )
    if built.returncode:
        # calzone_guest.py marks the part that concerns the author. The rest is componentize-py's own traceback.
        marked = re.search(r"<calzone>(.*?)</calzone>", built.stderr, re.DOTALL)
        sys.exit(f"{marked[1] if marked else built.stderr.strip()}\nThe plugin did not load. Fix that and build again.")


def main() -> None:
    for needed in (Path("plugin.py"), REQUIREMENTS, SDK.parent / "wit/plugin.wit"):
        if not needed.exists():
            sys.exit(f"There is no {needed}. Build in the root of a project made by `calzone plugin new`.")
    install()
    with tempfile.TemporaryDirectory() as scratch:
        write_world(Path(scratch, "wit"))
        componentize(Path(scratch, "wit"))


if __name__ == "__main__":
    main()
