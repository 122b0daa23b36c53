// A source in OpenMC draws its place, direction and energy independently. Each of them here is a
// list of choices, and every combination becomes a part of a `mix`.
#include "core/io/import/openmc/sources.hpp"

#include <algorithm>
#include <numbers>

#include "core/io/common/reading.hpp"
#include "core/io/import/openmc/distributions.hpp"
#include "core/io/yaml/spelling.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim::openmc {
namespace {

using scenario_io::in_quotes;

/// Some keys of a source.
struct Choice {
  std::string keys;
  double share = 1;
};
using Choices = std::vector<Choice>;

constexpr std::size_t most_parts = 1024;

void check_parts(const Element& source, double count) {
  if (count > most_parts)
    refuse(source, "a source that takes more than " + std::to_string(most_parts) +
                       " uniform pieces to describe");
}

Choices combined(const Element& source, const Choices& first, const Choices& second) {
  check_parts(source, static_cast<double>(first.size()) * static_cast<double>(second.size()));
  Choices all;
  for (const Choice& one : first) {
    for (const Choice& other : second)
      all.push_back({one.keys + ", " + other.keys, one.share * other.share});
  }
  return all;
}

std::string box_text(const Point& low, const Point& high) {
  std::vector<std::string> sides;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Point side{};
    side[axis] = high[axis] - low[axis];
    if (side[axis] != 0) sides.push_back(yaml_point(side));
  }
  const std::string position = "position: " + yaml_point((low + high) * 0.5);
  if (sides.empty()) return "type: pencil, " + position;
  if (sides.size() == 1) return "type: line, edge: " + sides[0] + ", " + position;
  if (sides.size() == 2) return "type: rectangle, edges: " + yaml_words(sides) + ", " + position;
  return "type: volume, box: {min: " + yaml_point(low) + ", max: " + yaml_point(high) + "}";
}

std::vector<Piece> pieces_or(const Element& parent, std::string_view name, Piece otherwise) {
  const Element* const given = parent.find(name);
  return given != nullptr ? read_distribution(*given) : std::vector{otherwise};
}

Choices cartesian_places(const Element& space) {
  const auto along = [&](std::string_view axis) { return pieces_or(space, axis, {0, 0, 1}); };
  const std::vector<Piece> xs = along("x"), ys = along("y"), zs = along("z");
  check_parts(space, static_cast<double>(xs.size()) * static_cast<double>(ys.size() * zs.size()));
  Choices places;
  for (const Piece& x : xs) {
    for (const Piece& y : ys) {
      for (const Piece& z : zs)
        places.push_back({box_text({x.low, y.low, z.low}, {x.high, y.high, z.high}),
                          x.share * y.share * z.share});
    }
  }
  return places;
}

/// Refuses an angle, or a cosine, that does not cover its whole `range` evenly.
void require_all_round(const Element& parent, std::string_view name, double range) {
  const std::vector<Piece> pieces = pieces_or(parent, name, {0, range, 1});
  if (pieces.size() > 1 || std::abs(pieces[0].high - pieces[0].low - range) > 1e-3)
    refuse(parent.require(name), "a source that is not uniform over all of " + in_quotes(name));
}

/// Shells that are filled evenly, in a space of that many dimensions, or exact radii.
std::vector<Piece> read_radii(const Element& space, int dimensions, bool is_rough) {
  const Element& radius = space.require("r");
  const auto refuse_radii = [&] {
    refuse(radius, "a source that does not fill its " + space.text_of("type") + " volume evenly",
           "give 'r' a powerlaw with the exponent " + std::to_string(dimensions - 1));
  };
  if (lower_case(radius.text_of("type")) == "powerlaw") {
    const std::vector<double> given = numbers_in(radius.require("parameters"), 3, 3);
    if (given[2] != dimensions - 1 && !is_rough) refuse_radii();
    return {{given[0], given[1], 1}};
  }
  std::vector<Piece> pieces = read_distribution(radius);
  if (is_rough) return {{0, std::ranges::max(pieces, {}, &Piece::high).high, 1}};
  for (const Piece& piece : pieces) {
    if (!piece.is_exact() || (dimensions == 3 && piece.low != 0)) refuse_radii();
  }
  return pieces;
}

