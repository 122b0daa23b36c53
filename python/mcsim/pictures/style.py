"""What a user may choose about how pictures are drawn."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from mcsim.errors import InputError

# A bin whose standard error is above this share of its value starts to fade.
NOISY = 0.3
MOST_LINES = 20


@dataclass(frozen=True)
class Style:
    """`mcsim.plot` says what each means."""

    log: bool | None = None
    anatomy: bool = True
    optodes: bool = True
    crop: bool = True
    fade: bool | float = True
    isodose: bool | Sequence[float] | None = None
    contours: Sequence[float] = ()
    ranged: Collection[str] = ()  # The axes whose range the user has chosen, which stay whole.

    def __post_init__(self) -> None:
        if not isinstance(self.percents, Iterable) or not isinstance(self.contours, Iterable):
            raise InputError("isodose and contours take a list of numbers, such as [90, 50]")
        if not isinstance(self.fade, bool) and not 0 < self.fade < 1:
            raise InputError(f"fade takes a relative error between 0 and 1, not {self.fade:g}")
        if not all(0 < percent <= 100 for percent in self.percents):
            raise InputError("isodose takes percentages of the peak, above 0 and up to 100")
        if not all(map(math.isfinite, self.contours)):
            raise InputError("contours takes finite numbers, in the tally's unit")
        if len(self.percents) and len(self.contours):
            raise InputError("give either isodose or contours, not both")
        if len(self.percents) + len(self.contours) > MOST_LINES:
            raise InputError(f"a map takes at most {MOST_LINES} isodose lines or contours")

    @property
    def percents(self) -> Sequence[float]:
        """The isodose levels that the user has chosen."""
        return () if self.isodose is None or isinstance(self.isodose, bool) else self.isodose

    @property
    def asks_for_lines(self) -> bool:
        return bool(len(self.contours) or len(self.percents) or self.isodose is True)

    @property
    def noisy(self) -> float:
        return NOISY if isinstance(self.fade, bool) else self.fade
