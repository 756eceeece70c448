"""Installs passdown from this folder, with nothing but Python. Running it again upgrades.

python3 install.py [ARGUMENTS for a first command, such as init]
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

NEWER = ("python3.11", "python3.12", "python3.13", "python3.14", "python3.15")


def python():
    found = (shutil.which(name) for name in NEWER)
    return sys.executable if sys.version_info[:2] >= (3, 11) else next(filter(None, found), None)


def link(program):
    """Put the command on PATH, unless another installation has its name."""
    place = Path.home() / ".local" / "bin" / program.name
    if os.name == "nt":
        return f"Add {program.parent} to your PATH."
    if os.path.lexists(place) and place.resolve() != program.resolve():
        return f"{place} is another installation, and was left alone."
    if not os.path.lexists(place):
        place.parent.mkdir(parents=True, exist_ok=True)
        place.symlink_to(program)
    return "" if str(place.parent) in os.get_exec_path() else f"Add {place.parent} to your PATH."


def main():
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    home = data / "passdown" / "venv"
    tools = home / ("Scripts" if os.name == "nt" else "bin")
    if not python():
        sys.exit("passdown needs Python 3.11 or later. Install one, and run this again.")
    print(f"Installing passdown into {home}. This can take a minute.", flush=True)
    is_whole = all(shutil.which(name, path=str(tools)) for name in ("pip", "python"))
    if not is_whole and subprocess.call([python(), "-m", "venv", "--clear", str(home)]):
        sys.exit("Python cannot make a virtual environment. On Debian, install python3-venv.")
    source = str(Path(__file__).resolve().parent)
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", source]
    if subprocess.call([str(tools / "python"), *install]):
        sys.exit("pip could not install passdown. Its reason is above.")
    print(f"Installed {tools / 'passdown'}. {link(tools / 'passdown')}".strip(), flush=True)
    return subprocess.call([str(tools / "passdown"), *sys.argv[1:]]) if sys.argv[1:] else 0


if __name__ == "__main__":
    sys.exit(main())