std::string shell_text(const Piece& radii, const std::string& shape) {
  const auto solid = [&](double radius) {
    return shape + ", radius: " + yaml_number(radius) + "}";
  };
  if (radii.low == 0) return "type: volume, " + solid(radii.high);
  return "type: volume, difference: [{" + solid(radii.high) + "}, {" + solid(radii.low) + "}]";
}

Point origin_of(const Element& space) {
  const Element* const origin = space.find("origin");
  return origin != nullptr ? point_in(*origin) : Point{};
}

Choices spherical_places(const Element& space, bool is_rough) {
  if (!is_rough) {
    require_all_round(space, "phi", 2 * std::numbers::pi);
    require_all_round(space, "cos_theta", 2);
  }
  const Point centre = origin_of(space);
  Choices places;
  for (const Piece& r : read_radii(space, 3, is_rough))
    places.push_back({r.high == 0 ? box_text(centre, centre)
                                  : shell_text(r, "sphere: {center: " + yaml_point(centre)),
                      r.share});
  return places;
}

/// A disk lies across its source's direction, so it cannot be `is_aimed` anywhere else.
std::string cylinder_text(const Element& space, const Piece& r, const Piece& z, bool is_aimed) {
  const Point low = origin_of(space) + Point{0, 0, z.low},
              high = origin_of(space) + Point{0, 0, z.high};
  if (r.high == 0) return box_text(low, high);
  if (!z.is_exact()) {
    if (r.is_exact()) refuse(space, "a source on the surface of a cylinder");
    return shell_text(r, "cylinder: {from: " + yaml_point(low) + ", to: " + yaml_point(high));
  }
  if (is_aimed) refuse(space, "a disk or a ring that is aimed anywhere but along +z");
  return "type: disk, position: " + yaml_point(low) + ", radius: " + yaml_number(r.high) +
         ", inner_radius: " + yaml_number(std::min(r.low, r.high * (1 - 1e-6)));
}

Choices cylindrical_places(const Element& space, bool is_rough, bool is_aimed) {
  if (!is_rough) require_all_round(space, "phi", 2 * std::numbers::pi);
  const std::vector<Piece> rs = read_radii(space, 2, is_rough),
                           zs = pieces_or(space, "z", {0, 0, 1});
  check_parts(space, static_cast<double>(rs.size() * zs.size()));
  Choices places;
  for (const Piece& r : rs) {
    for (const Piece& z : zs)
      places.push_back({cylinder_text(space, r, z, is_aimed), r.share * z.share});
  }
  return places;
}

/// A source that only starts a criticality run `is_rough`: it need only cover the right space.
Choices read_places(const Element* space, bool is_rough, bool is_aimed) {
  if (space == nullptr) return {{box_text({}, {})}};
  const std::string type = lower_case(space->require("type").text);
  if (type == "mesh" || type == "cloud" || (type == "fission" && !is_rough))
    refuse(*space, "a source in the space " + in_quotes(type));
  allow_only(*space, {"type", "parameters", "origin", "x", "y", "z", "r", "phi", "cos_theta"});
  if (type == "cartesian") return cartesian_places(*space);
  if (type == "spherical") return spherical_places(*space, is_rough);
  if (type == "cylindrical") return cylindrical_places(*space, is_rough, is_aimed);
  if (type == "point") {
    const Point point = point_in(space->require("parameters"));
    return {{box_text(point, point)}};
  }
  if (type != "box" && type != "fission")
    refuse(*space, "a source in the space " + in_quotes(type));
  const std::vector<double> c = numbers_in(space->require("parameters"), 6, 6);
  return {{box_text({std::min(c[0], c[3]), std::min(c[1], c[4]), std::min(c[2], c[5])},
                    {std::max(c[0], c[3]), std::max(c[1], c[4]), std::max(c[2], c[5])})}};
}

