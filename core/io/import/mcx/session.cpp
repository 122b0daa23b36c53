#include "core/io/import/mcx/session.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/yaml/numbers.hpp"

namespace mcsim::mcx {
namespace {

/// In the units of the file.
Sphere read_detector(const Value& detector) {
  if (detector.is_list()) {
    const std::vector<double> row = detector.numbers(4, 4);
    return {{row[0], row[1], row[2]}, row[3]};
  }
  return {detector.require("Pos").triple(), detector.require("R").number()};
}

}  // namespace

void translate_detectors(const Value& detectors, double corner, double scale,
                         Translation& translation) {
  // MATLAB writes a list of one as the item itself.
  const std::vector<Value> items = detectors.is_list() ? detectors.items() : std::vector{detectors};
  if (items.size() > max_detectors)
    detectors.fail("there can be at most " + std::to_string(max_detectors) + " detectors");
  std::vector<Sphere> earlier;
  bool warned = false;
  translation.add(detectors.where(), "detectors:");
  for (const Value& item : items) {
    const Sphere sphere = read_detector(item);
    if (sphere.radius < 0) {
      item.fail(
          "a negative radius, with which MCX cuts a hole in later detectors to make a ring, is not "
          "supported; make it positive, and subtract this detector's reading from the outer one's");
    }
    const std::string name = std::to_string(earlier.size() + 1);
    const Point position = (sphere.center - Point{corner, corner, corner}) * scale;
    translation.add(item.where(), "  " + name + ": {position: " + yaml_point(position) +
                                      ", radius: " + yaml_number(sphere.radius * scale) + "}");
    const auto overlapped = std::ranges::find_if(earlier, [&](const Sphere& other) {
      return length_of(other.center - sphere.center) < other.radius + sphere.radius;
    });
    if (overlapped != earlier.end() && !warned) {
      warned = true;
      item.warn("detectors " + std::to_string(overlapped - earlier.begin() + 1) + " and " + name +
                " overlap; where any do, each takes the photon, but in MCX only the first");
    }
    earlier.push_back(sphere);
  }
}

void translate_photons(const Value& root, Translation& translation) {
  const std::optional<Value> session = root.find("Session");
  const std::optional<Value> photons = session ? session->find("Photons") : std::nullopt;
  if (photons && photons->number() != 0) {
    translation.add(photons->where(),
                    "histories: " + std::to_string(photons->whole_number(1, max_histories)));
  } else {
    root.warn("Session.Photons gives no count, so it is 1e6 unless -n sets it");
    translation.add(root.where(), "histories: 1e6");
  }
  const std::optional<Value> seed = session ? session->find("RNGSeed") : std::nullopt;
  if (seed && seed->is_text()) seed->fail("replaying photons from a file is not supported");
  if (seed && seed->number() > 0) {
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
