"""Distinguishes generated strings from words, identifiers and version numbers."""

import re
from functools import lru_cache
from itertools import accumulate, pairwise


def _parse_bigrams(table: str) -> frozenset[str]:
    """Return the letter pairs of a table whose entries are `letter:successors`."""
    return frozenset(entry[0] + successor for entry in table.split() for successor in entry[2:])


# Letter pairs by their frequency in English words and identifiers. The remaining third of all pairs is rare.
_COMMON_BIGRAMS = _parse_bigrams(
    "a:bcdfgiklmnprstuvwxyz b:aeijlorsuy c:acehiklorstuy d:adeilorsuy e:abcdefgiklmnopqrstvwxy f:aefilortu "
    "g:aeghilnoprsu h:aeiortu i:abcdefgklmnoprstvxz j:aeosu k:aeis l:adefilmopstuy m:abeilmopsuy n:acdefgiklnopstuvy "
    "o:abcdfgiklmnoprstuvwx p:adehiloprstuy q:u r:abcdefgiklmnoprstuvy s:acehiklmopqstuwy t:acehilmoprstuwy "
    "u:abcdefgilmnprst v:aeio w:aehinors x:aceipt y:elmnopst z:aeu"
)
_UNCOMMON_BIGRAMS = _parse_bigrams(
    "a:aehjoq b:bcdmt c:dmq d:bcdfghjmnptvw e:hjuz f:sy g:dfgmty h:bdflmnswy i:hijqu j:i k:bdfghlmnoprtuwy "
    "l:bcghknrvw m:cdfnt n:bhjmqrwz o:ehjyz p:bcfgmn q:lw r:hw s:bdfgnr t:bdfgnz u:koxyz v:uy w:dklty x:houy "
    "y:abcdgirwz z:iloyz"
)
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})")
_PASSWORD_SYMBOLS = frozenset("!#$%&*^?~+")

# Scores approximate the log-likelihood ratio, in bits, of a random string to a string that a person chose.
_MIN_SUSPICIOUS_SCORE = 6.0
_MIN_GENERATED_SCORE = 5.0
_MIN_GENERATED_LENGTH = 8
_MAX_SCORED_LENGTH = 500

_HEX_STRING = re.compile(r"(?i)(?<![a-z0-9])(?:[0-9a-f]{12,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?![a-z0-9])")
_LONG_RUN = re.compile(r"[A-Za-z0-9]{12,}")
_TIMESTAMP = re.compile(r"20[0-9]{2}[01][0-9][0-3][0-9][0-9]{4,6}")
_EXAMPLE_VALUE = re.compile(r"(?i)example(?:key)?$|placeholder|x{6}|^\W*p[a@]ssw[o0]rd[\W0-9]*$")


def _score_pair(first: str, second: str) -> float:
    """Return the evidence that two adjacent characters are random. A negative score is evidence of a word."""
    if not (first.isascii() and second.isascii()):
        return -2
    if first in _PASSWORD_SYMBOLS or second in _PASSWORD_SYMBOLS:
        return 1.25 if first.isalnum() or second.isalnum() else 0
    if not (first.isalnum() and second.isalnum()):
        return -1
    if first.isdigit() != second.isdigit():
        return 1.5
    if first.isdigit():
        return 0
    bigram = (first + second).lower()
    if first.islower() and second.isupper():
        return 1.5 if bigram in _COMMON_BIGRAMS else 2.25
    if bigram in _COMMON_BIGRAMS or ord(second) - ord(first) in (0, 1):
        return -0.75
    return 0.75 if bigram in _UNCOMMON_BIGRAMS else 3


def _score_pairs(text: str) -> list[float]:
    """Return the score of each pair of adjacent characters. The start of a CamelCase word counts as a separator."""
    scores = [_score_pair(first, second) for first, second in pairwise(text)]
    for boundary in _CAMEL_CASE_BOUNDARY.finditer(text):
        scores[boundary.start() - 1] = -1
    return scores


def _is_sequential(text: str) -> bool:
    """Return True if most characters repeat or follow their predecessor, as in `0000` and `1234abcd`."""
    step_count = sum(ord(second) - ord(first) in (0, 1) for first, second in pairwise(text))
    return step_count * 5 >= len(text) * 3


@lru_cache(maxsize=4096)
def _has_random_part(text: str, min_score: float) -> bool:
    text = text[:_MAX_SCORED_LENGTH]
    for hex_string in _HEX_STRING.findall(text):
        if not _is_sequential(hex_string) and not _TIMESTAMP.fullmatch(hex_string):
            return True
    scores = _score_pairs(text)
    # A long word scores far below zero, so a long run of letters and digits needs only a positive total.
    if any(sum(scores[run.start() : run.end() - 1]) > 1 for run in _LONG_RUN.finditer(text)):
        return True
    substring_scores = accumulate(scores, lambda total, score: max(0, total + score), initial=0.0)
    return max(substring_scores) >= min_score


def may_be_generated(text: str) -> bool:
    """Return True if `text` is too random to be exported when nothing else is known about it."""
    return len(text) >= _MIN_GENERATED_LENGTH and _has_random_part(text, _MIN_SUSPICIOUS_SCORE)


def looks_generated(credential: str) -> bool:
    """Return True if `credential` is random, and False for a word, a phrase or a placeholder such as `sk-1234`."""
    if len(credential) < _MIN_GENERATED_LENGTH or _EXAMPLE_VALUE.search(credential) or _is_sequential(credential):
        return False
    return _has_random_part(credential, _MIN_GENERATED_SCORE)
