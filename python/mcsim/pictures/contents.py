"""What a result holds that can be drawn, by the names that users ask for."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr

from mcsim import results, steering, words
from mcsim.axis import Axis, Places
from mcsim.dose_volumes import dose_volume
from mcsim.errors import InputError
from mcsim.meshes import mesh_of
from mcsim.oblique import ObliqueGrid, is_on_grid
from mcsim.pictures import elements, importance
from mcsim.pictures.generations import Generations
from mcsim.pictures.quantity import MOST_READ, Quantity
from mcsim.pictures.setting import Setting
from mcsim.pictures.views import MOST_SERIES
from mcsim.radiographs import is_photograph

Subject = Quantity | Generations
# The terms that add up to the launched weight.
BALANCE = "specular reflected transmitted escaped absorbed cut_off lost roulette".split()  # noqa: SIM905
FISSION = ("k_eff", "produced")
HISTOGRAM, HISTOGRAM_LEVELS = "dvh", 200


def summary_of(tree: xr.DataTree) -> dict[str, Quantity]:
    group = tree["summary"].to_dataset()
    names = [str(name) for name in group.data_vars if f"{name}_errors" in group]
    return {name: Quantity.of(f"summary.{name}", group, name, name) for name in names}


def tallies_of(tree: xr.DataTree) -> list[Quantity]:
    scenario = results.scenario_words(tree)
    z_is_depth, oblique = _is_z_depth(scenario), ObliqueGrid.of(scenario)

    setting = Setting(tree)

    def quantity_of(name: str, group: xr.DataTree) -> Quantity:
        data = group.to_dataset()
        if "element" in data.dims:
            data = elements.on_grid(data, mesh_of(tree), tree["mesh/nodes"].attrs["units"])
        tally = replace(Quantity.of(name, data, "value"), z_is_depth=z_is_depth, setting=setting)
        tally = replace(tally, is_sampled="element" in group.dims, is_companion="/" in name)
        tally = replace(tally, is_photograph=is_photograph(tree, group))
        return _on_grid(tally, oblique) if is_on_grid(group) else tally

    return [quantity_of(name, group) for name, group in results.arrays_of(tree).items()]


def importance_of(tree: xr.DataTree, at: Places) -> Quantity:
    """The importance of the first case at these places."""
    scenario = results.scenario_words(tree)
    group, axes = steering.importance_at(tree, at), steering.case_axes(tree)
    quantity = importance.quantity_of(group)
    # The number of its case counts through the study with the last axis fastest.
    fixed_at, number = {}, int(str(group.name))
    for axis in reversed(axes):
        number, index = divmod(number, len(axis))
        fixed_at[axis.name] = index, axis.part(slice(index, index + 1))
    quantity = replace(
        quantity, z_is_depth=_is_z_depth(scenario), setting=Setting(tree), fixed_at=fixed_at
    )
    return _on_grid(quantity, ObliqueGrid.of(scenario))


def overview_of(tree: xr.DataTree) -> list[Subject]:
    """The course of a criticality run, and how the summary changes over a study."""
    subjects: list[Subject] = [Generations.of(tree)] if "generations" in tree.children else []
    summary = summary_of(tree)
    case_axes = [axis for axis in summary["absorbed"].axes if len(axis) > 1]
    if case_axes:
        subjects += [summary[name] for name in FISSION if name in summary]
    if len(case_axes) == 1:
        subjects.append(balance_of(summary))
    elif case_axes:
        terms = [summary[name] for name in _terms_to_draw(summary)]
        subjects += [term for term in terms if _varies(term)] or terms
    return subjects


def balance_of(summary: dict[str, Quantity]) -> Quantity:
    """The summary's terms, along an axis of their own."""
    names = _terms_to_draw(summary)
    if "produced" in summary and "k_eff" not in summary:  # The others add up to 1 more than it.
        names.append("produced")
    terms = [summary[name] for name in names]
    axis = Axis("summary term", "named", np.array(names))
    dims = (*terms[0].value.dims, axis.name)
    value = xr.Variable(dims, np.stack([term.value.values for term in terms], axis=-1))
    errors = xr.Variable(dims, np.stack([term.errors.values for term in terms], axis=-1))
    return Quantity("summary", "share of launched", "1", value, errors, (*terms[0].axes, axis))


def chosen(tree: xr.DataTree, names: Sequence[str], at: Places | None = None) -> list[Subject]:
    """Those with these names; with no names, everything that is worth a picture."""
    tallies, summary = tallies_of(tree), summary_of(tree)
    if not names:
        return _worth_drawing(tree, tallies, at or {}) or [balance_of(summary)]
    known: dict[str, Subject] = {tally.name: tally for tally in tallies}
    others: list[Subject] = [balance_of(summary), *summary.values()]
    others += [Generations.of(tree)] if "generations" in tree.children else []
    for other in others:  # A tally may be called summary, but no name starts with a slash.
        known[f"/{other.name}" if other.name in known else other.name] = other
    importance_name = "/" * (steering.IMPORTANCE in known) + steering.IMPORTANCE
    if importance_name in names:
        known[importance_name] = importance_of(tree, at or {})
    for tally in tallies:
        if f"{tally.name}/{HISTOGRAM}" in names and _has_histogram(tree, tally):
            known[f"{tally.name}/{HISTOGRAM}"] = histogram_of(tree, tally)
    for name in names:
        if name not in known:
            choices = {**known, importance_name: None} if steering.importances_of(tree) else known
            raise InputError(f"no tally {name!r}; there are {words.listed(choices)}")
    return [known[name] for name in names]


