#include "core/io/import/mcx/beam.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/io/import/mcx/angles.hpp"
#include "core/io/import/translation.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim::mcx {
namespace {

/// Files round pi up, as in 3.1416.
double half_angle(double radians) { return std::min(radians / std::numbers::pi * 180, 180.0); }

class BeamTranslator {
 public:
  BeamTranslator(const SourceRow& row, double voxel_size)
      : row_(row),
        aim_(row.aim),
        first_(row.first.values),
        second_(row.second.values),
        voxel_size_(voxel_size),
        table_(row.source.find("AngleInverseCDF")),
        keys_{{}, row.position} {}

  BeamKeys translate() && {
    using Method = void (BeamTranslator::*)();
    using Self = BeamTranslator;
    static constexpr auto types =
        std::to_array<std::pair<std::string_view, Method>>({{"pencil", &Self::pencil},
                                                            {"isotropic", &Self::isotropic},
                                                            {"cone", &Self::cone},
                                                            {"arcsine", &Self::arcsine},
                                                            {"zgaussian", &Self::zgaussian},
                                                            {"disk", &Self::disk},
                                                            {"ring", &Self::disk},
                                                            {"gaussian", &Self::gaussian},
                                                            {"hyperboloid", &Self::hyperboloid},
                                                            {"planar", &Self::planar},
                                                            {"pencilarray", &Self::pencil_array},
                                                            {"fourier", &Self::fourier},
                                                            {"fourierx", &Self::fourier_x},
                                                            {"fourierx2d", &Self::fourier_x},
                                                            {"pattern", &Self::pattern},
                                                            {"pattern3d", &Self::pattern_3d},
                                                            {"line", &Self::line},
                                                            {"slit", &Self::slit}});
    std::string names;
    for (const auto& [name, method] : types) {
      names.append(names.empty() ? "" : ", ").append(name);
      if (name != row_.type) continue;
      (this->*method)();
      add(aim_.place, "direction", yaml_point(aim_.direction));
      return std::move(keys_);
    }
    row_.source.require("Type").fail("'" + row_.type +
                                     "' is not one of MCX's types (valid: " + names + ")");
  }

 private:
  void add(const Value& place, const std::string& key, const std::string& value) {
    keys_.lines.push_back({place.where(), key + ": " + value});
  }
  void add(const std::string& key, const std::string& value) { add(row_.first.place, key, value); }
  void set_type(const std::string& type) { add(row_.source, "type", type); }
  [[nodiscard]] std::string length(double voxels) const {
    return yaml_number(voxels * voxel_size_);
  }
  [[nodiscard]] bool is_diffuse() const {
    return aim_.spread == Aim::Spread::isotropic || aim_.spread == Aim::Spread::lambertian;
  }

  /// A table of angles takes the place of all else, and a focal length then only makes it discrete.
  void add_table() { add(*table_, "spread", launch_table(*table_, aim_.focus > 0)); }

  /// For a type whose rays are parallel unless Dir or a table says otherwise.
  void add_aim() {
    if (table_) return add_table();
    if (is_diffuse())
      add(aim_.place, "spread", aim_.spread == Aim::Spread::isotropic ? "isotropic" : "lambertian");
    if (aim_.spread == Aim::Spread::focused) add(aim_.place, "focus", length(aim_.focus));
  }

  /// For a type that has directions of its own. Returns whether a table has taken their place.
  bool yields_to_table() {
    if (!table_) return false;
    if (is_diffuse() || aim_.focus < 0 || aim_.focus >= 1.5) {
      table_->fail(
          "a table on top of the source's own spread is not supported; with a fourth "
          "element of Dir of 0 or 1 it takes the place of that spread");
    }
    add_table();
    return true;
  }

  void point_with(const std::string& spread) {
    set_type("pencil");
    if (!yields_to_table()) add("spread", spread);
  }

  void pencil() {
    if (table_ || !is_diffuse()) {
      set_type("pencil");
      if (table_) add_table();
      return;
    }
    if (row_.type == "pencil")
      aim_.place.warn(
          "the pencil spreads as the fourth element says, which MCX v2025.10 ignores for this "
          "type");
    set_type(aim_.spread == Aim::Spread::isotropic ? "isotropic" : "diffuse");
  }

