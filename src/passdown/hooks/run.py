"""The script that Claude Code's hooks run, with `python -I -S`. It is compiled at every call."""

import sys

if __name__ == "__main__":
    sys.path.append(__file__.rsplit("/", 3)[0])
    __import__("passdown.hooks.gate", fromlist=["main"]).main()
