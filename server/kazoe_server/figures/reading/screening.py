"""A quick look at the characters around a quantity, which spares most text from the network."""

import math
import re
from collections.abc import Mapping
from itertools import repeat

from kazoe_server.figures.reading.quantities import Quantity, significant_digits

WORTH_READING = 0.14
"""A sentence is read if one of its quantities is so likely to be a level."""
LEAST_PROBABILITY = 0.04
"""Below it, a quantity gets no second look even then."""

_DIGIT = re.compile("[0-9]")
_REACH = 12  # characters


def screening_features(sentence: str, quantity: Quantity) -> list[str]:
    unit = quantity.unit
    left = _DIGIT.sub(
        "0", sentence[max(quantity.expression_start - _REACH, 0) : quantity.expression_start]
    )
    right = _DIGIT.sub("0", sentence[quantity.end : quantity.end + _REACH])
    size = f"{magnitude(quantity.value)} {min(significant_digits(quantity.value), 4)}"
    return [
        "bias",
        f"unit {unit}",
        f"size {size}",
        f"size {size} {unit}",
        f"then {unit} {right[:1]}",
        *(f"left {left[-length:]}" for length in (1, 2, 3)),
        *(f"right {right[:length]}" for length in (1, 2, 3, 4)),
        *(f"before {left[at : at + 2]}" for at in range(len(left) - 1)),
        *(f"after {right[at : at + 2]}" for at in range(len(right) - 1)),
    ]


def level_probability(sentence: str, quantity: Quantity, weights: Mapping[str, float]) -> float:
    """By logistic regression."""
    score = sum(map(weights.get, screening_features(sentence, quantity), repeat(0.0)))
    return 0.5 + 0.5 * math.tanh(score / 2)


def magnitude(value: float) -> int:
    """The number of digits before the point, up to 14."""
    return min(len(str(int(abs(value)))), 14) if abs(value) >= 1 else 0
