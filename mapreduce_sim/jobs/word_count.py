"""Count how often each word appears. A word is a run of letters, and its case is kept."""

import re
from unicodedata import category, normalize

ASCII_WORD = re.compile("[A-Za-z]+")
MAYBE_WORD = re.compile(r"[^\x00-\x40\x5b-\x60\x7b-\x7f]+")  # ASCII letters, and all beyond ASCII
BREAK_HINTS = re.compile("[\u00ad\u180e\u2060]")  # invisible: where a word may or may not be broken
JOINERS = "\u200c\u200d"  # invisible, and part of words in Persian and in Indian scripts


def mapper(line):
    return [(word, 1) for word in words(line)]


def reducer(word, counts):
    return (word, sum(counts))


# A sum of sums is still the sum, so each node can add up its own counts before the shuffle.
combiner = reducer


def words(line):
    """The words of a line, in any script."""
    if line.isascii():
        return ASCII_WORD.findall(line)
    found = []
    # An accented letter can be saved as one character or as two. NFC makes them the same.
    for text in MAYBE_WORD.findall(BREAK_HINTS.sub("", normalize("NFC", line))):
        found += [text] if text.isalpha() else words_with_marks(text)
    return found


def words_with_marks(text):
    """Accents and vowel signs are marks, not letters, but they belong to the letter before."""
    kept = [" "]
    for character in text:
        is_mark = category(character).startswith("M") or character in JOINERS
        in_word = character.isalpha() or (is_mark and kept[-1] != " ")
        kept.append(character if in_word else " ")
    return [word.rstrip(JOINERS) for word in "".join(kept).split()]
