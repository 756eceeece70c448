import re
from pathlib import Path

import passdown

POSIX_ONLY = re.compile(
    r"import (?:fcntl|pwd|grp|pty|termios|resource)\b|\bSIG(?:KILL|ALRM|HUP|PIPE)\b"
    r"|os\.(?:fork|killpg|setsid|get[e]?uid|fchmod|wait4|uname|O_NOFOLLOW|execvp?e?)\b"
)


def test_every_posix_only_call_has_a_windows_path_beside_it():
    sources = {
        path: path.read_text("utf-8") for path in Path(passdown.__file__).parent.rglob("*.py")
    }
    posix = {
        path.name: "win32" in text for path, text in sources.items() if POSIX_ONLY.search(text)
    }
    assert "process.py" in posix and all(posix.values()), posix