def _worth_drawing(tree: xr.DataTree, tallies: Sequence[Quantity], at: Places) -> list[Subject]:
    drawn: list[Subject] = []
    for tally in tallies:
        if not _is_repeat(tally, tallies):
            drawn += [tally, *_scatter_of(tally, at)]
        if tally.is_dose and _has_histogram(tree, tally) and not {*"xyz"} & {*at}:
            drawn.append(histogram_of(tree, tally))
    # Over sources, views or a pair of wavelengths, the balance says little beside the tallies.
    sizes = results.case_histories(tree).sizes
    is_swept = any(size > 2 for name, size in sizes.items() if name not in ("source", "view"))
    is_wanted = is_swept or not drawn or "generations" in tree.children
    return [*drawn, *(overview_of(tree) if is_wanted else [])]


def _is_repeat(tally: Quantity, tallies: Sequence[Quantity]) -> bool:
    """Whether other pictures of the default figure say all that its own would."""
    others = [other for other in tallies if other is not tally]
    if tally.name == "detectors":
        return any((o.meaning, o.value.dims) == (tally.meaning, tally.value.dims) for o in others)
    if tally.name == "detector_times":
        return tally.value.sizes.get("t") == 1
    has_g1 = any(other.name == f"{tally.name}/g1" for other in others)
    return has_g1 or tally.name.startswith("detector_moments")


def histogram_of(tree: xr.DataTree, dose: Quantity) -> Quantity:
    """The cumulative dose-volume histogram of each region, or of those with the most dose."""
    levels = np.linspace(0, 1.02, HISTOGRAM_LEVELS) * (_hottest_in_regions(tree, dose) or 1)
    shares = dose_volume(tree, f"tallies/{dose.name}", levels)
    cases = [dose.axis(str(name)) for name in shares["value"].dims[:-2]]
    regions = Axis("region", "named", shares["region"].values.astype(str))
    level = Axis("level", "swept", levels, dose.units, caption=dose.spoken_meaning)
    histogram = Quantity(
        f"{dose.name}: dose-volume histogram",
        "volume with at least this dose",
        "%",
        100 * shares["value"].variable,
        100 * shares["value_errors"].variable,
        (*cases, regions, level),
    )
    if len(regions) <= MOST_SERIES:
        return histogram
    means = histogram.value.sum([axis.name for axis in (*cases, level)]).values
    kept = np.sort(np.argsort(-means)[:MOST_SERIES])
    note = f"the {MOST_SERIES} of {len(regions)} regions with the highest mean"
    return histogram.part(regions, kept).noted(note)


def _has_histogram(tree: xr.DataTree, tally: Quantity) -> bool:
    maps = results.groups_in(tree, "region_maps")
    is_plain = all(axis.is_spatial or axis.name in tree["summary"].dims for axis in tally.axes)
    return tally.name in maps and is_plain and tally.value.size <= MOST_READ


def _hottest_in_regions(tree: xr.DataTree, dose: Quantity) -> float:
    values = tree["tallies"][dose.name]["value"].variable[...].values
    inside = tree["region_maps"][dose.name].to_dataset()["region"].values >= 0
    return float(np.fmax.reduce(values[..., inside], axis=None, initial=0))


def _scatter_of(tally: Quantity, at: Places) -> list[Quantity]:
    """Beside the whole of an image, all but its primary."""
    if "scatter" in at or "scatter" not in tally.value.dims:
        return []
    scatter = tally.part(tally.axis("scatter"), slice(1, None))
    return [replace(scatter, name=f"{tally.name}: scatter", is_smooth=True)]


def _on_grid(quantity: Quantity, oblique: ObliqueGrid | None) -> Quantity:
    if oblique is None:
        return quantity
    note = f"on the grid's own axes, up to {oblique.tilt:.3g}° from the world's"
    return replace(quantity, oblique=oblique).noted(note)


def _is_z_depth(scenario: Any) -> bool:
    """In layers, or if every source shines along +z. In a scanned head, z is height."""

    def is_along_z(source: Any) -> bool:
        if source["type"] in ("isotropic", "volume") or "direction" not in source:
            return False
        x, y, z = map(float, source["direction"])
        return z >= math.hypot(x, y)

    sources = results.sources_in(scenario).values()
    parts = [part for source in sources for part in source.get("mix", [source])]
    return "layers" in scenario["geometry"] or all(map(is_along_z, parts))


def _varies(term: Quantity) -> bool:
    values = term.value.values[np.isfinite(term.value.values)]
    return bool(values.size and np.ptp(values) > 1e-6 * values.max())


def _terms_to_draw(summary: dict[str, Quantity]) -> list[str]:
    # Roulette is noise about zero, which would rule out a log scale.
    names = [name for name in (*BALANCE, "transmitted_unscattered") if name != "roulette"]
    scored = [name for name in names if name in summary and (summary[name].value > 0).any()]
    return scored or ["absorbed"]