  void isotropic() { table_ ? point_with("") : set_type("isotropic"); }

  void cone() {
    if (table_ || first_[1] > 0) return point_with(even_in_angle(half_angle(first_[0])));
    set_type("cone");
    add("half_angle", yaml_number(half_angle(first_[0])));
  }

  void arcsine() { point_with(even_in_angle(180)); }

  void zgaussian() { point_with(zenith_gaussian(std::abs(first_[0]))); }

  void disk() {
    // MCX adds the difference of the two squares to the second, whichever is the larger.
    const double inner = std::abs(first_[1]);
    const double outer = inner <= std::abs(first_[0])
                             ? first_[0]
                             : std::sqrt(2 * inner * inner - first_[0] * first_[0]);
    if (outer == 0) return pencil();
    if (table_ || !is_diffuse()) {
      set_type("disk");
      add_aim();
    } else if (aim_.spread == Aim::Spread::isotropic) {
      set_type("cone");
      add(aim_.place, "half_angle", "180");
    } else {
      set_type("diffuse");
    }
    add("radius", length(outer));
    if (inner > 0) add("inner_radius", length(inner));
    if (row_.type == "ring" && (first_[2] > 0 || first_[3] > 0))
      add("sector", yaml_list(sector_about(aim_.direction, first_[2], first_[3])));
  }

  /// With a wavelength, the waist is the one at the focus, and the beam starts wider.
  void gaussian() {
    const double waist = first_[0], wavelength = first_[1];
    if (waist == 0) return pencil();
    const double focus = aim_.spread == Aim::Spread::focused ? aim_.focus : 0;
    const double spreading = focus * wavelength / (std::numbers::pi * waist);
    set_type("gaussian");
    add_aim();
    add("waist", length(waist * std::sqrt(1 + spreading * spreading / (waist * waist))));
  }

  void hyperboloid() {
    const auto [waist, focus, range, unused] = first_;
    if (!(range > 0))
      row_.first.place.fail("the third number, the Rayleigh range, must be above 0");
    set_type("gaussian");
    if (yields_to_table())
      return add("waist", length(waist * std::sqrt(1 + focus * focus / (range * range))));
    add("waist", length(waist));
    add("rayleigh_range", length(range));
    if (focus != 0) add("focus", length(focus));
  }

  /// Pos is a corner.
  void rectangle(const std::string& type, const Point& first, const Point& second) {
    set_type(type);
    add_aim();
    keys_.centre = keys_.centre + (first + second) * 0.5;
    add("edges",
        "[" + yaml_point(first * voxel_size_) + ", " + yaml_point(second * voxel_size_) + "]");
  }

  void planar() { rectangle("rectangle", row_.first.edge(), row_.second.edge()); }

  /// A side with one pencil has it at the corner.
  void pencil_array() {
    rectangle("rectangle", first_[3] == 1 ? Point{} : row_.first.edge(),
              second_[3] == 1 ? Point{} : row_.second.edge());
    add("pencils", yaml_list(std::array{first_[3], second_[3]}));
  }

  /// MCX's weights are half of the stripes' brightness.
  void add_stripes(Stripes stripes) {
    if (std::abs(stripes.depth) > 1)
      row_.second.place.fail("stripes this deep would give some photons a negative weight");
    if (stripes.depth < 0) stripes = {stripes.cycles, stripes.phase + 180, -stripes.depth};
    std::string text = "{cycles: " + yaml_list(stripes.cycles) +
                       ", phase: " + yaml_number(stripes.phase) +
                       ", depth: " + yaml_number(stripes.depth);
    if (stripes.cross_phase != 0 || stripes.cross_cycles[1] != 0) {
      text += ", cross_cycles: " + yaml_list(stripes.cross_cycles) +
              ", cross_phase: " + yaml_number(stripes.cross_phase);
    }
    add("stripes", text + "}");
    keys_.brightness = stripes.mean_brightness() / 2;
  }

