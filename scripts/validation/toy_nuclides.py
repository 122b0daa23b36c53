"""Writes made-up nuclides, whose answers are exact, in OpenMC's HDF5 format. Energies are in eV.

`python scripts/validation/toy_nuclides.py tests` renews the files of the pinned scenarios, and
those that the fuzzer alters.
"""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np

Numbers = Any  # A number, a list or an array.
Writer = Callable[[h5py.Group], object]  # It fills the group of a law or of a product.

KT = 0.0253
LABEL = "294K"
EVERYWHERE = np.array([1e-5, 2e7])


def _mark(node: h5py.HLObject, **attributes: Any) -> h5py.HLObject:
    for name, value in attributes.items():
        node.attrs[name] = np.bytes_(value) if isinstance(value, str) else value
    return node


def _function(
    group: h5py.Group, name: str, values: Numbers, energies: Numbers = EVERYWHERE
) -> None:
    table = np.array([energies, np.broadcast_to(values, len(energies))], float)
    dataset = group.create_dataset(name, data=table)
    _mark(dataset, type="Tabulated1D", breakpoints=[len(energies)], interpolation=[2])


def _rows(
    group: h5py.Group, name: str, rows: Sequence[Numbers], energies: Numbers = EVERYWHERE
) -> None:
    """Each row has values, the densities there, which are joined straight, and other columns."""
    tables = []
    for values, densities, *others in rows:
        areas = np.diff(values) * (np.array(densities[1:]) + densities[:-1]) / 2
        sums = np.concatenate([[0], np.cumsum(areas)])
        tables.append([values, np.divide(densities, sums[-1]), sums / sums[-1], *others])
    _mark(group.create_dataset("energy", data=energies), interpolation=[[len(energies)], [2]])
    offsets = np.cumsum([0] + [len(table[0]) for table in tables[:-1]])
    dataset = group.create_dataset(name, data=np.concatenate(tables, axis=1))
    _mark(dataset, offsets=offsets, interpolation=[2] * len(rows))


def elastic(densities: Numbers = (1, 1)) -> Writer:
    """The densities are those of the cosines -1 and 1."""

    def write(group: h5py.Group) -> None:
        _mark(group, type="uncorrelated")
        _rows(group.create_group("angle"), "mu", [([-1, 1], densities)] * 2)

    return write


def formula(kind: str, functions: Mapping[str, float] | None = None, **attributes: float) -> Writer:
    """An isotropic law of energies, such as "level" or "watt"."""

    def write(group: h5py.Group) -> None:
        law = _mark(_mark(group, type="uncorrelated").create_group("energy"), type=kind)
        for name, value in (functions or {}).items():
            _function(law, name, value)
        _mark(law, **attributes)

    return write


def tabulated(rows: Sequence[Numbers], energies: Numbers = EVERYWHERE) -> Writer:
    def write(group: h5py.Group) -> None:
        law = _mark(group, type="uncorrelated").create_group("energy")
        _rows(_mark(law, type="continuous"), "distribution", rows, energies)

    return write


def kalbach_mann(values: Numbers, densities: Numbers, forward: float, slope: float) -> Writer:
    row = (values, densities, [forward] * len(values), [slope] * len(values))
    return lambda group: _rows(_mark(group, type="kalbach-mann"), "distribution", [row] * 2)


def correlated(values: Numbers, densities: Numbers) -> Writer:
    """The density of its cosines is (1 + cosine) / 2."""

    def write(group: h5py.Group) -> None:
        count = len(values)
        rows = [
            (values, densities, [2] * count, 2 * (count * row + np.arange(count))) for row in (0, 1)
        ]
        _rows(_mark(group, type="correlated"), "energy_out", rows)
        group["mu"] = np.tile([[-1.0, 1], [0, 1], [0, 1]], 2 * count)

    return write


def phase_space(**attributes: float) -> Writer:
    return lambda group: _mark(group, type="nbody", **attributes)


def neutrons(law: Writer, number: float = 1, decay_rate: float = 0) -> Writer:
    """The neutrons of a reaction, which are delayed if they have a decay rate, in 1/s."""

    def write(group: h5py.Group) -> None:
        mode = "delayed" if decay_rate else "prompt"
        _mark(
            group, particle="neutron", emission_mode=mode, n_distribution=1, decay_rate=decay_rate
        )
        _function(group, "yield", number)
        law(group.create_group("distribution_0"))

    return write


def _create(folder: Path, name: str, kind: str, **attributes: Any) -> tuple[h5py.File, h5py.Group]:
    file = _mark(h5py.File(Path(folder, f"{name}.h5"), "w"), filetype=kind, version=[3, 0])
    top = _mark(file.create_group(name), **attributes)
    top[f"kTs/{LABEL}"] = KT
    return file, top


def write_nuclide(
    folder: Path,
    name: str,
    mass: float,
    energies: Numbers,
    reactions: dict[int, Any],
    *,
    centred: bool = True,
    nu: float | None = None,
    bands: Sequence[float] = (),
) -> None:
    """`reactions` maps an MT number to its barns, and to its neutrons.

    `bands` are the barns of capture between 1 and 100 keV, which are equally likely.
    """
    file, top = _create(folder, name, "data_neutron", atomic_weight_ratio=mass)
    with file:
        top[f"energy/{LABEL}"] = np.array(energies, float)
        for mt, (barns, *products) in ({2: (0, neutrons(elastic()))} | reactions).items():
            group = top.create_group(f"reactions/reaction_{mt:03}")
            _mark(group, mt=mt, center_of_mass=int(centred or mt == 2), redundant=0)
            group[f"{LABEL}/xs"] = np.broadcast_to(barns, len(energies)).astype(float)
            _mark(group[f"{LABEL}/xs"], threshold_idx=0)
            for number, product in enumerate(products):
                product(group.create_group(f"product_{number}"))
        if nu:
            _function(top.create_group("total_nu"), "yield", nu)
        if bands:
            table = np.zeros((2, 6, len(bands)))
            table[:, 0], table[:, 4] = np.arange(1, len(bands) + 1) / len(bands), bands
            group = top.create_group(f"urr/{LABEL}")
            _mark(group, interpolation=2, multiply_smooth=0, inelastic=-1, absorption=-1)
            group["energy"], group["table"] = [1e3, 1e5], table


