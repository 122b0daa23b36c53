#include "core/io/import/mcx/source.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/import/mcx/beam.hpp"
#include "core/io/import/mcx/session.hpp"
#include "core/io/yaml/numbers.hpp"

namespace mcsim::mcx {
namespace {

constexpr std::array row_keys{"Pos", "Dir", "Param1", "Param2"};

/// A list of lists has a row for each source, and a lone row serves them all.
std::vector<Value> rows_of(const Value& value) {
  return value.is_list_of_lists() ? value.items() : std::vector{value};
}

std::size_t count_sources(const Value& source) {
  std::size_t count = 1;
  for (const char* key : row_keys) {
    const std::optional<Value> value = source.find(key);
    const std::size_t rows = value ? rows_of(*value).size() : 1;
    if (rows > max_sources)
      value->fail("there can be at most " + std::to_string(max_sources) + " sources");
    if (rows > 1 && count > 1 && rows != count)
      value->fail("this has " + std::to_string(rows) + " rows, for " + std::to_string(count) +
                  " sources");
    count = std::max(count, rows);
  }
  return count;
}

Point from_corner(const Point& position, const Value& root) {
  return position - Point{1, 1, 1} * first_corner(root);
}

SourceRow read_row(const Value& root, const Value& source, std::size_t number) {
  const auto row = [&](const Value& value) {
    const std::vector<Value> rows = rows_of(value);
    return rows[rows.size() > 1 ? number : 0];
  };
  const auto parameters = [&](const char* key) {
    const std::optional<Value> value = source.find(key);
    Parameters own{value ? row(*value) : source};
    if (value) std::ranges::copy(own.place.numbers(1, 4), own.values.begin());
    return own;
  };
  const Value position = row(source.require("Pos"));
  std::vector<double> given = position.numbers(3, 4);
  given.resize(4);
  const std::optional<Value> type = source.find("Type"), weight = source.find("Weight");
  if (weight && number == 0) given[3] = weight->number();
  return {source,
          type ? type->word() : "pencil",
          position,
          from_corner({given[0], given[1], given[2]}, root),
          given[3] == 0 ? 1 : given[3],
          Aim(row(source.require("Dir"))),
          parameters("Param1"),
          parameters("Param2")};
}

/// With an ID of -2, each detector shines as a disk along its own Dir.
SourceRow detector_row(const Value& root, const Value& source, const Value& detector) {
  const Sphere sphere = read_detector(detector);
  if (detector.is_list() || !detector.find("Dir"))
    detector.fail("to be a source too, a detector needs a 'Dir'");
  return {source,
          "disk",
          detector,
          from_corner(sphere.center, root),
          1,
          Aim(detector.require("Dir")),
          {detector, {std::abs(sphere.radius)}},
          {detector}};
}

/// A source that has been translated and surveyed.
struct Part {
  SourceRow row;
  BeamKeys keys;
  RaySurvey survey;
  bool has_parallel_rays;
  std::string name;

  [[nodiscard]] bool is_along_axis() const {
    return has_parallel_rays && std::ranges::count(row.aim.direction, 0.0) == 2;
  }
  [[nodiscard]] double reaching() const { return survey.inside + survey.entering; }
};

class SourceTranslator {
 public:
  SourceTranslator(const Value& root, const Domain& domain, ArrayFiles& files,
                   Translation& translation)
      : root_(root),
        source_(root.require("Optode").require("Source")),
        domain_(domain),
        files_(files),
        translation_(translation) {}

  void translate(bool keeps_apart) {
    // Polarisation matters only with MieScatter, and patterns only to some types.
    source_.ignore({"IQUV", "WaveLength", "Pattern", "SrcNum"});
    const std::size_t count = count_sources(source_);
    const std::optional<Value> id = source_.find("ID");
    const double chosen = id ? id->number() : 0;
    for (std::size_t number = 0; number < count; ++number) {
      if (chosen < 1 || count == 1 || id->whole_number(1, count) == number + 1)
        add_parts(read_row(root_, source_, number), number, count);
    }
    if (chosen == -2) add_detector_parts();
    if (parts_.size() == 1 || (chosen == 0 && !keeps_apart && count > 1))
      return put_whole("source:", "  ", parts_);
    put_apart();
  }

