// The cells, surfaces and universes of a random scenario of neutrons.
#pragma once

#include <cmath>

#include "tests/core/property/random_grid.hpp"

namespace mcsim::test::random_world {

class CellWriter : public GridWriter {
 public:
  using GridWriter::GridWriter;

 protected:
  /// Space is divided again and again into a region and its complement, so the cells have no gap
  /// and no overlap.
  YamlEntries cells() {
    const std::string world = enclosure();
    if (dice_.chance(0.7)) {
      universes_ = {{"plain", list_of({map_of({{"material", filling()}})})}};
      for (int count = dice_.whole(1, 2); count > 0; --count) add_universe();
    }
    has_regions_ = false;  // A universe that is never used makes none.
    const Yaml top = list_of(divided(world, dice_.whole(0, 2)));
    return {{"cells", top},
            {"surfaces", map_of(surfaces_)},
            {"universes", universes_.empty() ? Yaml() : map_of(universes_)}};
  }

 private:
  // The surfaces at which the geometry ends. They all enclose the middle of the cube.

  /// mcsim takes quadrics and oblique planes to have no end, and refuses doses within them.
  std::string enclosure() {
    has_surface_ = false;  // Nothing can be snapped to cells.
    const double x = along(0, 2), y = along(1, 2), z = along(2, 2),
                 radius = scale_ * dice_.pick({2.0, 3.0});
    std::string sides;
    switch (dice_.whole(0, 6)) {
      case 0: return "-" + bound({"sphere", list_of({x, y, z, radius})}, false);
      case 1:
        is_endless_ = true;
        return "-" + bound(quadric_about({x, y, z}, {1, 0.5, 0.8}, radius * radius), false);
      case 2: sides = "-" + bound({"z_cylinder", list_of({x, y, radius})}, false); break;
      case 3: sides = wedge(); break;
      case 4:
        is_endless_ = true;
        for (const double cosine : {1.0, 0.5, -0.5})
          sides += slab(cosine, std::sqrt(1 - cosine * cosine)) + " ";
        break;
      default: sides = faces_across(0) + " "; sides += faces_across(1);
    }
    if (dice_.chance(0.8)) return sides + " " + faces_across(2);
    is_endless_ = true;
    return sides;
  }

  std::string bound(const YamlEntry& surface, bool is_face) {
    const std::string kind = dice_.pick({"vacuum", "vacuum", "mirror", "white"});
    has_folds_ = has_folds_ || kind != "vacuum";
    has_odd_folds_ = has_odd_folds_ || kind == "white" || (kind == "mirror" && !is_face);
    return add_surface({surface, {"boundary", kind}});
  }

  /// The space on the positive side of one plane and the negative side of another.
  std::string between(const YamlEntry& low, const YamlEntry& high, bool are_faces) {
    if (dice_.chance(0.65)) {
      const std::string first = bound(low, are_faces);
      return "+" + first + " -" + bound(high, are_faces);
    }
    has_folds_ = true;
    has_odd_folds_ = has_odd_folds_ || !are_faces;
    const std::string second = "s" + std::to_string(surfaces_.size() + 1);
    const std::string first = add_surface({low, {"boundary", "periodic"}, {"partner", second}});
    add_surface({high, {"boundary", "periodic"}, {"partner", first}});
    return "+" + first + " -" + second;
  }

  std::string faces_across(int axis) {
    const std::string kind = std::string(1, "xyz"[axis]) + "_plane";
    return between({kind, along(axis, 0)}, {kind, along(axis, side)}, true);
  }

  /// Two faces of a hexagonal prism, whose normal is (x, y, 0).
  std::string slab(double x, double y) {
    const double middle = x * along(0, 2) + y * along(1, 2);
    return between({"plane", list_of({x, y, 0, middle - 2 * scale_})},
                   {"plane", list_of({x, y, 0, middle + 2 * scale_})}, false);
  }

  /// A quarter of a cylinder. Periodic faces turn a neutron about its axis.
  std::string wedge() {
    const std::string faces =
        between({"x_plane", along(0, 0)}, {"plane", list_of({0, -1, 0, -along(1, 0)})}, false);
    return faces + " -" +
           bound({"z_cylinder", list_of({along(0, 0), along(1, 0), 5 * scale_})}, false);
  }

  // The surfaces within.

  std::string add_surface(const YamlEntries& entries) {
    surfaces_.push_back({"s" + std::to_string(surfaces_.size()), map_of(entries)});
    return surfaces_.back().key;
  }

  static YamlEntry quadric_about(const Point& centre, const Point& squares, double level) {
    const auto [x, y, z] = centre;
    const auto [a, b, c] = squares;
    constexpr double xy = 0.25;
    return {"quadric",
            list_of({a, b, c, xy, 0, 0, -2 * a * x - xy * y, -2 * b * y - xy * x, -2 * c * z,
                     a * x * x + b * y * y + c * z * z + xy * x * y - level})};
  }

