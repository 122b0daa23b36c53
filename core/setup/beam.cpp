// From a source to the beams that kernels draw their rays from.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/data/alias_table.hpp"
#include "core/data/xray/curves.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/setup/compounds.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/source_forms.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

void set_spot(Beam& beam, const Frame& frame, Spot spot, const Point& u, const Point& v,
              const Point& w = {}) {
  beam.spot = spot;
  beam.across_u = narrow(frame.vector(u));
  beam.across_v = narrow(frame.vector(v));
  beam.across_w = narrow(frame.vector(w));
}

void set_round_spot(Beam& beam, const Frame& frame, Spot spot, const Point& axis, double radius,
                    const Point& w = {}) {
  const auto [u, v] = across(axis);
  if (radius > 0) set_spot(beam, frame, spot, u * radius, v * radius, w);
}

bool is_simple_spot(const Shape& shape) {
  const Shape own = in_own_pose(shape).second;
  return is_plain(own) || std::holds_alternative<Ellipsoid>(own);
}

/// Spreads the beam's start through a shape. `centre` is the beam's own, in the world.
void set_volume(Beam& beam, const Frame& frame, const Shape& shape, const Point& centre,
                TableStore& store) {
  const auto [pose, own] = in_own_pose(shape);
  if (const auto* cylinder = std::get_if<Cylinder>(&own)) {
    const Point axis = cylinder->to - cylinder->from;
    return set_round_spot(beam, frame, Spot::disk, axis, cylinder->radius, axis * 0.5);
  }
  const Point middle = pose.own_point(centre);
  const Box box = bounds_of(own);
  Point half = (box.max - box.min) * 0.5;
  if (!is_simple_spot(shape)) {
    half = hull_of({{}, box.max - middle}, {{}, middle - box.min}).max;
    CompoundTables tables;
    const std::uint32_t count = tables.add(placed(own, {middle * -1}), {half * -1, half}).count;
    beam.shape = store.keep(std::vector{
        SourceShape{{store.keep(tables.terms), count, tables.keep_meshes(store)}, narrow(half)}});
  }
  const bool is_round =
      std::holds_alternative<Sphere>(own) || std::holds_alternative<Ellipsoid>(own);
  set_spot(beam, frame, is_round ? Spot::ball : Spot::rectangle, pose.axes[0] * half[0],
           pose.axes[1] * half[1], pose.axes[2] * half[2]);
}

void set_pixel_levels(Beam& beam, const Pattern& pattern, TableStore& store) {
  const double mean = std::accumulate(pattern.weights.begin(), pattern.weights.end(), 0.0) /
                      static_cast<double>(pattern.weights.size());
  std::vector<float> levels;
  levels.reserve(pattern.weights.size());
  for (const double weight : pattern.weights) levels.push_back(narrow(weight / mean));
  beam.pixel_levels = store.keep(levels);
  beam.pixel_columns = pattern.columns;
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
  beam.pixel_count = count_of(pixels);
  beam.pixel_width = narrow(2.0 / pattern.columns);
  beam.pixel_height = narrow(2.0 / pattern.rows);
}

void set_bowtie(Beam& beam, const Source& source, double length_in_cm, TableStore& store) {
  const Bowtie& bowtie = source.bowtie.value();
  const Point half_width = widen(beam.across_u);
  const auto place = [](std::uint32_t node) { return 2.0 * node / BowtieView::cells - 1; };
  const auto at = [&](std::uint32_t node) {
    return bowtie.thickness_at(place(node) * length_of(half_width));
  };
  std::vector<Segment<float>> thickness;
  thickness.reserve(BowtieView::cells);
  for (std::uint32_t i = 0; i < BowtieView::cells; ++i)
    thickness.push_back(segment_through(place(i), at(i), place(i + 1), at(i + 1)));
  beam.bowtie = store.keep(std::vector{BowtieView{
      store.keep(depth_curve(bowtie.material.xray, length_in_cm)), store.keep(thickness), beam.axis,
      narrow(half_width * (1 / dot(half_width, half_width))), narrow(1 / bowtie.energy_share)}});
}

Views make_views(const Scenario& scenario, const Frame& frame, TableStore& store) {
  if (!scenario.source.orbit) return {};
  std::vector<RigidFrame<float>> motions;
  std::vector<float> starts;
  double start = 0;
  for (const auto& [motion, share] : views_of(scenario)) {
    motions.push_back(in_frame(frame, motion.holding({frame.origin, frame.axes})));
    starts.push_back(narrow(start));
    start += share;
  }
  if (scenario.source.orbit->currents.empty()) starts.clear();
  return {store.keep(motions), store.keep(starts), count_of(motions)};
}

