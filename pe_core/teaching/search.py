"""Find places in the app from a few typed words, which may be misspelled."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process

MOST_RESULTS = 8
MOST_WORDS = 12
LEAST_LIKENESS = 75  # of two spellings, out of 100: "rotery" and "rotary" have 83
BODY_WEIGHT = 0.6  # of a match outside the title
LEAST_SCORE = 0.4
_COMMON = re.compile("an?|and|are|can|do|does|how|i|in|is|it|my|not|of|or|the|to|what|why|with")


class Entry(NamedTuple):
    title: str
    about: str  # shown under the title
    href: str
    body: str = ""  # searched, but not shown


def words_of(text: str) -> list[str]:
    """Return the words that carry a text's meaning.

    >>> words_of("Why 10,000? What is GPT-2's d_model?")
    ['10000', 'gpt2', 'd_model']
    """
    text = re.sub(r"\{\.pe-.*?\}", "", text)  # the colour of a word in a step
    joined = re.sub(r"(?<=\w)[,-](?=\d)|(?<=\b\w)-|['’]s\b", "", text.casefold())
    return [word for word in re.findall(r"\w+", joined) if not _COMMON.fullmatch(word)]


class Index:
    """Entries to search. Of two that rank equally, the earlier comes first."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = [(e, set(words_of(e.title)), set(words_of(e.body))) for e in entries]
        self._vocabulary = list({*(title | body) for _, title, body in self._entries})

    def _spellings(self, word: str) -> dict[str, float]:
        """Return the known words that `word` may be, each with its likeness from 0 to 1."""
        close = process.extract(
            word, self._vocabulary, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS, limit=None
        )
        found = {known: likeness / 100 for known, likeness, _ in close}
        if word not in found:
            return found
        # A word that is spelled right finds only itself and its plural: "sine" is not "line".
        forms = word, f"{word}s", word.removesuffix("s")
        return {known: found[known] for known in forms if known in found}

    def find(self, text: str) -> list[Entry]:
        """Return the best entries, one for each place."""
        wanted = [self._spellings(word) for word in words_of(text)[:MOST_WORDS]]
        if not wanted:
            return []
        # Of equal matches, "why cosine" wants a reason, and "cosine" the shortest title.
        ranked = [
            (-score, _asks_why(text) != _asks_why(entry.title), len(title), order, entry)
            for order, (entry, title, body) in enumerate(self._entries)
            if (score := _score(wanted, title, body)) >= LEAST_SCORE
        ]
        best: dict[str, Entry] = {}
        for *_, entry in sorted(ranked):
            best.setdefault(entry.href, entry)
        return list(best.values())[:MOST_RESULTS]


def _asks_why(text: str) -> bool:
    return text.casefold().startswith("why")


def _score(wanted: Sequence[Mapping[str, float]], title: set[str], body: set[str]) -> float:
    """Return how well the wanted words are matched, on average, from 0 to 1."""

    def likeness(spellings: Mapping[str, float], words: set[str]) -> float:
        return max((spellings[word] for word in spellings.keys() & words), default=0)

    matches = [max(likeness(each, title), BODY_WEIGHT * likeness(each, body)) for each in wanted]
    return sum(matches) / len(matches)
