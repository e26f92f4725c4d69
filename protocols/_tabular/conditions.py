"""Which rows a trial gets, and what a condition does to them.

No draw depends on the arm or the level, so arms pair, and a harder level extends a milder one. Only the training
rows' draws depend on the seed.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from table import Rows, Table

SUBSAMPLE = 0.9
KEPT_PER_CLASS = 2
OUTLIER_SPREADS = 10.0

Role = Literal["training", "validation", "sealed"]


@dataclass(frozen=True)
class Draw:
    table: Table
    value: float
    random: np.random.Generator


@dataclass(frozen=True)
class Sampler:
    """Gives rows as the method will see them, in an order that says nothing of their targets."""

    table: Table
    condition: str | None
    value: float

    def training(self, final: bool, seed: int, max_rows: int) -> Rows:
        table = self.table
        rows = self._shuffled(~table.sealed if final else ~table.sealed & ~table.validation, "training", seed)
        return self._treat(_keep_share(table, _stratified(table, rows), SUBSAMPLE), max_rows, "training", seed)

    def validation(self) -> Rows:
        rows = self._shuffled(self.table.validation, "validation")
        return self._treat(_stratified(self.table, rows), len(rows), "validation")

    def sealed(self) -> Rows:
        rows = self._shuffled(self.table.sealed, "sealed")
        return self._treat(rows, len(rows), "sealed")

    def _shuffled(self, chosen: np.ndarray, role: Role, seed: int | None = None) -> Rows:
        return self.table.rows.take(self.table.random("subsample", role, seed).permutation(np.flatnonzero(chosen)))

    def _treat(self, rows: Rows, limit: int, role: Role, seed: int | None = None) -> Rows:
        rows = at_prevalence(rows, self.value, limit) if self.condition == "imbalance" else rows.first(limit)
        if self.condition is not None and self.condition != "imbalance":
            change, roles = CHANGES[self.condition]
            if role in roles:
                rows = change(rows, Draw(self.table, self.value, self.table.random(self.condition, role, seed)))
        return rows.take(self.table.random("order", role, seed).permutation(len(rows)))


def _stratified(table: Table, rows: Rows) -> Rows:
    """An order whose every beginning has the classes in proportion, and a few rows of each before any more."""
    priority = np.zeros(len(rows))
    for label in range(table.classes):
        members = np.flatnonzero(rows.targets == label)
        rank = np.arange(len(members))
        priority[members] = np.where(rank < KEPT_PER_CLASS, rank - KEPT_PER_CLASS, (rank + 0.5) / max(1, len(members)))
    return rows.take(np.argsort(priority, kind="stable"))


def _keep_share(table: Table, rows: Rows, share: float) -> Rows:
    """The rows must be in their stratified order."""
    floor = np.minimum(np.bincount(rows.targets), KEPT_PER_CLASS).sum() if table.classes else KEPT_PER_CLASS
    return rows.first(max(int(floor), round(share * len(rows))))


def at_prevalence(rows: Rows, prevalence: float, limit: int) -> Rows:
    positive, negative = np.flatnonzero(rows.targets == 1), np.flatnonzero(rows.targets == 0)
    total = int(min(len(positive) / prevalence, len(negative) / (1 - prevalence), limit) + 1e-9)
    positives = round(total * prevalence)
    return rows.take(np.concatenate([positive[:positives], negative[: total - positives]]))


def _some_rows(rows: Rows, draw: Draw) -> np.ndarray:
    return draw.random.permutation(len(rows)) < round(draw.value * len(rows))


def _label_noise(rows: Rows, draw: Draw) -> Rows:
    classes = draw.table.classes
    if not classes:
        noise = draw.random.standard_normal(len(rows)) * draw.value * draw.table.development_targets.std()
        return replace(rows, targets=rows.targets + noise)
    changed = _some_rows(rows, draw)
    others = (rows.targets + draw.random.integers(1, max(2, classes), len(rows))) % classes
    return replace(rows, targets=np.where(changed, others, rows.targets))


def _fewer_rows(rows: Rows, draw: Draw) -> Rows:
    return _keep_share(draw.table, rows, draw.value)


def _missing_values(rows: Rows, draw: Draw) -> Rows:
    origin = draw.table.origin
    blank = draw.random.random((len(rows), origin[-1] + 1)) < draw.value
    return replace(rows, features=np.where(blank[:, origin], np.nan, rows.features))


def _irrelevant_features(rows: Rows, draw: Draw) -> Rows:
    noise = draw.random.standard_normal((round(draw.value * (draw.table.origin[-1] + 1)), len(rows)))
    return replace(rows, features=np.hstack([rows.features, noise.T]))


def _outliers(rows: Rows, draw: Draw) -> Rows:
    corrupted = _some_rows(rows, draw)
    noise = draw.random.standard_normal(rows.features.shape) * OUTLIER_SPREADS * draw.table.spread
    return replace(rows, features=rows.features + noise * corrupted[:, None])


def _target_outliers(rows: Rows, draw: Draw) -> Rows:
    corrupted = _some_rows(rows, draw)
    noise = draw.random.standard_normal(len(rows)) * OUTLIER_SPREADS * draw.table.development_targets.std()
    return replace(rows, targets=rows.targets + noise * corrupted)


def _shift(rows: Rows, draw: Draw) -> Rows:
    table = draw.table
    direction = table.random("shift").choice([-1.0, 1.0], len(table.spread))
    return replace(rows, features=rows.features + draw.value * direction * table.spread * table.numeric)


CHANGES: dict[str, tuple[Callable[[Rows, Draw], Rows], tuple[Role, ...]]] = {
    "label-noise": (_label_noise, ("training", "validation")),
    "fewer-rows": (_fewer_rows, ("training", "validation")),
    "missing-values": (_missing_values, ("training", "validation", "sealed")),
    "irrelevant-features": (_irrelevant_features, ("training", "validation", "sealed")),
    "outliers": (_outliers, ("training",)),
    "target-outliers": (_target_outliers, ("training", "validation")),
    "shift": (_shift, ("validation", "sealed")),
}
