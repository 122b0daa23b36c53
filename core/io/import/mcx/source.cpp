#include "core/io/import/mcx/source.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/io/import/mcx/array.hpp"
#include "core/io/yaml/numbers.hpp"

namespace mcsim::mcx {
namespace {

/// A list of rows describes several sources.
Value only_row(const Value& value) {
  if (!value.is_list_of_lists()) return value;
  const std::vector<Value> rows = value.items();
  if (rows.size() > 1) value.fail("several sources in one file are not supported");
  return rows[0];
}

/// Param1 or Param2. What is not given is 0.
struct Parameters {
  Parameters(const Value& source, const char* key) : place(source.find(key).value_or(source)) {
    if (source.find(key)) std::ranges::copy(only_row(place).numbers(1, 4), values.begin());
  }

  [[nodiscard]] Point edge() const { return {values[0], values[1], values[2]}; }

  Value place;
  std::array<double, 4> values{};
};

/// Dir: a direction, and then a focal length or a word for how the rays spread.
struct Aim {
  explicit Aim(const Value& source) : place(only_row(source.require("Dir"))) {
    const std::vector<Value> items = place.items();
    if (items.size() != 3 && items.size() != 4) place.fail("this must be a list of 3 to 4 numbers");
    direction = {items[0].number(), items[1].number(), items[2].number()};
    if (!(length_of(direction) > 0)) place.fail("the direction cannot be zero");
    if (items.size() == 3) return;
    if (!items[3].is_text()) {
      focus = items[3].number();
      if (focus != 0) spread = Spread::focused;
    } else if (items[3].word() == "_nan_") {
      spread = Spread::isotropic;
    } else if (items[3].word() == "-_inf_") {
      spread = Spread::lambertian;
    } else if (items[3].word() != "_inf_") {
      items[3].fail(R"(this must be a focal length, "_NaN_", "_Inf_" or "-_Inf_")");
    }
  }

  Value place;
  Point direction{};
  Spread spread = Spread::parallel;
  double focus = 0;
};

Array read_pixels(const Value& pattern, std::uint64_t count) {
  pattern.ignore({"Nx", "Ny", "Nz", "_ArraySize_"});
  if (pattern.find("_ArrayType_")) return read_embedded_array(pattern, count);
  const Value data = pattern.require("Data");
  return data.is_text() ? read_raw_array(data, element_type("single", data), count)
                        : read_listed_array(data, count);
}

class SourceTranslator {
 public:
  SourceTranslator(const Value& root, const Domain& domain, Translation& translation)
      : root_(root),
        source_(root.require("Optode").require("Source")),
        domain_(domain),
        translation_(translation),
        first_(source_, "Param1"),
        second_(source_, "Param2"),
        aim_(source_) {}

  void translate() {
    refuse_other_physics();
    const Value position = only_row(source_.require("Pos"));
    const std::vector<double> given = position.numbers(3, 4);  // The last is a weight.
    for (int axis = 0; axis < 3; ++axis) rays_.centre[axis] = given[axis] - first_corner(root_);

    translation_.add(source_.where(), "source:");
    translate_type();
    rays_.direction = aim_.direction;
    rays_.spread = aim_.spread;
    rays_.focus = aim_.focus;
    const RaySurvey survey = survey_rays(rays_, domain_);
    const bool reflects = reflects_on_entry(survey);
    add(position, "position", yaml_point(centre_off_faces(survey, reflects) * domain_.voxel_size));
    add(aim_.place, "direction", yaml_point(aim_.direction));
    add(source_, "entry", reflects ? "fresnel" : "direct");
    translate_flight_in(survey);
    warn_of_misses(survey);
  }

 private:
  void add(const Value& place, const std::string& key, const std::string& value) {
    translation_.add(place.where(), "  " + key + ": " + value);
  }
  void set_type(const std::string& type) { add(source_, "type", type); }
  [[nodiscard]] std::string length(double voxels) const {
    return yaml_number(voxels * domain_.voxel_size);
  }

