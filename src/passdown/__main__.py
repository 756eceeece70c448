"""The entry point. The status line is redrawn all the time, so it goes round click."""

import sys


def main() -> None:
    if sys.argv[1:] == ["statusline"]:
        from passdown.hooks import status

        status.main()
    else:
        from passdown import cli

        cli.main()


if __name__ == "__main__":
    main()
