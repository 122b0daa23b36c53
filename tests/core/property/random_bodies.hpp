// The shapes of a random scenario, for its solids, its paint and its sources.
#pragma once

#include <algorithm>

#include "tests/core/property/random_materials.hpp"
#include "tests/support/meshes.hpp"

namespace mcsim::test::random_world {

class BodyWriter : public MaterialWriter {
 public:
  using MaterialWriter::MaterialWriter;

 protected:
  YamlEntry box(const Point& low, const Point& high) const {
    return {"box", map_of({{"min", position(low)}, {"max", position(high)}})};
  }

  YamlEntry body() {
    const Point from = point();
    Point to = from;
    switch (dice_.whole(0, 2)) {
      case 0: return {"sphere", map_of({{"center", position(from)}, {"radius", length()}})};
      case 1:
        for (double& end : to) end += dice_.pick({0.001, 1.0, 2.0, 3.0});
        return box(from, to);
      default:
        if (dice_.chance(0.5)) to = point();
        to[dice_.whole(0, 2)] += side + 1;
        return {"cylinder",
                map_of({{"from", position(from)}, {"to", position(to)}, {"radius", length()}})};
    }
  }

  /// Draws a body that is bounded and has some volume, so it can be the world or a source.
  YamlEntries any_body() {
    YamlEntries entries{body()};
    const Point at = point();
    const Yaml centre = position(at);
    switch (dice_.whole(0, 10)) {
      case 0:
        entries = {{"ellipsoid", map_of({{"center", centre},
                                         {"radii", list_of({length(), length(), length()})}})}};
        break;
      case 1:
        entries = {
            {"cone", map_of({{"from", centre},
                             {"to", position({place(), at[1], at[2] + 2})},
                             {"radii", list_of({dice_.chance(0.5) ? length() : 0.0, length()})}})}};
        break;
      case 2:
        entries = {
            {"torus",
             map_of({{"center", centre},
                     {"axis", direction()},
                     {"radii", list_of({scale_ * 1.5, scale_ * dice_.pick({0.1, 0.5, 1.0})})}})}};
        break;
      case 3: entries = {{"union", list_of({map_of(entries), map_of({body()})})}}; break;
      case 4: {
        const Yaml cut = map_of(
            {{"half_space", map_of({{"point", position({2, 2, 2})}, {"normal", direction()}})}});
        const Yaml hole = map_of({box({0, 0, 0}, {2, 2, dice_.pick({1.0, 4.0})})});
        const Yaml half =
            map_of({{"intersection", list_of({map_of({box({}, {side, side, side})}), cut})}});
        entries = {{"difference", list_of({half, hole})}};
        break;
      }
      case 5: entries = {quadric()}; break;
      case 6: entries = {triangles()}; break;
      default: break;
    }
    entries += {{"rotate", sometimes(0.2, rotation())}, {"translate", sometimes(0.15, shift())}};
    return entries;
  }

  /// Gives a solid its material, and sometimes a region.
  Yaml filled(YamlEntries entries, const Yaml& material) {
    const bool is_named = material.text != "null" && may_name_ && dice_.chance(0.5);
    has_regions_ = has_regions_ || is_named;
    entries +=
        {{"material", material}, {"name", is_named ? dice_.pick({"left", "right"}) : Yaml()}};
    return map_of(entries);
  }

  /// Holds the centre of a voxel on every grid.
  [[nodiscard]] Yaml absorber() const {
    return map_of({box({1.4, 1.4, 1.4}, {2.1, 2.1, 2.1}), {"material", "m0"}});
  }

  Yaml boundaries() {
    if (dice_.chance(0.3)) return {};
    YamlEntries faces;
    for (const std::string axis : {"x", "y", "z"}) {
      const bool periodic = dice_.chance(0.3);
      for (const char* end : {"_min", "_max"}) {
        faces += {{axis + end, periodic ? "periodic" : dice_.pick({"open", "absorb", "mirror"})}};
      }
    }
    has_surface_ = std::ranges::any_of(faces, [](const YamlEntry& face) {
      return face.value.text == "open" || face.value.text == "absorb";
    });
    has_top_ = has_top_ && faces[4].value.text == "open";
    has_folds_ = std::ranges::any_of(faces, [](const YamlEntry& face) {
      return face.value.text == "mirror" || face.value.text == "periodic";
    });
    return map_of(faces);
  }

  Yaml tracking() { return woodcock_ ? "woodcock" : sometimes(0.5, "surface"); }

 private:
  /// A cylinder, a double cone, a hyperboloid, a saddle or a paraboloid, within the cube.
  YamlEntry quadric() {
    const Point centre{along(0, 2), along(1, 2), along(2, 2)};
    const Point squares{1, dice_.pick({1.0, 2.0, -1.0}), dice_.pick({0.0, 0.0, -1.0, 0.5})};
    const double xy = dice_.pick({0.0, 0.5}), slope = dice_.pick({0.0, scale_});
    const bool may_have_tip = squares[2] < 0 && slope == 0;
    double constant = -scale_ * scale_ * dice_.pick({may_have_tip ? 0.0 : 0.3, 1.0}) +
                      xy * centre[0] * centre[1] - slope * centre[2];
    for (int axis = 0; axis < 3; ++axis) constant += squares[axis] * centre[axis] * centre[axis];
    const Yaml polynomial = map_of({{"xx", squares[0]},
                                    {"yy", squares[1]},
                                    {"zz", squares[2]},
                                    {"xy", xy},
                                    {"x", -2 * squares[0] * centre[0] - xy * centre[1]},
                                    {"y", -2 * squares[1] * centre[1] - xy * centre[0]},
                                    {"z", -2 * squares[2] * centre[2] + slope},
                                    {"constant", constant}});
    return {"intersection",
            list_of({map_of({box({}, {side, side, side})}), map_of({{"quadric", polynomial}})})};
  }

  /// The surface of a box, from which a corner may be missing.
  YamlEntry triangles() {
    const double low = dice_.pick({0.0, 1.0}), high = dice_.pick({2.0, 3.3, 4.0});
    const double notch = dice_.pick({low, (low + high) / 2});
    TestSurface surface =
        meshed_box({{low, low, low}, {high, high, high}}, {2, 2, 2}, [&](const Point& centre) {
          return std::ranges::max(centre) < notch ? 0 : 1;
        }).surface(1);
    for (Point& vertex : surface.vertices) {
      for (int axis = 0; axis < 3; ++axis) vertex[axis] += origin_[axis];
    }
    return {"mesh", map_of({{"file", file(".asc", surface.asc())}, {"scale", scale_}})};
  }
};

}  // namespace mcsim::test::random_world
