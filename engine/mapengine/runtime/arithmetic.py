"""The implementations of the expression functions on numbers."""

import math
from typing import Any

from .codes import Code
from .conversions import to_integer
from .errors import BadValue
from .signatures import check_element_types
from .values import NonFinite, normalize_number

# These bound the size of the integers that `math.comb` and `round` compute.
_MAX_TRIALS = 100_000
_MIN_DECIMAL_PLACES = -400


def is_finite(value: Any) -> bool:
    """Returns whether a value is a number other than NaN or an infinity."""
    return type(value) is int or type(value) is float


def is_score(value: float | None) -> bool:
    """Like `is_finite`, but a value that is neither a number nor null is an error."""
    return value is not None and type(value) is not NonFinite


def add_numbers(left: float, right: float) -> float:
    """Adds two numbers."""
    return normalize_number(left + right)


def subtract_numbers(left: float, right: float) -> float:
    """Subtracts the second number from the first."""
    return normalize_number(left - right)


def multiply_numbers(left: float, right: float) -> float:
    """Multiplies two numbers."""
    return normalize_number(left * right)


def divide_numbers(dividend: float, divisor: float) -> float:
    """Divides the first number by the second, which must be finite and not 0."""
    _check_divisor(dividend, divisor)
    return normalize_number(dividend / divisor)


def floor_divide_numbers(dividend: float, divisor: float) -> float:
    """Divides and rounds down, as Python's `//` does."""
    _check_divisor(dividend, divisor)
    return normalize_number(dividend // divisor)


def compute_remainder(dividend: float, divisor: float) -> float:
    """Returns the remainder of a division, as Python's `%` does."""
    _check_divisor(dividend, divisor)
    return normalize_number(dividend % divisor)


def _check_divisor(dividend: float, divisor: float) -> None:
    if divisor == 0 or type(divisor) is NonFinite:
        raise BadValue(f"Cannot divide by {divisor}.", dividend, code=Code.ARGUMENT_VALUE)


def compute_absolute_value(number: float) -> float:
    return normalize_number(abs(number))


def round_number(number: float, decimal_places: float | None = None) -> float:
    """Rounds to an integer, or to a number of decimal places. A tie rounds to the even digit."""
    if not is_finite(number):
        raise BadValue(f"Cannot round {number}.", code=Code.ARGUMENT_VALUE)
    if decimal_places is None:
        return round(number)
    return round(number, max(_MIN_DECIMAL_PLACES, to_integer(decimal_places)))


def clamp_number(number: float, minimum: float = 0, maximum: float = 1) -> float:
    """Limits a number to a minimum and a maximum, by default 0 and 1. NaN is an error."""
    if isinstance(number, float) and math.isnan(number):
        raise BadValue("Cannot clamp NaN.", hint="Test the value with `is_finite` first.", code=Code.ARGUMENT_VALUE)
    if number < minimum:
        return minimum
    return maximum if number > maximum else number


def compute_sum(numbers: list[Any]) -> float:
    return normalize_number(sum(check_element_types("sum", numbers, "number")))


def compute_mean(numbers: list[Any]) -> float | None:
    if not numbers:
        return None
    return normalize_number(sum(check_element_types("avg", numbers, "number")) / len(numbers))


def estimate_pass_at_k(trials: float, passes: float, k: float) -> float | None:
    """Given trials, passes and k, returns the probability that at least one of k trials passes. Null if k > trials."""
    all_fail_probability = estimate_pass_hat_k(trials, trials - passes, k)
    return None if all_fail_probability is None else 1 - all_fail_probability


def estimate_pass_hat_k(trials: float, passes: float, k: float) -> float | None:
    """Given trials, passes and k, returns the probability that all of k trials pass. Null if k > trials."""
    trials, passes, k = map(to_integer, (trials, passes, k))
    if not 0 <= passes <= trials <= _MAX_TRIALS or k < 1:
        message = f"The arguments must satisfy 0 <= passes <= trials <= {_MAX_TRIALS:,} and k >= 1."
        raise BadValue(message, [trials, passes, k], code=Code.ARGUMENT_VALUE)
    if k > trials:
        return None
    return math.comb(passes, k) / math.comb(trials, k)
