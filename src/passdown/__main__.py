"""The entry point. The status line is redrawn all the time, so it goes round click."""

import sys


def main() -> None:
    if sys.argv[1:] == ["statusline"]:
        from passdown.hooks.status import main as run
    else:
        from passdown.cli import main as run
    run()


if __name__ == "__main__":
    main()
