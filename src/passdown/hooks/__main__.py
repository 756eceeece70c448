"""The command that every hook runs."""

import gc

gc.disable()  # a hook ends before its garbage matters, and collecting slows its imports

from passdown.hooks.dispatch import main  # noqa: E402

if __name__ == "__main__":
    main()
