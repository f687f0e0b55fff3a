"""What several entry points assume unless they are told otherwise."""

import operator
import secrets

MAX_STEPS = 10_000
RECALL = 16


def as_seed(seed: int | None) -> int:
    """A new one for `None`."""
    if seed is None:
        return secrets.randbits(64)
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"`seed` must be from 0 to 2**64 - 1, not {seed}")
    return operator.index(seed)
