"""R's `set.seed` and `sample`: the same draws on every machine and NumPy version."""

import random

import numpy as np

from helpers.errors import DataError
from helpers.formula.columns import Array

# R fills the generator's state by repeating s -> 69069 s + 1. After k steps that is _POWERS[k] s + _SUMS[k].
_POWERS = np.cumprod(np.full(675, 69069, np.uint32), dtype=np.uint32)
_SUMS = np.cumsum(_POWERS, dtype=np.uint32) - _POWERS + np.uint32(1)


class Sampler:
    """The stream of draws that follows `set.seed(seed)`."""

    def __init__(self, seed: int) -> None:
        if not isinstance(seed, int | np.integer):
            raise DataError(f"The seed must be a whole number, not {seed!r}.")
        self._twister, key = random.Random(0), (_POWERS * np.uint32(int(seed) % 2**32) + _SUMS)[51:]
        self._twister.setstate((3, (*key.tolist(), 624), None))

    def sample(self, n: int, size: int) -> Array:
        """`size` different positions below `n`: R's `sample(n, size) - 1`."""
        pool, drawn, top = list(range(n)), [], self._twister.getrandbits
        for left in range(n, n - size, -1):
            bits = (left - 1).bit_length()
            mask, j = (1 << bits) - 1, left
            while j >= left:
                j = (top(16) if bits < 16 else top(16) << 16 | top(16)) & mask
            drawn.append(pool[j])
            pool[j] = pool[left - 1]
        return np.array(drawn, int)
