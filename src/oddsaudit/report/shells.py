"""Words quoted for a POSIX shell and for PowerShell: in the same way wherever one way suits both."""

import os
import re
import shlex

# PowerShell reads a comma as a list, 1d as a number, and cuts -a.b in two.
_BARE = re.compile(r"--[a-z-]+(=[\w-]+)?|[1-9]\d*|[A-Za-z_/][\w./=-]*|\./[\w./=-]+", re.ASCII)
_SINGLE = "'\u2018\u2019\u201a\u201b"  # PowerShell takes the curly ones for quotes too
_DOUBLE = '"\u201c\u201d\u201e'


def for_posix(word: str) -> str:
    r"""
    >>> print(*map(for_posix, ["E0.csv", "H,D,A", "it's", "it's $p", "a\nb"]))
    E0.csv 'H,D,A' "it's" 'it'"'"'s $p' $'a\012b'
    """
    if word.isprintable():
        return _for_both(word) or shlex.quote(word)
    plain = (
        chr(byte) if 32 <= byte < 127 and chr(byte) not in "\\'" else f"\\{byte:03o}"
        for byte in os.fsencode(word)
    )
    return f"$'{''.join(plain)}'"


def for_powershell(word: str) -> str:
    r"""
    >>> print(*map(for_powershell, ["E0.csv", "H,D,A", "it's", "it's $p", "a\nb"]))
    E0.csv 'H,D,A' "it's" "it's `$p" "a$([char]10)b"
    """
    return _for_both(word) or f'"{"".join(map(_escaped, word))}"'


def _for_both(word: str) -> str | None:
    if not word.isprintable():
        return None
    if _BARE.fullmatch(word):
        return word
    if set(word).isdisjoint(_SINGLE):
        return f"'{word}'"
    return f'"{word}"' if set(word).isdisjoint(_DOUBLE + "$`\\!") else None


def _escaped(letter: str) -> str:
    if not letter.isprintable() and ord(letter) <= 0xFFFF:
        return f"$([char]{ord(letter)})"
    return "`" * (letter in _DOUBLE + "$`") + letter
