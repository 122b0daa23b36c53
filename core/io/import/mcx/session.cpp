#include "core/io/import/mcx/session.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/yaml/numbers.hpp"
#include "core/scenario/parse_number.hpp"

namespace mcsim::mcx {
namespace {

/// MCX gives a photon to the first detector that holds it, and drops it if that has a negative
/// radius. Returns the radius of the hole that the `earlier` ones so leave in the middle of
/// `sphere`.
double hole_in(const Sphere& sphere, const std::vector<Sphere>& earlier, const Value& item) {
  double hole = 0;
  for (const Sphere& other : earlier) {
    const double distance = length_of(other.center - sphere.center);
    if (other.radius >= 0 || distance >= sphere.radius - other.radius) continue;
    if (distance > 1e-6 * sphere.radius || -other.radius >= sphere.radius) {
      item.fail(
          "an earlier detector with a negative radius cuts into this one, which is supported "
          "only for a smaller one with the same centre, as in a ring");
    }
    hole = std::max(hole, -other.radius);
  }
  return hole;
}

}  // namespace

std::vector<Value> detector_items(const Value& detectors) {
  // MATLAB writes a list of one as the item itself.
  std::vector<Value> items = detectors.is_list() ? detectors.items() : std::vector{detectors};
  if (items.size() > max_detectors)
    detectors.fail("there can be at most " + std::to_string(max_detectors) + " detectors");
  return items;
}

Sphere read_detector(const Value& detector) {
  if (detector.is_list()) {
    const std::vector<double> row = detector.numbers(4, 4);
    return {{row[0], row[1], row[2]}, row[3]};
  }
  // Dir is for when the detector shines, and limits nothing that it takes.
  detector.ignore({"Dir"});
  return {detector.require("Pos").triple(), detector.require("R").number()};
}

void translate_detectors(const Value& detectors, double corner, double scale,
                         Translation& translation) {
  std::vector<Sphere> earlier;
  bool warned = false, has_any = false;
  translation.add(detectors.where(), "detectors:");
  for (const Value& item : detector_items(detectors)) {
    const Sphere sphere = read_detector(item);
    const double hole = sphere.radius > 0 ? hole_in(sphere, earlier, item) : 0;
    const auto overlapped = std::ranges::find_if(earlier, [&](const Sphere& other) {
      const double distance = length_of(other.center - sphere.center);
      return other.radius > 0 && distance < other.radius + sphere.radius &&
             distance + other.radius > hole;
    });
    const std::string name = std::to_string(earlier.size() + 1);
    if (sphere.radius > 0 && overlapped != earlier.end() && !std::exchange(warned, true)) {
      item.warn("detectors " + std::to_string(overlapped - earlier.begin() + 1) + " and " + name +
                " overlap; where any do, each takes the photon, but in MCX only the first");
    }
    earlier.push_back(sphere);
    if (sphere.radius < 0) continue;
    has_any = true;
    const Point position = (sphere.center - Point{corner, corner, corner}) * scale;
    // A ring would otherwise take only the light that comes toward it.
    const std::string ring = ", inner_radius: " + yaml_number(hole * scale) +
                             ", direction: [0, 0, 1], omnidirectional: true";
    translation.add(item.where(), "  " + name + ": {position: " + yaml_point(position) +
                                      ", radius: " + yaml_number(sphere.radius * scale) +
                                      (hole > 0 ? ring : "") + "}");
  }
  if (!has_any)
    detectors.fail("a negative radius only cuts a hole in later detectors, and there are none");
}

void translate_photons(const Value& root, Translation& translation, bool may_replay) {
  const std::optional<Value> photons = root.find_in("Session", "Photons");
  if (photons && photons->number() != 0) {
    translation.add(photons->where(),
                    "histories: " + std::to_string(photons->whole_number(1, max_histories)));
  } else {
    root.warn("Session.Photons gives no count, so it is 1e6 unless -n sets it");
    translation.add(root.where(), "histories: 1e6");
  }
  const std::optional<Value> seed = root.find_in("Session", "RNGSeed");
  if (seed && seed->is_text() && (!may_replay || parse_double(seed->text())))
    seed->fail(may_replay ? "this must be a number, without quotes"
                          : "replaying photons from a file is not supported");
  if (seed && !seed->is_text() && seed->number() > 0) {
    constexpr std::uint64_t exact_in_a_double = std::uint64_t{1} << 53;
    translation.add(
        seed->where(),
        "rng: {seed: " + std::to_string(seed->whole_number(1, exact_in_a_double)) + "}");
  }
}

Gates translate_gates(const Value& forward, Translation& translation) {
  constexpr double ns_per_second = 1e9;
  const std::optional<Value> first = forward.find("T0");
  const Value last = forward.require("T1"), width = forward.require("Dt");
  const double start = first ? first->number() * ns_per_second : 0;
  const double end = last.number() * ns_per_second, step = width.number() * ns_per_second;
  if (!(end > start)) last.fail("this must be later than T0");
  const double gates = std::round((end - start) / step);
  if (!(gates >= 1 && gates <= max_axis_bins)) {
    width.fail("this must divide the time from T0 to T1 into 1 to " +
               std::to_string(max_axis_bins) + " gates");
  }
  // Files give a huge T1 to mean no limit, and no history lasts as long as a scenario's latest
  // time.
  constexpr double latest = scenario_io::largest_magnitude;
  if (end <= latest) translation.add(last.where(), "cutoff: {time: " + yaml_number(end) + "}");

  // MCX writes its times in single precision, so gates seldom add up to T1 exactly.
  double gates_end = start + gates * step;
  if (std::abs(gates_end - end) < 1e-6 * end) gates_end = end;
  const bool is_whole_time = gates == 1 && start <= 0 && gates_end >= std::min(end, latest);
  if (gates_end <= latest)
    return {yaml_bins(start, gates_end, static_cast<std::uint64_t>(gates)), is_whole_time};

  const double kept = std::max(std::floor((latest - start) / step), 1.0);
  const double kept_end = std::min(start + kept * step, latest);
  if (!is_whole_time) {
    last.warn("the gates are cut off at " + yaml_number(kept_end / ns_per_second) +
              " s, which no photon reaches; give an earlier T1");
  }
  return {yaml_bins(start, kept_end, static_cast<std::uint64_t>(kept)), is_whole_time};
}

std::string score_of(const Value& session) {
  const std::optional<Value> type = session.find("OutputType");
  const char letter = type ? type->word()[0] : 'f';
  if (letter != 'e' && letter != 'f' && letter != 'x')
    type->fail("the output '" + type->text() + "' is not supported; flux, fluence and energy are");
  return letter == 'e' ? "absorption" : "fluence";
}

}  // namespace mcsim::mcx
