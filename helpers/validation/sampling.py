"""R's `set.seed` and `sample`: the same draws on every machine and NumPy version."""

import random
from functools import lru_cache

import numpy as np

from helpers.errors import DataError
from helpers.formula.columns import Array

# R fills the generator's state by repeating s -> 69069 s + 1. After k steps that is _POWERS[k] s + _SUMS[k].
_POWERS = np.cumprod(np.full(675, 69069, np.uint32), dtype=np.uint32)
_SUMS = np.cumsum(_POWERS, dtype=np.uint32) - _POWERS + np.uint32(1)


def sample(seed: int, n: int, size: int) -> Array:
    """`size` different positions below `n`: R's `set.seed(seed); sample(n, size) - 1`."""
    if not isinstance(seed, int | np.integer):
        raise DataError(f"The seed must be a whole number, not {seed!r}.")
    return (_remembered if size <= 1000 else _draw)(int(seed), int(n), int(size)).copy()


def _draw(seed: int, n: int, size: int) -> Array:
    twister, key = random.Random(0), (_POWERS * np.uint32(seed % 2**32) + _SUMS)[51:]
    twister.setstate((3, (*key.tolist(), 624), None))
    pool, drawn, top = list(range(n)), [], twister.getrandbits
    for left in range(n, n - size, -1):
        bits = (left - 1).bit_length()
        mask, j = (1 << bits) - 1, left
        while j >= left:
            j = (top(16) if bits < 16 else top(16) << 16 | top(16)) & mask
        drawn.append(pool[j])
        pool[j] = pool[left - 1]
    return np.array(drawn, int)


_remembered = lru_cache(maxsize=1024)(_draw)  # models are compared on the same folds and splits
