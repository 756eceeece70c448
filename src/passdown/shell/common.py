"""Words that so many errors share that they identify none."""

from passdown.base.english import EVERYDAY, STOP, stem

_GENERIC = """
assert assertionerror attribute attributeerror bash connection denied enoent eacces expected fatal
filenotfounderror importerror keyerror module modulenotfounderror npm object oserror permission
process py python refused runtimeerror sh syntaxerror timeout typeerror unable unexpected valueerror
"""
COMMON = EVERYDAY | set(map(stem, _GENERIC.split()))
_CONNECTIVES = "during under via whenever until inside unless even since despite though although"
GLUE = STOP | set(_CONNECTIVES.split())


def is_rare(word: str) -> bool:
    return word not in GLUE and stem(word) not in COMMON and (len(word) > 1 or not word.isascii())