  void refuse_other_physics() const {
    // Results are per unit of weight, and the others matter only with keys that are refused.
    source_.ignore({"Weight", "ID", "IQUV", "WaveLength", "Pattern"});
    source_.refuse("AngleInverseCDF", "a table of launch angles");
    if (source_.flag("Frequency", false)) source_.refuse("Frequency", "a modulated source");
    if (const auto count = source_.find("SrcNum"); count && count->number() > 1) {
      count->fail("several patterns in one run are not supported");
    }
  }

  void translate_type() {
    const std::optional<Value> type = source_.find("Type");
    const std::string name = type ? type->word() : "pencil";
    if (name == "pencil") return pencil();
    if (name == "isotropic") return isotropic();
    if (name == "cone") return cone();
    if (name == "disk") return disk();
    if (name == "gaussian") return gaussian();
    if (name == "planar") return rectangle("rectangle");
    if (name == "pattern") return pattern();
    type->fail(
        "the source type '" + name +
        "' is not supported; pencil, isotropic, cone, disk, gaussian, planar and pattern are");
  }

  void pencil() {
    if (aim_.spread == Spread::isotropic || aim_.spread == Spread::lambertian) {
      aim_.place.warn(
          "the pencil spreads as the fourth element says, which MCX v2025.10 ignores for this "
          "type");
      return set_type(aim_.spread == Spread::isotropic ? "isotropic" : "diffuse");
    }
    aim_.spread = Spread::parallel;
    set_type("pencil");
  }

  void isotropic() {
    aim_.spread = Spread::isotropic;
    set_type("isotropic");
  }

  void cone() {
    if (first_.values[1] > 0) first_.place.fail("a cone that is uniform in angle is not supported");
    aim_.spread = Spread::isotropic;
    set_type("cone");
    // Files round pi up, as in 3.1416.
    const double degrees = std::min(first_.values[0] / std::numbers::pi * 180, 180.0);
    add(first_.place, "half_angle", yaml_number(degrees));
    rays_.least_cosine = std::cos(degrees / 180 * std::numbers::pi);
  }

  void disk() {
    if (first_.values[1] != 0) first_.place.fail("a disk with a hole is not supported");
    if (first_.values[0] == 0) return pencil();
    if (aim_.spread == Spread::isotropic) {
      set_type("cone");
      add(aim_.place, "half_angle", "180");
    } else if (aim_.spread == Spread::lambertian) {
      set_type("diffuse");
    } else {
      beam("disk");
    }
    rays_.spot = SourceRays::Spot::disk;
    rays_.radius = first_.values[0];
    add(first_.place, "radius", length(rays_.radius));
  }

  /// With a wavelength, the waist is the one at the focus, and the beam starts wider.
  void gaussian() {
    const double waist = first_.values[0], wavelength = first_.values[1];
    if (waist == 0) return pencil();
    const double spreading = aim_.focus * wavelength / (std::numbers::pi * waist);
    beam("gaussian");
    rays_.spot = SourceRays::Spot::gaussian;
    rays_.radius = waist * std::sqrt(1 + spreading * spreading / (waist * waist));
    add(first_.place, "waist", length(rays_.radius));
  }

  /// Pos is a corner.
  void rectangle(const std::string& type) {
    beam(type);
    rays_.spot = SourceRays::Spot::rectangle;
    rays_.edges = {first_.edge(), second_.edge()};
    rays_.centre = rays_.centre + (first_.edge() + second_.edge()) * 0.5;
    add(first_.place, "edges",
        "[" + yaml_point(first_.edge() * domain_.voxel_size) + ", " +
            yaml_point(second_.edge() * domain_.voxel_size) + "]");
  }

  void pattern() {
    const auto pixels_along = [](const Parameters& edge) {
      const double count = edge.values[3];
      if (count < 1 || count > max_pixels || count != std::floor(count)) {
        edge.place.fail(
            "the fourth number of Param1 and of Param2 must count the pattern's pixels");
      }
      return static_cast<std::uint64_t>(count);
    };
    const std::uint64_t columns = pixels_along(first_), rows = pixels_along(second_);
    const Value image = source_.require("Pattern");
    if (columns * rows > max_pixels)
      image.fail("a pattern has at most " + std::to_string(max_pixels) + " pixels");
    const Array pixels = read_pixels(image, columns * rows);

    rectangle("pattern");
    rays_.columns = columns;
    double sum = 0;
    for (std::size_t pixel = 0; pixel < pixels.size(); ++pixel)
      rays_.pixel_sums.push_back(sum += pixels[pixel] > 0 ? pixels[pixel] : 0);
    translation_.add(image.where(), "  image:");
    for (std::size_t row = 0; row < rows; ++row) {
      std::string line = "    - [";
      for (std::size_t column = 0; column < columns; ++column) {
        line += yaml_number(pixels[row * columns + column]) + (column + 1 < columns ? ", " : "]");
      }
      translation_.add(image.where(), line);
    }
  }