std::string degrees_text(double cosine) {
  if (cosine <= -1) return "180";
  const double sine = std::sqrt(std::max(1 - cosine * cosine, 0.0));
  return yaml_number(portable_angle(sine, cosine) * 180 / std::numbers::pi);
}

Point direction_of(const Element* angle) {
  const Element* const given = angle != nullptr ? angle->find("reference_uvw") : nullptr;
  return given != nullptr ? point_in(*given) : Point{0, 0, 1};
}

Choices read_angles(const Element* angle) {
  const std::string type = angle != nullptr ? lower_case(angle->text_of("type")) : "isotropic";
  if (type == "isotropic") return {{"spread: isotropic"}};
  allow_only(*angle, {"type", "reference_uvw", "reference_vwu", "mu", "phi"});
  const std::string aim = "direction: " + yaml_point(direction_of(angle)) + ", spread: ";
  if (type == "monodirectional") return {{aim + "parallel"}};
  if (type != "mu-phi") refuse(*angle, "a source with the angles " + in_quotes(type));
  require_all_round(*angle, "phi", 2 * std::numbers::pi);
  Choices angles;
  for (const Piece& mu : pieces_or(*angle, "mu", {-1, 1, 1})) {
    angles.push_back({aim + "{type: table, angles: [" + degrees_text(mu.high) +
                          (mu.is_exact() ? "], weights: [1]}"
                                         : ", " + degrees_text(mu.low) + "], intensities: [1, 1]}"),
                      mu.share});
  }
  return angles;
}

std::string electronvolts_text(double energy) { return yaml_number(energy) + " eV"; }

/// A spectrum has either lines, or bins in rising order, so a mixture may need several.
Choices spectra_of(const std::vector<Piece>& pieces) {
  Choices spectra;
  for (auto next = pieces.begin(); next != pieces.end();) {
    const bool has_lines = next->is_exact();
    std::vector<std::string> energies;
    std::vector<double> weights;
    double top = next->low, sum = 0;
    if (!has_lines) energies.push_back(electronvolts_text(top));
    for (; next != pieces.end() && next->is_exact() == has_lines &&
           (has_lines ? weights.empty() || next->low > top : next->low >= top);
         ++next) {
      if (!has_lines && next->low > top) {
        energies.push_back(electronvolts_text(next->low));
        weights.push_back(0);
      }
      energies.push_back(electronvolts_text(top = next->high));
      weights.push_back(next->share);
      sum += next->share;
    }
    spectra.push_back({has_lines && weights.size() == 1
                           ? "energy: " + energies[0]
                           : std::string("spectrum: {") +
                                 (has_lines ? "kind: lines, energies: " : "edges: ") +
                                 yaml_words(energies) + ", weights: " + yaml_list(weights) + "}",
                       sum});
  }
  return spectra;
}

Choice groups_of(const Element& energy, const std::vector<double>& edges) {
  if (edges.size() < 2) energy.fail("the multigroup library has no energies for its groups");
  std::vector<double> shares(edges.size() - 1);
  for (const Piece& piece : read_distribution(energy)) {
    for (std::size_t group = 0; group < shares.size(); ++group) {
      const double low = edges[group + 1], high = edges[group];
      if (piece.is_exact()) {
        shares[group] += piece.low > low && piece.low <= high ? piece.share : 0;
      } else {
        const double overlap = std::min(high, piece.high) - std::max(low, piece.low);
        shares[group] += piece.share * std::max(overlap, 0.0) / (piece.high - piece.low);
      }
    }
  }
  if (std::ranges::max(shares) == 0) energy.fail("the source's energies are in none of the groups");
  return {"groups: " + yaml_list(shares)};
}