def write_thermal_law(
    folder: Path,
    name: str,
    nuclide: str,
    barns: float,
    outgoing: Numbers,
    cosines: Numbers,
    bragg: Numbers = None,
) -> None:
    """Neutrons between 0.5 and 1 eV meet it, and leave with one of the `outgoing` energies.

    `bragg` has edges, and the running sums of their strengths in eV barns.
    """
    file, top = _create(folder, name, "data_thermal", energy_max=1.0, nuclides=[np.bytes_(nuclide)])
    with file:
        group = top.create_group(f"{LABEL}/inelastic")
        _function(group, "xs", [0, 0, barns, barns], [1e-5, 0.4, 0.5, 1])
        law = _mark(group.create_group("distribution"), type="incoherent_inelastic_discrete")
        law["energy_out"], law["skewed"] = np.tile(outgoing, (4, 1)), 0
        law["mu_out"] = np.tile(cosines, (4, len(outgoing), 1))
        if bragg:
            group = top.create_group(f"{LABEL}/elastic")
            _mark(group.create_dataset("xs", data=np.array(bragg, float)), type="CoherentElastic")
            _mark(group.create_group("distribution"), type="coherent_elastic")


def write_gas(folder: Path, name: str, mass: float, capture: float = 0) -> None:
    """One barn at every relative speed, as the motion of its atoms broadens it."""
    energies = np.concatenate([np.geomspace(1e-5, 100, 240), [2e7]])
    x = np.sqrt(mass * energies / KT)
    barns = (1 + 0.5 / x**2) * np.vectorize(math.erf)(x) + np.exp(-(x**2)) / (x * np.sqrt(np.pi))
    reactions = {2: (barns, neutrons(elastic())), 102: (capture * np.sqrt(KT / energies),)}
    write_nuclide(folder, name, mass, energies, reactions)


def write_reactor(folder: Path) -> None:
    """A moderator, H1 with c_H_toy, and a fuel, U235, that have most kinds of data between them."""
    write_gas(folder, "H1", 1, capture=0.02)
    write_thermal_law(folder, "c_H_toy", "H1", 1, [0.5, 0.6], [-0.5, 0.5], [[1e-3], [0.02]])
    watt = formula("watt", {"a": 1e6, "b": 2e-6}, u=-2e7)
    slow = tabulated([([0, 1e6], [1, 0])] * 2)
    reactions = {
        2: (4, neutrons(elastic((1, 3)))),
        16: ([0, 0, 0, 0.5], neutrons(kalbach_mann([0, 1e6], [1, 1], 0.5, 1), 2)),
        18: ([40, 1, 1, 1], neutrons(watt, 2.4), neutrons(slow, 0.1, decay_rate=0.1)),
        51: ([0, 0, 2, 2], neutrons(formula("level", threshold=1e5, mass_ratio=0.99))),
        102: ([10, 0.5, 0.1, 0.1],),
    }
    write_nuclide(folder, "U235", 233, [1e-5, 1e5, 2e6, 2e7], reactions, nu=2.5, bands=[0.1, 2])


def write_rare_laws(folder: Path) -> None:
    """Writes Be9 and c_Be_toy for the fuzzer, with the kinds of data that the reactor lacks."""
    bodies = phase_space(total_mass=3, atomic_weight_ratio=9, n_particles=3, q_value=0)
    reactions = {
        16: (1, neutrons(bodies)),
        22: (1, neutrons(correlated([0, 1e6], [1, 1]))),
        91: (1, neutrons(formula("evaporation", {"theta": 1e6}, u=0))),
        102: (1,),
    }
    write_nuclide(folder, "Be9", 9, EVERYWHERE, reactions)
    with h5py.File(Path(folder, "Be9.h5"), "a") as file:
        product = file["Be9/reactions/reaction_016/product_0"]
        del product["yield"]
        _mark(product.create_dataset("yield", data=[2, 1e-9, 1e-18]), type="Polynomial")
    file, top = _create(
        folder, "c_Be_toy", "data_thermal", energy_max=1.0, nuclides=[np.bytes_("Be9")]
    )
    with file:
        group = top.create_group(f"{LABEL}/inelastic")
        _function(group, "xs", [2, 1], [1e-5, 1])
        correlated([0, 1], [1, 1])(group.create_group("distribution"))
        _mark(group["distribution"], type="incoherent_inelastic")
        group = top.create_group(f"{LABEL}/elastic")
        _function(group, "xs", 1, [1e-5, 1])
        law = _mark(group.create_group("distribution"), type="incoherent_elastic_discrete")
        law["mu_out"] = [[-0.5, 0.5]] * 2


def write_stand_ins(folder: Path) -> None:
    """Writes all that rods of uranium in water need."""
    write_reactor(folder)
    write_gas(folder, "O16", 16)
    write_gas(folder, "U238", 236, capture=0.1)
    write_thermal_law(folder, "c_H_in_H2O", "H1", 1, [0.05, 0.1], [-0.5, 0.5])


if __name__ == "__main__":
    write_reactor(Path(sys.argv[1], "data/nuclides"))
    write_rare_laws(Path(sys.argv[1], "fuzz/samples/nuclear/rare_laws"))