  void beam(const std::string& type) {
    if (aim_.spread == Spread::isotropic || aim_.spread == Spread::lambertian) {
      aim_.place.fail("isotropic or Lambertian emission is supported only for pencil and disk");
    }
    set_type(type);
    if (aim_.spread == Spread::focused) add(aim_.place, "focus", length(aim_.focus));
  }

  /// On a face, MCX's source is on the high side, but a scenario's has no side: a ray that heads
  /// down passes the face without meeting it, and one that heads in from the surroundings is
  /// reflected if the entry `reflects`. Where either would happen, the source moves to MCX's side.
  [[nodiscard]] Point centre_off_faces(const RaySurvey& survey, bool reflects) const {
    Point centre = rays_.centre;
    for (int axis = 0; axis < 3; ++axis) {
      // A source within 1e-9 of a voxel, or of its own coordinate, still counts as on the face.
      if (survey.on_face[axis] && (survey.heads_down[axis] || reflects))
        centre[axis] += std::max(1e-6, 1e-8 * centre[axis]);
    }
    return centre;
  }

  /// MCX flies to the tissue at the speed of light in a vacuum, whatever the index of label 0.
  void translate_flight_in(const RaySurvey& survey) {
    const std::optional<Value> session = root_.find("Session");
    if (session && !session->flag("VoidTime", true)) {
      const Value flag = session->require("VoidTime");
      flag.warn(
          "time starts at the tissue, as this says; MCX does so only when it is run with -k 0");
      add(flag, "flight_in", "untimed");
    } else if (survey.entering > 0 && domain_.media[0].n != 1) {
      add(source_, "flight_in", "vacuum");
    }
  }

  void warn_of_misses(const RaySurvey& survey) const {
    constexpr double least_told = 1e-3;
    const double reaching = survey.inside + survey.entering;
    if (reaching == 0) {
      source_.warn(
          "all or nearly all of this source misses the labelled voxels; check Pos, Dir and "
          "Domain.OriginType, and note that a grid's high faces lie outside it");
    } else if (survey.missing > least_told) {
      source_.warn("about " + scenario_io::rough_text(100 * survey.missing, 2) +
                   "% of this source misses the labelled voxels. Results are per launched photon, "
                   "but MCX counts only those that enter; to compare, multiply them by " +
                   scenario_io::rough_text(1 / reaching, 3));
    }
  }

  [[nodiscard]] bool reflects_on_entry(const RaySurvey& survey) const {
    const std::optional<Value> session = root_.find("Session");
    if (!session || !session->flag("DoSpecular", false)) return false;
    const Value flag = session->require("DoSpecular");
    if (survey.inside > 0 && survey.entering == 0) {
      flag.warn("as in MCX this has no effect, because the source starts in a labelled voxel");
      return false;
    }
    if (has_mismatch(root_) || domain_.has_only_index(domain_.media[0].n)) return true;
    // At normal incidence nothing refracts, and MCX divides the loss out of its results.
    if (aim_.spread != Spread::parallel || std::ranges::count(aim_.direction, 0.0) != 2) {
      flag.fail("with DoMismatch off, this is supported only for a parallel beam along an axis");
    }
    flag.warn("with DoMismatch off all the light enters, and results are per weight that entered");
    return false;
  }

  const Value& root_;
  Value source_;
  const Domain& domain_;
  Translation& translation_;
  Parameters first_, second_;
  Aim aim_;
  SourceRays rays_;
};

}  // namespace

void translate_source(const Value& root, const Domain& domain, Translation& translation) {
  SourceTranslator(root, domain, translation).translate();
}

}  // namespace mcsim::mcx
