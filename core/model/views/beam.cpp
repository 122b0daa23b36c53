#include <algorithm>
#include <cmath>

#include "core/math/host_functions.hpp"
#include "core/model/views/alias_table.hpp"
#include "core/model/views/views.hpp"

namespace mcsim {
namespace {

void set_spot(Beam& beam, Spot spot, const Point& u, const Point& v, const Point& w = {}) {
  beam.spot = spot;
  beam.across_u = narrow(u);
  beam.across_v = narrow(v);
  beam.across_w = narrow(w);
}

void set_round_spot(Beam& beam, Spot spot, const Point& axis, double radius, const Point& w = {}) {
  const auto [u, v] = across(axis);
  if (radius > 0) set_spot(beam, spot, u * radius, v * radius, w);
}

void set_volume(Beam& beam, const Shape& shape) {
  const Box bounds = bounds_of(shape);
  const Point half = (bounds.max - bounds.min) * 0.5;
  beam.centre = narrow(bounds.min + half);
  if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
    const Point axis = cylinder->to - cylinder->from;
    set_round_spot(beam, Spot::disk, axis, cylinder->radius, axis * 0.5);
  } else {
    set_spot(beam, std::holds_alternative<Box>(shape) ? Spot::rectangle : Spot::ball,
             {half[0], 0, 0}, {0, half[1], 0}, {0, 0, half[2]});
  }
}

void set_pattern(Beam& beam, const Pattern& pattern, TableStore& store) {
  const auto column = [&](std::size_t pixel) {
    return static_cast<float>(pixel % pattern.columns);
  };
  const auto row = [&](std::size_t pixel) {
    const std::size_t number = pixel / pattern.columns;
    return static_cast<float>(number);
  };
  std::vector<PixelChoice<float>> pixels;
  pixels.reserve(pattern.weights.size());
  for (const auto& [keep, other] : alias_table(pattern.weights)) {
    pixels.push_back(
        {narrow(keep), column(pixels.size()), row(pixels.size()), column(other), row(other)});
  }
  beam.spot = Spot::pattern;
  beam.pixels = store.keep(pixels);
  beam.pixel_count = static_cast<std::uint32_t>(pixels.size());
  beam.pixel_width = narrow(2.0 / pattern.columns);
  beam.pixel_height = narrow(2.0 / pattern.rows);
}

void set_cone(Beam& beam, double versine) {
  beam.spread = Spread::cone;
  beam.cone_versine = narrow(versine);
}

EnergyTable make_energies(const Source& source, TableStore& store) {
  std::vector<EnergyBin> bins = source.spectrum.bins;
  for (EnergyBin& bin : bins) bin.share *= bin.low + bin.high;
  for (std::size_t group = 0; group < source.groups.size(); ++group) {
    const double energy = static_cast<double>(group) + 0.5;
    bins.push_back({energy, energy, source.groups[group]});
  }
  std::erase_if(bins, [](const EnergyBin& bin) { return bin.share == 0; });
  if (bins.empty()) return {0.5F, 0, nullptr};
  if (bins.size() == 1 && bins[0].low == bins[0].high) return {narrow(bins[0].low), 0, nullptr};

  std::vector<double> shares(bins.size());
  std::ranges::transform(bins, shares.begin(), &EnergyBin::share);
  const auto span = [](const EnergyBin& bin) {
    return narrow((bin.high - bin.low) * (bin.high + bin.low));
  };
  std::vector<EnergyChoice<float>> choices;
  choices.reserve(bins.size());
  for (const auto& [keep, other] : alias_table(shares)) {
    const EnergyBin& own = bins[choices.size()];
    choices.push_back(
        {narrow(keep), narrow(own.low), span(own), narrow(bins[other].low), span(bins[other])});
  }
  return {0, static_cast<std::uint32_t>(choices.size()), store.keep(choices)};
}

}  // namespace

bool is_flat_beam(const Source& source) {
  return source.mix.empty() && source.type != SourceType::volume &&
         source.type != SourceType::collimated &&
         (source.radius > 0 || source.waist > 0 || source.edges != std::array<Point, 2>{});
}

Beam make_beam(const Scenario& scenario, TableStore& store) {
  const Source& source = scenario.source;
  Beam beam{};
  beam.centre = narrow(source.position);
  beam.axis = narrow(normalised(source.direction));
  beam.energies = make_energies(source, store);
  beam.enters_directly = source.entry == Entry::direct;
  set_round_spot(beam, Spot::disk, source.direction, source.radius);
  if (std::isfinite(source.focus)) {
    beam.spread = Spread::focused;
    beam.convergence = narrow(1 / source.focus);
  }
  switch (source.type) {
    case SourceType::collimated:
      set_spot(beam, Spot::point, source.edges[0] * (0.5 / source.distance),
               source.edges[1] * (0.5 / source.distance));
      beam.spread = Spread::collimated;
      break;
    case SourceType::pencil:
    case SourceType::disk: break;
    case SourceType::gaussian:
      set_round_spot(beam, Spot::gaussian, source.direction, source.waist);
      break;
    case SourceType::diffuse: beam.spread = Spread::cosine; break;
    case SourceType::isotropic: set_cone(beam, 2); break;
    case SourceType::cone: set_cone(beam, versine_of_degrees(source.half_angle)); break;
    case SourceType::fiber: {
      const double sine = std::min(source.na / index_at_source(scenario), 1.0);
      set_cone(beam, sine * sine / (1 + std::sqrt(1 - sine * sine)));
      break;
    }
    case SourceType::rectangle:
    case SourceType::pattern:
      set_spot(beam, Spot::rectangle, source.edges[0] * 0.5, source.edges[1] * 0.5);
      if (source.type == SourceType::pattern) set_pattern(beam, source.pattern, store);
      break;
    case SourceType::volume:
      set_volume(beam, source.shape.value());
      set_cone(beam, 2);
      break;
  }
  return beam;
}

Mix make_mix(const Scenario& scenario, TableStore& store) {
  if (scenario.source.mix.empty()) return {};
  Scenario alone = scenario;
  std::vector<Beam> parts;
  std::vector<float> starts;
  double start = 0;
  for (const Source& part : scenario.source.mix) {
    if (part.weight == 0) continue;
    alone.source = part;
    parts.push_back(make_beam(alone, store));
    starts.push_back(narrow(start));
    // X-ray histories are shared out by energy; see EnergyTable.
    start += part.weight * (scenario.particle == Particle::xray
                                ? mean_energy(part) / mean_energy(scenario.source)
                                : 1);
  }
  return {store.keep(parts), store.keep(starts), static_cast<std::uint32_t>(parts.size())};
}

}  // namespace mcsim