Choices read_energies(const Element& source, const Settings& read,
                      const std::vector<double>& edges) {
  const Element usual{
      "energy",
      "",
      source.where,
      {{"type", "watt", source.where}, {"parameters", "0.988e6 2.249e-6", source.where}}};
  const Element& energy = source.find("energy") != nullptr ? source.require("energy") : usual;
  if (read.has_groups) return {groups_of(energy, edges)};
  std::vector<Piece> pieces = read_distribution(energy);
  const std::string type = lower_case(energy.text_of("type"));
  if (type == "watt" || type == "maxwell") {
    const std::vector<double> given = numbers_in(energy.require("parameters"));
    if (type == "maxwell") return {{"spectrum: {maxwell: " + electronvolts_text(given[0]) + "}"}};
    return {{"spectrum: {watt: {a: " + electronvolts_text(given[0]) +
             ", b: " + yaml_number(given[1] * 1e6) + "}}"}};
  }
  // The tail of a normal distribution may reach below 0, and OpenMC then draws again.
  if (type == "normal") std::erase_if(pieces, [](const Piece& piece) { return piece.low < 0; });
  if (pieces.empty()) energy.fail("the source's energies are all below 0");
  if (type == "discrete") std::ranges::stable_sort(pieces, {}, &Piece::low);
  return spectra_of(pieces);
}

Choices read_source(const Element& source, const Settings& read, const std::vector<double>& edges,
                    bool is_timed) {
  if (const std::string type = source.text_of("type", "independent"); type != "independent")
    refuse(source, "a source of the type " + in_quotes(type));
  allow_only(source,
             {"type", "strength", "particle", "space", "angle", "energy", "time", "constraints"});
  if (const std::string particle = source.text_of("particle", "neutron"); particle != "neutron")
    refuse(source, "a source of the particle " + in_quotes(particle));
  if (!read.is_eigenvalue) {
    if (const Element* limits = source.find("constraints"); limits && !limits->children.empty())
      refuse(*limits, "a fixed source with 'constraints'");
    if (is_timed && pieces_or(source, "time", {0, 0, 1}).back().high != 0)
      refuse(source.require("time"), "a source that emits after the time 0");
  }
  const Element* const angle = read.is_eigenvalue ? nullptr : source.find("angle");
  const Point aim = direction_of(angle);
  const Choices places = read_places(source.find("space"), read.is_eigenvalue,
                                     aim[0] != 0 || aim[1] != 0 || aim[2] < 0);
  return combined(source, combined(source, places, read_angles(angle)),
                  read_energies(source, read, edges));
}

}  // namespace

void translate_sources(const Element& settings, const Settings& read,
                       const std::vector<double>& group_edges, bool is_timed, Output& out) {
  const Element usual{"source", "", settings.where};
  std::vector<const Element*> sources = settings.all("source");
  if (sources.empty()) sources.push_back(&usual);
  std::vector<std::pair<const Element*, Choice>> parts;
  double total = 0;
  for (const Element* source : sources) {
    const Element* const given = source->find("strength");
    const double strength = given != nullptr ? number_in(*given) : 1;
    total += strength;
    for (const Choice& part : read_source(*source, read, group_edges, is_timed))
      parts.push_back({source, {part.keys, part.share * strength}});
    check_parts(*source, static_cast<double>(parts.size()));
  }
  const std::string strength = read.is_eigenvalue || std::abs(total - 1) < 1e-9
                                   ? ""
                                   : "strength: " + yaml_number(total) + " /s";
  if (parts.size() == 1) {
    out.add(*sources[0],
            "source: {" + parts[0].second.keys + (strength.empty() ? "" : ", ") + strength + "}");
    return;
  }
  out.add(*sources[0], "source:");
  if (!strength.empty()) out.add(*sources[0], "  " + strength);
  out.add(*sources[0], "  mix:");
  for (const auto& [source, part] : parts)
    out.add(*source, "    - {" + part.keys + ", weight: " + yaml_number(part.share) + "}");
}

}  // namespace mcsim::openmc
