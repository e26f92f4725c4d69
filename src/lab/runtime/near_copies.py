"""Measures the share of sealed items that the development items all but hold, which no split by content can prevent.

A copy has the same answer, and is nearer than chance or a crowd of similar items explains.
"""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

Json = dict[str, Any]

SAMPLE = 400
MOST_COPIES = 10
# The most likely that some development item would be so near by luck, were its cells or words independent.
CHANCE = 0.01
# In spreads: how far a copy's cell or average pixel may stray, and how many times farther all other items must be.
CELL_JITTER, CELL_GAP = 0.05, 8.0
PIXEL_JITTER, PIXEL_GAP = 0.15, 4.0
ID_LIKE = 0.95
FEW_VALUES = 32
# So few rows are quicker to compare whole than column by column.
FEW_LEFT = 100
SAME_WORDS = 0.85
PASSAGE = 100
LINE_FIELDS = 3


def share(found: Json) -> float | None:
    """`found` is what a harness's `split_items` gives. None where there is nothing to compare."""
    copied = KINDS[found["kind"]](**{name: value for name, value in found.items() if name != "kind"})
    return round(sum(copied) / len(copied), 3) if copied else None


def _sample(positions: np.ndarray) -> np.ndarray:
    count = min(SAMPLE, len(positions))
    return positions[np.arange(count) * len(positions) // max(count, 1)]


def _stands_apart(distances: np.ndarray, jitter: float, gap: float) -> bool:
    """Whether a few are within `jitter`, and the rest `gap` times as far as those."""
    nearest = np.append(np.sort(distances), np.inf)[: MOST_COPIES + 1]
    return bool(((nearest[:-1] <= jitter) & (nearest[1:] > gap * nearest[:-1])).any())


def _rows(columns: list[Json], target: Json, sealed: np.ndarray) -> list[bool]:
    kept = [column for column in columns if not _is_id_like(column)] or columns
    cells = np.array([_in_spreads(column) for column in kept])
    known, answers = cells[:, ~sealed].copy(order="C"), _in_spreads(target)
    known_answers, ordered = answers[~sealed], np.sort(known, axis=1)
    coarse = (np.diff(ordered, axis=1) > 0).sum(axis=1) < FEW_VALUES

    def is_copy(row: int) -> bool:
        if not len(_within(known, cells[:, row], CELL_JITTER)):
            return False
        near = _within(known, cells[:, row], CELL_JITTER * CELL_GAP)
        distances = np.abs(known[:, near] - cells[:, row, None]).max(axis=0)
        if not _stands_apart(distances, CELL_JITTER, CELL_GAP):
            return False
        if abs(known_answers[near[distances.argmin()]] - answers[row]) > CELL_JITTER:
            return False
        if distances.min() == 0:
            # Beside rows that differ in one category only, an equal row is just a common kind of row.
            differing = known != cells[:, row, None]
            if differing[:, differing.sum(axis=0) == 1][coarse].any():
                return False
        reach = np.array([-1, 1]) * (distances.min() + 1e-9)
        alike = [np.ptp(column.searchsorted(cell + reach)) for column, cell in zip(ordered, cells[:, row], strict=True)]
        return bool(len(known_answers) * np.prod(np.array(alike) / len(known_answers)) < CHANCE)

    return [is_copy(row) for row in _sample(np.flatnonzero(sealed))]


def _within(columns: np.ndarray, row: np.ndarray, reach: float) -> np.ndarray:
    """The positions that are within reach of the row in every column."""
    near = np.flatnonzero(np.abs(columns[0] - row[0]) <= reach)
    for start in range(1, len(row)):
        if len(near) <= FEW_LEFT:
            return near[(np.abs(columns[start:, near] - row[start:, None]) <= reach).all(axis=0)]
        near = near[np.abs(columns[start, near] - row[start]) <= reach]
    return near


def _is_id_like(column: Json) -> bool:
    """Different in nearly every row, and a name, a whole number, or rising through the file as a clock does."""
    values = [value for value in column["values"] if value is not None]
    if len(set(values)) < ID_LIKE * len(column["values"]):
        return False
    if column["type"] != "number":
        return True
    numbers = np.array(values, np.float64)
    return bool((numbers == np.rint(numbers)).all() or (np.diff(numbers) >= 0).all())


def _in_spreads(column: Json) -> np.ndarray:
    """Different categories are at least one apart, and a missing number is that far from all others."""
    if str in map(type, column["values"]):
        plain = ["".join(_plain(value or "").split()) for value in column["values"]]
        return np.unique(plain, return_inverse=True)[1].astype(np.float64)
    numbers = np.ma.masked_invalid(np.array(column["values"], np.float64))
    if not numbers.count():
        return np.zeros(len(numbers))
    scaled = (numbers - numbers.min()) / (numbers.std() or 1.0)
    return np.asarray(scaled.filled(-1.0))


def _images(pixels: np.ndarray, labels: np.ndarray, sealed: np.ndarray) -> list[bool]:
    flat, known, chosen = pixels.reshape(len(pixels), -1), np.flatnonzero(~sealed), _sample(np.flatnonzero(sealed))
    if not len(chosen) or not len(known):
        return []
    sought = flat[chosen].astype(np.float64)
    squares = []
    for some in np.array_split(known, math.ceil(len(known) * flat.shape[1] / 2**22)):
        seen = flat[some].astype(np.float64)
        squares.append((sought**2).sum(axis=1)[:, None] + (seen**2).sum(axis=1) - 2 * sought @ seen.T)
    distances = np.sqrt(np.hstack(squares) / (sought.var(axis=0).sum() or 1.0))
    return [
        bool(labels[known[own.argmin()]] == labels[image]) and _stands_apart(own, PIXEL_JITTER, PIXEL_GAP)
        for image, own in zip(chosen, distances, strict=True)
    ]


def _texts(texts: Sequence[str], labels: Sequence[Any], sealed: np.ndarray) -> list[bool]:
    """Words count by their rarity, so that items which share only a template are far apart."""
    words = [set(re.findall(r"[^\W_]+", _plain(text))) for text in texts]
    counts = Counter(word for own in words for word in own)
    weight = {word: math.log(len(texts) / count) for word, count in counts.items()}
    for own in words:
        # An id, or a typo, is a word that no other item has.
        own.difference_update(sorted(word for word in own if counts[word] == 1)[: 1 + len(own) // 20])
    holders = defaultdict(list)
    for position in np.flatnonzero(~sealed):
        for word in words[position]:
            holders[word].append(position)
    postings = {word: np.array(positions) for word, positions in holders.items()}
    totals = np.array([math.fsum(weight[word] for word in own) for own in words])

    def is_copy(position: int) -> bool:
        shared = np.zeros(len(texts))
        for word in sorted(words[position] & postings.keys()):
            shared[postings[word]] += weight[word]
        alike = np.flatnonzero(shared > SAME_WORDS * (totals + totals[position] - shared))
        telling = alike[shared[alike] > math.log(len(texts) / CHANCE)]
        return len(alike) <= MOST_COPIES and any(labels[other] == labels[position] for other in telling)

    return [is_copy(position) for position in _sample(np.flatnonzero(sealed))]


def _passages(development: str, sealed: str) -> list[bool]:
    known, text = (" ".join(_plain(portion).split()) for portion in (development, sealed))
    starts = _sample(np.arange(0, len(text) - PASSAGE + 1, PASSAGE))
    return [text[start : start + PASSAGE] in known for start in starts]


def _lines(development: list[str], sealed: list[str]) -> list[bool]:
    """Of files. First lines are headers, and a file whose lines often repeat, such as one of labels, tells nothing."""
    files = (list(_records(text))[1:] for text in sealed)
    sought = [line for lines in files if len(set(lines)) >= ID_LIKE * len(lines) for line in lines]
    if not sought:
        return []
    known = set(sought).intersection(line for text in development for line in _records(text))
    return [line in known for line in sought]


def _records(text: str) -> Iterator[str]:
    lines = (re.findall(r"[\w.+-]+", line) for line in _plain(text).splitlines())
    return (" ".join(fields) for fields in lines if len(fields) >= LINE_FIELDS)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


KINDS: dict[str, Callable[..., list[bool]]] = {
    "rows": _rows,
    "images": _images,
    "texts": _texts,
    "passages": _passages,
    "lines": _lines,
}
