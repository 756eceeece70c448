"""The entry point. The status line is redrawn all the time, so it does not load click."""

import atexit
import gc
import sys


def main() -> None:
    if sys.argv[1:] == ["statusline"]:
        from passdown.hooks import status

        status.main()
    elif sys.argv[1:] == ["hook"]:  # what an installed hook falls back on, once its Python is gone
        from passdown.hooks import dispatch

        dispatch.main()
    else:
        # A command is short, and collecting its imports' garbage would cost as much as a search.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        from passdown import cli

        cli.main()


if __name__ == "__main__":
    main()
