"""Names for array types, and division that leaves empty groups undefined."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.intp]  # 32 bits in WebAssembly: convert to float before multiplying counts
type Bools = NDArray[np.bool_]
type Times = NDArray[np.datetime64]
type Seed = int | np.random.Generator


def ratio(top: Floats, bottom: Floats | Ints, otherwise: float = np.nan) -> Floats:
    """`otherwise` where `bottom` is not positive."""
    quotient = np.full(np.broadcast(top, bottom).shape, otherwise)
    np.divide(top, bottom, out=quotient, where=bottom > 0)
    return quotient
