"""Players' names. They need not be unique, and are always shown as text."""

import secrets
import unicodedata
from collections.abc import Iterable
from itertools import combinations

import regex

from service.problems import invalid

MAX_LENGTH = 32
# No script needs more on one letter, and a taller stack spills over the rows around it.
MOST_ACCENTS = 8

# Pasting brings along spaces, zero-width spaces, byte-order marks, and the direction marks that
# apps wrap a name in.
_PADDING = r"[\s\u200b\ufeff\u200e\u200f\u061c\u202a-\u202c\u2066-\u2069]*+"
_TRIMMED = regex.compile(f"{_PADDING}(.*?){_PADDING}", regex.DOTALL)
_FORBIDDEN = regex.compile(r"[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]")
_UNSEEN = r"\p{Cf}\p{Default_Ignorable_Code_Point}"
# Symbols and letters that are drawn as nothing: of braille, music, hieroglyphs and so on.
_BLANKS = r"\u2800\u303f\ufffc\U0001d159\U00013441\U00013442"
_VISIBLE = regex.compile(rf"[^\s\p{{M}}{_UNSEEN}{_BLANKS}]")
_STACKED = regex.compile(rf"(?:\p{{M}}[{_UNSEEN}]*+){{{MOST_ACCENTS + 1}}}")
_WORD = regex.compile(r"[\p{L}\p{M}]+|\p{N}+")
# Longer than any padded or decomposed name that could pass.
_NOT_WORTH_READING = 16 * MAX_LENGTH

_FRIENDLY_TRIES = 50
_MOODS = "Bold Brave Bright Calm Clever Cosy Eager Gentle Jolly Keen Lucky Merry Nimble Swift"
_ANIMALS = (
    "Badger Beetle Cricket Falcon Finch Fox Gecko Hare Heron Lynx Moth Otter Owl Panda Robin Wren"
)


def clean_name(text: str) -> str:
    name = unicodedata.normalize("NFC", text[:_NOT_WORTH_READING])
    name = _TRIMMED.fullmatch(name)[1]  # type: ignore[index]
    if not name or len(name) > MAX_LENGTH or len(text) > _NOT_WORTH_READING:
        raise invalid(f"A name has 1 to {MAX_LENGTH} characters", "$.name")
    if found := _FORBIDDEN.search(name):
        code_point = f"U+{ord(found[0]):04X}"
        raise invalid(f"A name may not hold the control character {code_point}", "$.name")
    if not _VISIBLE.search(name):
        raise invalid("A name needs a character that can be seen", "$.name")
    if _STACKED.search(unicodedata.normalize("NFD", name)):
        raise invalid(f"A letter may have at most {MOST_ACCENTS} accents", "$.name")
    return name


class BlockedWords:
    """Each line is a word, or several that are blocked when they stand together."""

    def __init__(self, lines: Iterable[str] = ()) -> None:
        self._phrases = set(map(_words, lines))

    def are_in(self, name: str) -> bool:
        words = _words(name)
        stretches = combinations(range(len(words) + 1), 2)
        return any(words[start:end] in self._phrases for start, end in stretches)


def _words(text: str) -> tuple[str, ...]:
    """Case, width and unseen characters make no difference."""
    plain = unicodedata.normalize("NFKC", regex.sub(f"[{_UNSEEN}]", "", text)).casefold()
    return tuple(_WORD.findall(plain))


def friendly_name(blocked: BlockedWords) -> str:
    for _ in range(_FRIENDLY_TRIES):
        mood, animal = secrets.choice(_MOODS.split()), secrets.choice(_ANIMALS.split())
        name = f"{mood} {animal} {secrets.randbelow(90) + 10}"
        if not blocked.are_in(name):
            break
    return name