void set_cone(Beam& beam, double versine) {
  beam.spread = Spread::cone;
  beam.cone_versine = narrow(versine);
}

/// Neutrons are drawn evenly within each bin of a spectrum. X-rays are drawn in proportion to their
/// energy, since their weight is a share of the energy.
EnergyTable make_energies(const Source& source, TableStore& store) {
  std::vector<EnergyBin> bins = source.spectrum.bins;
  const bool is_even = source.spectrum.is_of_neutrons;
  for (EnergyBin& bin : bins) {
    bin.share *= is_even ? 1 : bin.low + bin.high;
    bin.low = std::max<double>(bin.low, nuclear::lowest_energy);
    bin.high = std::max(bin.high, bin.low);
  }
  for (std::size_t group = 0; group < source.groups.size(); ++group) {
    const double energy = static_cast<double>(group) + 0.5;
    bins.push_back({energy, energy, source.groups[group]});
  }
  std::erase_if(bins, [](const EnergyBin& bin) { return bin.share == 0; });
  if (bins.empty()) return {0.5F, 0, nullptr};
  if (bins.size() == 1 && bins[0].low == bins[0].high) return {narrow(bins[0].low), 0, nullptr};

  std::vector<double> shares(bins.size());
  std::ranges::transform(bins, shares.begin(), &EnergyBin::share);
  const auto span = [&](const EnergyBin& bin) {
    return narrow((bin.high - bin.low) * (is_even ? 1 - 0x1p-22 : bin.high + bin.low));
  };
  std::vector<EnergyChoice<float>> choices;
  choices.reserve(bins.size());
  for (const auto& [keep, other] : alias_table(shares)) {
    const EnergyBin& own = bins[choices.size()];
    choices.push_back(
        {narrow(keep), narrow(own.low), span(own), narrow(bins[other].low), span(bins[other])});
  }
  return {0, count_of(choices), store.keep(choices), is_even};
}

/// Sets the spot and the spread that follow from the source's type.
void shape_by_type(Beam& beam, const Scenario& scenario, const Source& source, const Frame& frame,
                   TableStore& store) {
  switch (source.type) {
    case SourceType::collimated:
      set_spot(beam, frame, Spot::point, source.edges[0] * (0.5 / source.distance),
               source.edges[1] * (0.5 / source.distance));
      beam.spread = Spread::collimated;
      beam.field_solid_angle = narrow(solid_angle_of(source));
      if (source.bowtie) set_bowtie(beam, source, scenario.length_unit.in_cm(), store);
      break;
    case SourceType::pencil:
    case SourceType::disk: break;
    case SourceType::gaussian:
      set_round_spot(beam, frame, Spot::gaussian, source.direction, starting_waist(source));
      break;
    case SourceType::diffuse: beam.spread = Spread::cosine; break;
    case SourceType::isotropic: set_cone(beam, 2); break;
    case SourceType::cone: set_cone(beam, versine_of_degrees(source.half_angle)); break;
    case SourceType::fiber: {
      const double sine = std::min(source.na / index_at_source(scenario, source), 1.0);
      set_cone(beam, sine * sine / (1 + std::sqrt(1 - sine * sine)));
      break;
    }
    case SourceType::line:
    case SourceType::rectangle:
    case SourceType::pattern:
      set_spot(beam, frame, Spot::rectangle, source.edges[0] * 0.5, source.edges[1] * 0.5);
      if (source.type != SourceType::pattern) break;
      set_pattern(beam, source.pattern, store);
      if (scenario.particle != Particle::optical) set_pixel_levels(beam, source.pattern, store);
      break;
    case SourceType::volume:
      if (source.map) {
        const Point half = source.map->size() * 0.5;
        const Axes& axes = source.map->axes;
        set_spot(beam, frame, Spot::rectangle, axes[0] * half[0], axes[1] * half[1],
                 axes[2] * half[2]);
      } else {
        set_volume(beam, frame, source.shape.value(), spot_of(source).center, store);
      }
      set_cone(beam, 2);
      break;
  }
}

