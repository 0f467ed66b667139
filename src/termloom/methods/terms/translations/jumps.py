"""The hidden Markov model of word order (Vogel, Ney and Tillmann, 1996), for a batch of units.

Each word of one side is explained by a word of the other side, or by none. The model knows how
far that explaining word usually lies from the one before it.
"""

import numpy as np
from numpy.typing import NDArray

from termloom.text.tokens import Flags

Floats = NDArray[np.float32]

# Longer jumps, forwards or backwards, are counted together. Each gets a share of that count.
LONGEST_JUMP = 7
LONG_JUMP_SHARE = 0.15
_JUMPS = np.arange(-LONGEST_JUMP, LONGEST_JUMP + 1)
# Before anything is learnt, the next word is likeliest.
INITIAL_JUMPS = (1 / (1 + np.abs(_JUMPS - 1)) ** 1.5).astype(np.float32)


def posteriors(
    fit: Floats, unexplained: float, present: Flags, jumps: Floats
) -> tuple[Floats, Floats]:
    """The probability of each link, and the expected number of jumps of each length.

    `fit` and the result are [explained word, unit, explaining word]. `unexplained` is the fit of
    any word to no word, and `present` is false where the explaining side is padded.
    """
    fit = np.ascontiguousarray(fit)
    steps, _, width = fit.shape
    places = np.arange(width)
    jump = (places - places[:, None]).clip(-LONGEST_JUMP, LONGEST_JUMP) + LONGEST_JUMP
    far = (jump == 0) | (jump == 2 * LONGEST_JUMP)
    move = jumps[jump] * np.where(far, LONG_JUMP_SHARE, 1).astype(np.float32)
    leaving = 1 / (present.astype(np.float32) @ move.T)
    ones = np.ones(width, np.float32)

    # The forward pass. A word that nothing explains leaves the position where it was.
    before, linked = np.empty_like(fit), np.empty_like(fit)
    scale = np.empty(fit.shape[:2], np.float32)
    state = present * (1 / (1 + places.astype(np.float32)) ** 2)
    for step in range(steps):
        np.multiply(state, leaving, out=before[step])
        np.multiply(before[step] @ move if step else state, fit[step], out=linked[step])
        state = linked[step] + state * unexplained
        scale[step] = 1 / (state @ ones)
        state *= scale[step, :, None]

    # The backward pass.
    rest, moves = np.ones_like(state), np.zeros_like(move)
    for step in reversed(range(steps)):
        rest *= scale[step, :, None]
        linked[step] *= rest
        if step:
            arriving = rest * fit[step]
            moves += before[step].T @ arriving
            rest = (arriving @ move.T) * leaving + rest * unexplained
    counts = np.bincount(jump.ravel(), (moves * move).ravel(), len(_JUMPS))
    return linked, counts.astype(np.float32)
