"""Which of a scenario's materials are the brain, and which the scalp."""

import re
import warnings
from collections.abc import Mapping, Sequence

import numpy as np

from mcsim.errors import InputError, RunWarning
from mcsim.sensitivities.bins import Bins
from mcsim.sensitivities.surfaces import BRAIN, KINDS, SCALP
from mcsim.words import listed

Tissues = str | Sequence[str] | Mapping[str, str | Sequence[str]]

BRAIN_NAME = re.compile(
    r"(?<!non)(?<!non.)brain|cortex|gr[ae]y|white|cerebell|(?<![a-z])[gw]m(?![a-z])", re.I
)
SCALP_NAME = re.compile(r"scalp|skin", re.I)
OTHER_NAME = re.compile(r"skull|bone|csf|spinal|ventricle|dura|air|sinus", re.I)
SAMPLE = 200


def default_tissues(bins: Bins, consequence: str) -> dict[str, list[str]] | None:
    """The materials of each kind, or none if no name is a brain's.

    If the result has no map of them, it warns of the `consequence` and gives None.
    """
    names = list(bins.probe.scenario["materials"])
    brain = [name for name in names if BRAIN_NAME.search(name)]
    if not brain:
        return {}
    scalp = [name for name in names if SCALP_NAME.search(name) and name not in brain]
    try:
        bins.made_of(brain)
        unknown = [n for n in names if n not in (*brain, *scalp) and not OTHER_NAME.search(n)]
        brain += [name for name in unknown if _is_embedded(bins, name, brain)]
    except InputError as error:
        warnings.warn(f"{error}. So {consequence}", RunWarning, stacklevel=4)
        return None
    return {BRAIN: brain, SCALP: scalp or [name for name in names if name not in brain]}


def chosen_tissues(bins: Bins, tissues: Tissues, kind: str) -> dict[str, list[str]]:
    """Names that are not given by kind are for `kind`."""
    given = tissues if isinstance(tissues, Mapping) else {kind: tissues}
    if not given.keys() <= set(KINDS):
        raise InputError(f"tissues has the keys {listed(given)}; it takes brain and scalp")
    chosen = {
        key: [names] if isinstance(names, str) else list(names) for key, names in given.items()
    }
    materials = bins.probe.scenario["materials"]
    for name in (name for names in chosen.values() for name in names if name not in materials):
        raise InputError(f"the result has no material {name!r}; it has {listed(materials)}")
    return chosen


def _is_embedded(bins: Bins, name: str, brain: list[str]) -> bool:
    """Whether a material, such as a lesion or an activation, lies mostly within the brain.

    A layer on the brain has it on one side only, unless it is the outermost, with the optodes.
    """
    is_own = bins.made_of([name])
    if is_own.all() or not is_own.any():
        return False
    if bins.nearest(np.concatenate(bins.probe.positions), among=is_own)[0].min() < bins.width:
        return False
    sample = bins.centres(np.random.default_rng(0).choice(np.flatnonzero(is_own), SAMPLE))
    return bool(bins.made_of(brain)[bins.nearest(sample, among=~is_own)[1]].mean() > 2 / 3)