  YamlEntry surface_about(const Point& at) {
    const auto [x, y, z] = at;
    const int axis = dice_.whole(0, 2);
    const std::string letter(1, "xyz"[axis]);
    const double radius = length();
    switch (dice_.whole(0, 6)) {
      case 0: return {"sphere", list_of({x, y, z, radius})};
      case 1:
        return {letter + "_cylinder", list_of({axis == 0 ? y : x, axis == 2 ? y : z, radius})};
      case 2: return {letter + "_cone", list_of({x, y, z, dice_.pick({1e-4, 0.3, 1.0})})};
      case 3:
        return quadric_about(at, {1, dice_.pick({2.0, -1.0}), dice_.pick({0.0, 1.0, -1.0})},
                             radius * radius);
      case 4: {
        const double b = dice_.pick({0.0, 1.0, 1e-7}), c = dice_.pick({0.0, 1.0, -0.3});
        return {"plane", list_of({1, b, c, x + b * y + c * z})};
      }
      default: return {letter + "_plane", at[axis]};
    }
  }

  /// The surfaces of a universe are about its origin, and the others anywhere in the cube.
  std::string any_side(bool in_universe) {
    Point at = point();
    for (int axis = 0; axis < 3; ++axis)
      at[axis] = in_universe ? scale_ * dice_.pick({0.0, 0.0, 0.25, -0.5}) : along(axis, at[axis]);
    const std::string sign = dice_.pick({"-", "-", "+"});
    return sign + add_surface({surface_about(at)});
  }

  // Cells.

  /// Cells that together fill `within`, which is empty for all the space of a universe.
  std::vector<Yaml> divided(const std::string& within, int depth, bool in_universe = false) {
    if (depth == 0) return {cell(within, in_universe)};
    std::string region = any_side(in_universe);
    for (int count = dice_.pick({0, 0, 1, 2}); count > 0; --count) {
      region += dice_.pick({" ", " | "});
      region += any_side(in_universe);
    }
    std::vector<Yaml> all =
        divided(within + " (" + region + ")", dice_.whole(0, depth - 1), in_universe);
    for (const Yaml& other : divided(within + " ~(" + region + ")", depth - 1, in_universe))
      all.push_back(other);
    return all;
  }

  void add_universe() {
    const Yaml its_cells = list_of(divided("", dice_.whole(0, 2), true));
    universes_.push_back({"u" + std::to_string(universes_.size()), its_cells});
  }

  /// A neutron that is trapped in void cells crosses a million faces before it is cut off, whatever
  /// `cutoff` says. So only open geometries have voids.
  Yaml filling() { return has_folds_ ? any_absorber() : any_material(); }

  Yaml any_universe() { return dice_.among(universes_).key; }

  Yaml cell(const std::string& within, bool in_universe) {
    YamlEntries entries{{"within", within.empty() ? "" : '"' + within + '"'}};
    if (universes_.empty() || dice_.chance(0.4)) return filled(entries, filling());
    const Yaml centre = in_universe ? shift() : position({2, 2, 2});
    if (dice_.chance(0.5)) {
      entries += {{"fill", any_universe()}};
    } else {
      entries += {{"lattice", lattice_of_universes()},
                  {"outer", any_universe()},
                  {"transpose", sometimes(0.3, "true")}};
    }
    const Yaml turn = map_of({{"axis", direction()}, {"angle", dice_.pick({90.0, 1e-4, 123.0})}});
    entries += {{"rotate", sometimes(0.3, turn)}, {"translate", centre}};
    return map_of(entries);
  }

  Yaml lattice_of_universes() {
    const bool has_layers = dice_.chance(0.5), of_hexagons = dice_.chance(0.4);
    const double pitch = scale_ * dice_.pick({0.5, 1.0, 2.0});
    YamlEntries entries{{"type", of_hexagons ? "hexagonal" : ""},
                        {"pitch", has_layers ? list_of({pitch, pitch, pitch}) : pitch},
                        {"center", has_layers ? "[0, 0, 0]" : "[0, 0]"}};
    if (dice_.chance(0.5)) {
      entries += {{"shape", has_layers ? "[4, 3, 2]" : "[4, 3]"}, {"fill", any_universe()}};
    } else {
      entries += {{"key", map_of({{"A", any_universe()}, {"B", any_universe()}, {"W", "null"}})},
                  has_layers ? YamlEntry{"layers", "[[A B, W A], [B B, A W]]"}
                             : YamlEntry{"rows", "[A B, W A]"}};
    }
    return map_of(entries);
  }

  YamlEntries surfaces_, universes_;
};

}  // namespace mcsim::test::random_world