  /// The whole parts of the fourth numbers count cycles, and their fractions set phase and depth.
  void fourier() {
    planar();
    const std::array cycles{std::floor(first_[3]), std::floor(second_[3])};
    add_stripes({cycles, 360 * (first_[3] - cycles[0]), 1 - (second_[3] - cycles[1])});
  }

  /// The second side lies across the first and the beam.
  void fourier_x() {
    const Point side = row_.first.edge();
    if (!(length_of(side) > 0)) row_.first.place.fail("the first side cannot be zero");
    rectangle("rectangle", side, cross(normalised(aim_.direction), normalised(side)) * first_[3]);
    const auto [along, across, phase, last] = second_;
    add_stripes(row_.type == "fourierx"
                    ? Stripes{{along, across}, 360 * phase, 1 - last}
                    : Stripes{{along, 0}, 360 * phase - 90, 1, {0, across}, 360 * last - 90});
  }

  std::vector<double> take_pixels() {
    std::vector<double> pixels = row_.patterns->pixels(row_.pattern);
    keys_.brightness =
        std::accumulate(pixels.begin(), pixels.end(), 0.0) / static_cast<double>(pixels.size());
    return pixels;
  }

  void pattern() {
    rectangle("pattern", row_.first.edge(), row_.second.edge());
    const std::vector<double> pixels = take_pixels();
    const std::string where = row_.source.require("Pattern").where();
    const std::size_t columns = pattern_shape_of(row_).value()[0];
    keys_.lines.push_back({where, "image:"});
    for (std::size_t first = 0; first < pixels.size(); first += columns)
      keys_.lines.push_back({where, "  - " + yaml_list(std::span(pixels).subspan(first, columns))});
  }

  /// Its rays too are parallel, unless Dir says otherwise.
  void pattern_3d() {
    set_type("volume");
    take_pixels();
    keys_.centre = keys_.centre + row_.first.edge() * 0.5;
    if (table_ || is_diffuse()) return add_aim();
    add(aim_.place, "spread",
        aim_.spread == Aim::Spread::focused ? "{type: parallel, focus: " + length(aim_.focus) + "}"
                                            : "parallel");
  }

  void add_line() {
    set_type("line");
    keys_.centre = keys_.centre + row_.first.edge() * 0.5;
    add("edge", yaml_point(row_.first.edge() * voxel_size_));
  }

  void line() {
    add_line();
    if (yields_to_table()) return;
    const double reach = second_[0] > 0 ? half_angle(second_[0]) : 180;
    add(row_.second.place, "spread", "{type: fan, half_angle: " + yaml_number(reach) + "}");
  }

  /// Param2 broadens it across the slit, and then along it.
  void slit() {
    add_line();
    const bool is_broad = second_[0] > 0 || second_[1] > 0;
    if (!is_broad || (!table_ && aim_.spread == Aim::Spread::isotropic)) return add_aim();
    if (yields_to_table()) return;
    if (aim_.spread != Aim::Spread::parallel)
      row_.second.place.fail(
          "a slit that is broadened, and also focused or Lambertian, is not supported");
    add(row_.second.place, "spread",
        "{type: gaussian, slopes: " +
            yaml_list(std::array{std::abs(second_[1]), std::abs(second_[0])}) + "}");
  }

  const SourceRow& row_;
  const Aim& aim_;
  const std::array<double, 4>&first_, &second_;
  double voxel_size_;
  std::optional<Value> table_;
  BeamKeys keys_;
};

}  // namespace

Aim::Aim(const Value& list) : place(list) {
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
  } else if (items[3].word() == "_inf_") {
    focus = infinity;
  } else {
    items[3].fail(R"(this must be a focal length, "_NaN_", "_Inf_" or "-_Inf_")");
  }
}

std::optional<PatternShape> pattern_shape_of(const SourceRow& row) {
  if (row.type == "pattern3d") return pattern_shape(row.first.edge(), row.first.place);
  if (row.type != "pattern") return std::nullopt;
  return pattern_shape({row.first.values[3], row.second.values[3], 1}, row.first.place);
}

BeamKeys translate_beam(const SourceRow& row, double voxel_size) {
  return BeamTranslator(row, voxel_size).translate();
}

}  // namespace mcsim::mcx
