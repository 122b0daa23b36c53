"""A figure is one of our estimates beside its independent answer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace


def student_tail(size: float, freedom: float) -> float:
    """The chance that Student's t is beyond this on either side, by Wallace's approximation."""
    if math.isfinite(freedom):
        shrink = (8 * freedom + 1) / (8 * freedom + 3)
        size = shrink * math.sqrt(freedom * math.log1p(size**2 / freedom))
    return math.erfc(size / math.sqrt(2))


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float = 0.0
    freedom: float = math.inf  # one less than the batches or runs that gave the error

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, self.error * factor, self.freedom)

    def plus(self, other: "Estimate") -> "Estimate":
        """Adds shares of one history's weight. They compete, so this error is a little generous."""
        error = math.hypot(self.error, other.error)
        return Estimate(self.value + other.value, error, min(self.freedom, other.freedom))

    @property
    def is_bright(self) -> bool:
        """With fewer than some 400 hits, an error is too skewed to trust far out."""
        return 20 * self.error < self.value


@dataclass(frozen=True)
class Reference(Estimate):
    allowance: float = 0.0  # how far another code's model may lie from the truth

    @staticmethod
    def spread(values: Sequence[float], margin: float, error: float = 0.0) -> "Reference":
        """The range of several models, widened by the share `margin`."""
        middle, reach = (max(values) + min(values)) / 2, (max(values) - min(values)) / 2
        return Reference(middle, error, allowance=reach + margin * middle)


@dataclass(frozen=True)
class Figure:
    quantity: str
    ours: Estimate
    reference: Reference
    bin: int | None = None  # its place in a profile
    # A figure that may be 0 or negative, such as Stokes's Q, is measured against this one.
    whole: "Figure | None" = None

    def is_testable(self, histories: int) -> bool:
        """Whether both sides have enough hits. A total that is dark but should not be, has."""
        if self.whole:
            return self.whole.ours.is_bright and self.whole.reference.is_bright
        if not self.reference.is_bright:
            return False
        return self.ours.is_bright or (self.bin is None and self.reference.value * histories > 1e3)

    def part(self, quantity: str, ours: Estimate, answer: float) -> "Figure":
        """A figure that is measured against this one, and whose answer is known as closely."""
        return Figure(quantity, ours, replace(self.reference, value=answer), self.bin, self)

    @property
    def label(self) -> str:
        return self.quantity if self.bin is None else f"{self.quantity}[{self.bin}]"

    @property
    def error(self) -> float:
        return math.hypot(self.ours.error, self.reference.error)

    @property
    def size(self) -> float:
        return (self.whole or self).reference.value

    @property
    def relative_difference(self) -> float:
        return (self.ours.value - self.reference.value) / self.size

    @property
    def distance(self) -> float:
        """Ours less the reference, in standard errors of that difference."""
        difference = self.ours.value - self.reference.value
        return difference / self.error if self.error else math.copysign(math.inf, difference)

    @property
    def excess(self) -> float:
        """The size of the distance that the allowance does not cover."""
        beyond = abs(self.ours.value - self.reference.value) - self.reference.allowance
        if beyond <= 0:
            return 0.0
        return beyond / self.error if self.error else math.inf

    @property
    def p_value(self) -> float:
        """The chance of such an excess in a correct program, by Welch's test."""
        if math.isinf(self.excess):
            return 0.0
        doubt = sum(side.error**4 / side.freedom for side in (self.ours, self.reference))
        return student_tail(self.excess, self.error**4 / doubt if doubt else math.inf)


def profile(
    quantity: str, ours: Sequence[Estimate], references: Sequence[Reference], stride: int = 1
) -> list[Figure]:
    """The references are of every stride-th bin."""
    return [
        Figure(quantity, ours[index * stride], reference, index * stride)
        for index, reference in enumerate(references)
    ]