 private:
  /// One for each of its patterns.
  void add_parts(SourceRow row, std::size_t number, std::size_t sources) {
    if (const std::optional<PatternShape> shape = pattern_shape_of(row)) {
      const SourceRow first = read_row(root_, source_, 0);
      if (shape != pattern_shape_of(first))
        row.first.place.fail(
            "all the sources share one pattern, so they must count its pixels alike");
      if (!patterns_) patterns_.emplace(source_, *shape);
      if (sources > 1 && patterns_->count() > 1)
        source_.fail("as in MCX, several sources cannot go with several patterns");
      row.patterns = &*patterns_;
    }
    for (; row.pattern < (row.patterns ? row.patterns->count() : 1); ++row.pattern)
      add_part(row, std::to_string(number + row.pattern + 1));
  }

  void add_detector_parts() {
    const std::vector<Value> detectors =
        detector_items(root_.require("Optode").require("Detector"));
    for (std::size_t number = 0; number < detectors.size(); ++number)
      add_part(detector_row(root_, source_, detectors[number]),
               "detector_" + std::to_string(number + 1));
  }

  /// The survey draws from the very source that will run, so it reads that as a scenario of its
  /// own.
  void add_part(const SourceRow& row, std::string name) {
    BeamKeys keys = translate_beam(row, domain_.voxel_size);
    Translation alone;
    for (const char* line : {"histories: 1", "materials: {any: {mua: 1}}",
                             "geometry: {layers: [{material: any, thickness: 1}]}", "source:"})
      alone.add(source_.where(), line);
    for (const auto& [where, text] : keys.lines) alone.add(where, "  " + text);
    if (row.type == "pattern3d")
      alone.add(source_.where(), "  " + map_key(row, files_.in_input(pattern_name(row.pattern))));
    const Scenario scenario = alone.parse(files_.input(), {});
    const RaySurvey survey = survey_rays(scenario, keys.centre, domain_);
    parts_.push_back({row, std::move(keys), survey, is_parallel(scenario.source), std::move(name)});
  }

  [[nodiscard]] std::string map_key(const SourceRow& row, const std::string& file) const {
    return "map: {file: " + file + ", spacing: " + yaml_number(domain_.voxel_size) +
           ", origin: " + yaml_point(row.position * domain_.voxel_size) + "}";
  }

  void put_apart() {
    translation_.add(source_.where(), "sources:");
    for (const Part& part : parts_) put_whole("  " + part.name + ":", "    ", {&part, 1});
    const auto differs = [&](const Part& part) { return part.row.weight != parts_[0].row.weight; };
    if (std::ranges::any_of(parts_, differs)) {
      source_.warn(
          "each source's results are per photon that it launches, whatever its weight; MCX "
          "scales each by its weight over the mean of all");
    }
  }

  /// One source of the scenario, which is a mix if it has several parts.
  void put_whole(const std::string& heading, const std::string& indent,
                 std::span<const Part> parts) {
    RaySurvey whole;
    double total = 0;
    for (const Part& part : parts) total += parts.size() > 1 ? weight_of(part) : 1;
    for (const Part& part : parts) {
      const double share = (parts.size() > 1 ? weight_of(part) : 1) / total;
      whole.inside += share * part.survey.inside;
      whole.entering += share * part.survey.entering;
      whole.missing += share * part.survey.missing;
    }
    const bool reflects =
        reflects_on_entry(whole, std::ranges::all_of(parts, &Part::is_along_axis));
    translation_.add(source_.where(), heading);
    if (parts.size() > 1) translation_.add(source_.where(), indent + "mix:");
    for (const Part& part : parts) {
      if (parts.size() > 1)
        translation_.add(part.row.place.where(),
                         indent + "  - weight: " + yaml_number(weight_of(part)));
      put_part(part, parts.size() > 1 ? indent + "    " : indent, reflects);
    }
    translation_.add(source_.where(), indent + "entry: " + (reflects ? "fresnel" : "direct"));
    put_flight_in(whole, indent);
    if (domain_.is_polarised())
      translate_stokes(source_, difference_of_bases(parts), indent, translation_);
    warn_of_misses(whole, parts.size() < parts_.size() ? "source " + parts[0].name : "this source");
  }

  /// Says how MCX's axes for Q and U differ from ours, if they do. The parts of a mix go by the x
  /// axis here, which is in their meridian plane only if their direction has no y.
  static std::string_view difference_of_bases(std::span<const Part> parts) {
    for (const Part& part : parts) {
      const Point& direction = part.row.aim.direction;
      if (!part.has_parallel_rays || (parts.size() > 1 && direction[1] != 0))
        return "here all the rays are polarised as by one sheet, but MCX refers Q and U to each "
               "ray's own plane with the z axis";
      if (direction[0] == 0 && direction[1] == 0 && direction[2] < 0)
        return "MCX mirrors the first scattering of a beam that runs exactly along -z";
    }
    return {};
  }

