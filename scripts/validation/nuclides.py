"""Neutrons of continuous energy in made-up nuclides, where a formula gives the answer.

Energies are in eV. Every nuclide has 1 atom for each barn and cm, so its barns are also its cross
section in 1/cm. All but the last problem are in an endless medium.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from validation import toy_nuclides as toy
from validation.closed_forms import matches
from validation.figures import Figure, Reference, profile
from validation.neutrons import NEUTRONS
from validation.problem import Keys, Problem, endless, layers, tally
from validation.references import exact
from validation.result import BATCHES, Result

ELASTIC, FISSION, CAPTURE = 2, 18, 102  # ENDF's numbers of these reactions
SOURCE = 1e7
EV_IN_KEV, NS_IN_S = 1e3, 1e9  # Results are for each keV and each ns.
LIGHT_SPEED = 29.9792458  # cm/ns
NEUTRON_MASS = 939.56542e6

ABSORBER = 0.25  # barns of B10, at every energy
BLACK_BELOW = [1e-5, 999, 1000, 2e7], [100, 100, 0, 0]  # Cd113 and U235 take all below 1 keV.
RESONANCE, HALF_WIDTH, PEAK = 1e5, 2e4, 30  # U238 absorbs in a triangle, whose peak is in barns.
FUEL = 0.1  # barns of fission in Pu239, at every energy
PROMPT, DELAYED, DECAY_RATE = 2.0, 0.5, 10  # Pu239 gives so many neutrons. The rate is in 1/s.
BANDS = [0.2, 0.8, 5]  # U234's equally likely barns


def write_library(folder: Path) -> None:
    """Writes the nuclides. Those that absorb do not scatter."""
    library = folder / "nuclides"
    library.mkdir()
    for name, mass in ("H1", 1), ("C12", 12):
        scatters = {ELASTIC: (1, toy.neutrons(toy.elastic()))}
        toy.write_nuclide(library, name, mass, toy.EVERYWHERE, scatters)
    toy.write_gas(library, "He4", 4)
    toy.write_nuclide(library, "B10", 10, toy.EVERYWHERE, {CAPTURE: (ABSORBER,)})

    energies, black = BLACK_BELOW
    fast = toy.tabulated([([2e6, 3e6], [1, 1])] * 2)
    prompt, delayed = toy.neutrons(fast, PROMPT), toy.neutrons(fast, DELAYED, DECAY_RATE)
    toy.write_nuclide(library, "Cd113", 113, energies, {CAPTURE: (black,)})
    toy.write_nuclide(library, "U235", 233, energies, {FISSION: (black, prompt)}, nu=PROMPT)
    splits = {FISSION: (FUEL, prompt, delayed)}
    toy.write_nuclide(library, "Pu239", 237, toy.EVERYWHERE, splits, nu=PROMPT + DELAYED)

    triangle = [1e-5, RESONANCE - HALF_WIDTH, RESONANCE, RESONANCE + HALF_WIDTH, 2e7]
    toy.write_nuclide(library, "U238", 236, triangle, {CAPTURE: ([0, 0, PEAK, 0, 0],)})
    toy.write_nuclide(library, "U234", 232, toy.EVERYWHERE, {CAPTURE: (2,)}, bands=BANDS)


def medium(*nuclides: str, energy: float = SOURCE) -> Keys:
    return NEUTRONS | {
        "nuclear_data": "nuclides",
        "materials": {"m": {"nuclides": dict.fromkeys(nuclides, 1)}},
        "geometry": endless("m"),
        "source": {"type": "isotropic", "energy": f"{energy} eV"},
    }


def in_ev(edges: Sequence[float] | np.ndarray) -> Keys:
    return {"edges": [f"{edge:.12g} eV" for edge in edges]}


def for_each_kev(integral: np.ndarray, edges: np.ndarray) -> list[float]:
    """The mean of a spectrum in each bin, from its integral at the edges."""
    return list(np.diff(integral) / np.diff(edges) * EV_IN_KEV)


def hydrogen() -> Problem:
    """If a share c of collisions scatter, their density below the source E0 is c (E0/E)^c / E0."""
    total = 1 + ABSORBER
    edges = np.geomspace(1e4, 0.9 * SOURCE, 11)
    flux = (edges / SOURCE) ** (ABSORBER / total) / ABSORBER / total
    keys = medium("H1", "B10") | {"tallies": {"flux": tally("fluence", energy=in_ev(edges))}}
    figures = matches(flux=for_each_kev(flux, edges))
    return Problem("hydrogen", 1e9, keys, figures, write_files=write_library)


def placzek() -> Problem:
    """Placzek's flux in carbon, within one collision of the source and far below it."""
    alpha = (11 / 13) ** 2  # A collision leaves at least this share of the energy.
    mean_lethargy_gain = 1 + alpha * math.log(alpha) / (1 - alpha)
    near, far = SOURCE * np.linspace(0.72, 0.99, 6), np.geomspace(2e3, 1e5, 6)
    figures = matches(
        near=for_each_kev(-((SOURCE / near) ** (alpha / (1 - alpha))) / alpha, near),
        far=for_each_kev(np.log(far) / mean_lethargy_gain, far),
    )
    tallies = {
        "near": tally("fluence", energy=in_ev(near)),
        "far": tally("fluence", energy=in_ev(far)),
    }
    keys = medium("C12", "Cd113") | {"tallies": tallies}
    return Problem("placzek", 2e8, keys, figures, write_files=write_library)


