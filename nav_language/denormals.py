"""A processor setting that speeds up training, and that must not outlast it."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def denormals_flushed() -> Iterator[None]:
    """While it holds, SciPy's k-d tree overflows the stack on points that coincide at zero."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