  /// MCX draws its sources evenly, and launches from the same one until a photon enters.
  static double weight_of(const Part& part) {
    if (part.row.weight < 0)
      part.row.place.fail(
          "a negative weight is not supported; run the sources apart, with an ID of -1, and "
          "subtract");
    return part.row.weight * part.keys.brightness / (part.reaching() > 0 ? part.reaching() : 1);
  }

  void put_part(const Part& part, const std::string& indent, bool reflects) {
    for (const auto& [where, text] : part.keys.lines) translation_.add(where, indent + text);
    const SourceRow& row = part.row;
    if (row.type != "pattern3d") {
      return translation_.add(
          row.place.where(), indent + "position: " +
                                 yaml_point(centre_off_faces(part, reflects) * domain_.voxel_size));
    }
    const std::vector<double> pixels = row.patterns->pixels(row.pattern);
    const std::string file = files_.add(pattern_name(row.pattern), pattern_shape_of(row).value(),
                                        std::vector<float>(pixels.begin(), pixels.end()));
    translation_.add(row.place.where(), indent + map_key(row, file));
  }

  /// On a face, MCX's source is on the high side, but a scenario's has no side: a ray that heads
  /// down passes the face without meeting it, and one that heads in from the surroundings is
  /// reflected if the entry `reflects`. Where either would happen, the source moves to MCX's side.
  static Point centre_off_faces(const Part& part, bool reflects) {
    Point centre = part.keys.centre;
    for (int axis = 0; axis < 3; ++axis) {
      // A source within 1e-9 of a voxel, or of its own coordinate, still counts as on the face.
      if (part.survey.on_face[axis] && (part.survey.heads_down[axis] || reflects))
        centre[axis] += std::max(1e-6, 1e-8 * centre[axis]);
    }
    return centre;
  }

  /// MCX flies to the tissue at the speed of light in a vacuum, whatever the index of label 0.
  void put_flight_in(const RaySurvey& survey, const std::string& indent) {
    if (!root_.flag_in("Session", "VoidTime", true)) {
      const Value flag = root_.require("Session").require("VoidTime");
      flag.warn(
          "time starts at the tissue, as this says; MCX does so only when it is run with -k 0");
      translation_.add(flag.where(), indent + "flight_in: untimed");
    } else if (survey.entering > 0 && domain_.media[0].n != 1) {
      translation_.add(source_.where(), indent + "flight_in: vacuum");
    }
  }

  void warn_of_misses(const RaySurvey& survey, const std::string& name) const {
    constexpr double least_told = 1e-3;
    const double reaching = survey.inside + survey.entering;
    if (reaching == 0) {
      source_.warn("all or nearly all of " + name +
                   " misses the labelled voxels; check Pos, Dir and Domain.OriginType, and note "
                   "that a grid's high faces lie outside it");
    } else if (survey.missing > least_told) {
      source_.warn("about " + scenario_io::rough_text(100 * survey.missing, 2) + "% of " + name +
                   " misses the labelled voxels. Results are per launched photon, "
                   "but MCX counts only those that enter; to compare, multiply them by " +
                   scenario_io::rough_text(1 / reaching, 3));
    }
  }

  [[nodiscard]] bool reflects_on_entry(const RaySurvey& survey, bool is_along_axis) const {
    if (!root_.flag_in("Session", "DoSpecular", false)) return false;
    const Value flag = root_.require("Session").require("DoSpecular");
    if (survey.inside > 0 && survey.entering == 0) {
      flag.warn("as in MCX this has no effect, because the source starts in a labelled voxel");
      return false;
    }
    if (has_mismatch(root_) || domain_.has_only_index(domain_.media[0].n)) return true;
    // At normal incidence nothing refracts, and MCX divides the loss out of its results.
    if (!is_along_axis)
      flag.fail("with DoMismatch off, this is supported only for a parallel beam along an axis");
    flag.warn("with DoMismatch off all the light enters, and results are per weight that entered");
    return false;
  }

  const Value& root_;
  Value source_;
  const Domain& domain_;
  ArrayFiles& files_;
  Translation& translation_;
  std::optional<Patterns> patterns_;
  std::vector<Part> parts_;
};

}  // namespace

void translate_sources(const Value& root, const Domain& domain, bool keeps_apart, ArrayFiles& files,
                       Translation& translation) {
  SourceTranslator(root, domain, files, translation).translate(keeps_apart);
}

}  // namespace mcsim::mcx