DistantSource make_distant(const Scenario& scenario, const Source& source, const Frame& frame) {
  const auto [start, axes, epoch] = frame_at(source);
  Sphere near = sphere_around(scenario.geometry);
  if (std::holds_alternative<LayerStack>(scenario.geometry.shape)) {
    const double face = start[2] < 0 ? 0 : extent_of(scenario.geometry).whole;
    near = {{frame.origin[0], frame.origin[1], face}, 0};
  }
  const auto in_doubles = [&](const Point& vector) {
    const Point own = frame.vector(vector);
    return Vec3<double>{own[0], own[1], own[2]};
  };
  return {.position = in_doubles(start - near.center),
          .u = in_doubles(axes[0]),
          .v = in_doubles(axes[1]),
          .axis = in_doubles(axes[2]),
          .target = in_doubles(near.center - frame.origin),
          .standoff = 1.25 * near.radius,
          .slowness = slowness_of_flight_in(scenario, source),
          .epoch = frame.epoch};
}

/// The centre of a source that is not distant, in the kernel's frame.
Vec3<float> near_centre(const Scenario& scenario, const Source& source, const Frame& frame) {
  return narrow(frame.point(on_its_own_side(scenario, frame, spot_of(source).center)));
}

}  // namespace

std::optional<Ray<float>> flat_beam_centre(const Scenario& scenario, const Frame& frame) {
  const Source& source = scenario.source;
  if (!source.mix.empty() || source.orbit || source.type == SourceType::volume ||
      spot_of(source).radius == 0 || is_distant(scenario, source))
    return std::nullopt;
  return Ray<float>{near_centre(scenario, source, frame),
                    narrow(frame.vector(normalised(source.direction)))};
}

Frame frame_at(const Source& source) {
  const auto [u, v] = across(source.direction);
  return {spot_of(source).center, {u, v, normalised(source.direction)}};
}

Beam make_beam(const Scenario& scenario, const Source& source, const Frame& frame,
               TableStore& store) {
  const bool flies_in = source.mix.empty() && is_distant(scenario, source);
  Beam beam = make_centred_beam(scenario, source, flies_in ? frame_at(source) : frame, store);
  if (flies_in) {
    beam.distant = store.keep(std::vector{make_distant(scenario, source, frame)});
  } else if (scenario.source.orbit) {
    beam.centre = narrow(frame.point(spot_of(source).center));
  } else {
    beam.centre = near_centre(scenario, source, frame);
    beam.way_back = narrow(frame.point(spot_of(source).center)) - beam.centre;
  }
  return beam;
}

Beam make_centred_beam(const Scenario& scenario, const Source& source, const Frame& frame,
                       TableStore& store) {
  Beam beam{};
  beam.axis = narrow(frame.vector(normalised(source.direction)));
  beam.slowness = scenario.source.flight_in == FlightIn::surroundings
                      ? -1
                      : narrow(slowness_of_flight_in(scenario, source));
  beam.energies = make_energies(source, store);
  beam.enters_directly = source.entry == Entry::direct;
  set_round_spot(beam, frame, Spot::disk, source.direction, source.radius);
  if (std::isfinite(source.focus)) {
    beam.spread = Spread::focused;
    beam.convergence = narrow(1 / source.focus);
  }
  shape_by_type(beam, scenario, source, frame, store);
  add_forms(beam, scenario, source, frame, store);
  return beam;
}

double share_of_histories(const Scenario& scenario, const Source& beam) {
  // X-ray histories are shared out by energy; see EnergyTable.
  return beam.weight * (scenario.particle == Particle::xray
                            ? mean_energy(beam) / mean_energy(scenario.source)
                            : 1);
}

Mix make_mix(const Scenario& scenario, const Frame& frame, TableStore& store) {
  const Source& source = scenario.source;
  if (source.mix.empty() && !is_distant(scenario, source) && !source.orbit && !source.bowtie &&
      !has_rare_form(source) && (!source.shape || is_simple_spot(*source.shape)))
    return {};
  std::vector<Beam> parts;
  std::vector<float> starts;
  double start = 0;
  for (const Source* const beam : beams_of(scenario.source)) {
    const Source& part = *beam;
    parts.push_back(make_beam(scenario, part, frame, store));
    starts.push_back(narrow(start));
    start += share_of_histories(scenario, part);
  }
  return {store.keep(parts), store.keep(starts), count_of(parts),
          make_views(scenario, frame, store)};
}

}  // namespace mcsim
