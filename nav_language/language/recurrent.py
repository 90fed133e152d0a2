"""A two-way LSTM in NumPy, which both readers run."""

import numpy as np
from scipy.special import expit

from nav_language.world.geometry import Floats


def two_way_lstm(inputs: Floats, driving: Floats, recurrent: Floats, bias: Floats) -> Floats:
    """The weights of the forward and the backward pass lie side by side on their first axis."""
    size = recurrent.shape[1]
    driven = np.stack([inputs, inputs[::-1]]) @ driving + bias[:, None]
    outputs = np.empty((2, len(inputs), size), np.float32)
    hidden = cell = np.zeros((2, 1, size), np.float32)
    for word in range(len(inputs)):
        raw = driven[:, word : word + 1] + hidden @ recurrent
        gates = expit(raw)
        fresh = np.tanh(raw[..., 2 * size : 3 * size])
        cell = gates[..., size : 2 * size] * cell + gates[..., :size] * fresh
        outputs[:, word : word + 1] = hidden = gates[..., 3 * size :] * np.tanh(cell)
    return np.hstack([outputs[0], outputs[1, ::-1]])