def resonance_escape() -> Problem:
    """In hydrogen, Wigner's chance to pass a resonance is exact. All that pass it cause fission."""
    steps = 100_000
    offsets = (np.arange(steps) + 0.5) / steps * 2 - 1
    barns = PEAK * (1 - np.abs(offsets))
    integral = 2 * HALF_WIDTH * np.mean(barns / (1 + barns) / (RESONANCE + HALF_WIDTH * offsets))
    answer = exact(PROMPT * math.exp(-integral))
    eigenvalue = {"generations": 2 + BATCHES, "inactive": 2}
    return Problem(
        "resonance_escape",
        3e8,
        medium("H1", "U238", "U235") | {"eigenvalue": eigenvalue},
        lambda result: [Figure("k", result.summary["k_eff"], answer)],
        write_files=write_library,
    )


def precursors() -> Problem:
    """A pulse in a subcritical medium, where prompt chains take no time beside the precursors."""
    total = FUEL + ABSORBER
    prompt_k, delayed_k = FUEL * PROMPT / total, FUEL * DELAYED / total
    offspring = delayed_k / (1 - prompt_k)  # A neutron's prompt chain leaves so many precursors.
    seconds = np.array([0, 0.01, 0.1, 0.2, 0.4, 0.8])
    decayed = -np.expm1(-DECAY_RATE * (1 - offspring) * seconds)
    chains = (seconds > 0) + offspring / (1 - offspring) * decayed
    flux = np.diff(chains) / (total * (1 - prompt_k)) / np.diff(NS_IN_S * seconds)
    tallies = {"flux": tally("fluence", t={"edges": list(NS_IN_S * seconds)})}
    keys = medium("Pu239", "B10") | {"tallies": tallies}
    return Problem("precursors", 5e8, keys, matches(flux=list(flux)), write_files=write_library)


def maxwell() -> Problem:
    """A gas that absorbs nothing brings neutrons to its own temperature."""
    edges = np.array([0, 0.1, 0.3, 0.6, 1, 1.5, 2, 3, 5, 10])  # These are in units of kT.
    mean_speed = LIGHT_SPEED * math.sqrt(8 * toy.KT / math.pi / NEUTRON_MASS)
    flux = for_each_kev(-mean_speed * (1 + edges) * np.exp(-edges), toy.KT * edges)
    # The gas's cross section is interpolated between the energies of its table, and errs by this.
    answers = [Reference(value, allowance=5e-4 * value) for value in flux]
    bins = {"t": {"edges": ["0.3 ms", "0.6 ms"]}, "energy": in_ev(toy.KT * edges)}
    keys = medium("He4", energy=1) | {
        "cutoff": {"time": "0.6 ms"},
        "tallies": {"flux": tally("fluence", **bins)},
    }

    def figures(result: Result) -> list[Figure]:
        return profile("flux", result.tallies["flux"], answers)

    return Problem("maxwell", 5e7, keys, figures, write_files=write_library)


def probability_table() -> Problem:
    """A beam keeps its band of the table through four layers, so each band decays on its own."""
    keys = medium("U234") | {
        "geometry": layers(*[("m", 0.25)] * 4),
        "source": {"energy": "10 keV"},
        "tallies": {"T": tally("transmittance")},
    }
    figures = matches(T=[sum(math.exp(-barns) for barns in BANDS) / len(BANDS)])
    return Problem("probability_table", 1e9, keys, figures, write_files=write_library)


def problems(_references: Path) -> Iterator[Problem]:
    yield hydrogen()
    yield placzek()
    yield resonance_escape()
    yield precursors()
    yield maxwell()
    yield probability_table()
