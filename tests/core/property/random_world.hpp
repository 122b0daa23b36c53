// The geometry of a random scenario.
#pragma once

#include <algorithm>

#include "tests/core/property/random_materials.hpp"
#include "tests/core/property/random_scenario.hpp"
#include "tests/support/meshes.hpp"

namespace mcsim::test::random_world {

class WorldWriter : public MaterialWriter {
 public:
  using MaterialWriter::MaterialWriter;

 protected:
  // Bodies.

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

  /// One that has an end and some volume, so it can be the world or a source.
  YamlEntries any_body() {
    YamlEntries entries{body()};
    const Point at = point();
    const Yaml centre = position(at);
    switch (dice_.whole(0, 8)) {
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
      default: break;
    }
    entries += {{"rotate", sometimes(0.2, rotation())}};
    return entries;
  }

  Yaml rotation() {
    return map_of({{"axis", direction()},
                   {"angle", dice_.pick({90.0, 45.0, 1e-4, 123.0})},
                   {"about", position({2, 2, 2})}});
  }

  /// Gives a solid its material, and sometimes a region.
  Yaml filled(YamlEntries entries, const Yaml& material) {
    const bool is_named = material.text != "null" && may_name_ && dice_.chance(0.5);
    has_regions_ = has_regions_ || is_named;
    entries +=
        {{"material", material}, {"name", is_named ? dice_.pick({"left", "right"}) : Yaml()}};
    return map_of(entries);
  }

  Yaml lattice() {
    const bool has_layers = dice_.chance(0.5), of_hexagons = dice_.chance(0.4);
    const double pitch = scale_ * dice_.pick({0.5, 1.0, 2.0});
    return map_of(
        {{"lattice", map_of({{"type", of_hexagons ? "hexagonal" : ""},
                             {"pitch", has_layers ? list_of({pitch, pitch, pitch}) : pitch},
                             {"origin", position({dice_.pick({0.0, 0.7}), 0, 1})},
                             {"shape", has_layers ? "[4, 3, 2]" : "[4, 3]"},
                             {"fill", dice_.pick({"pin", "bundle"})}})},
         {"rotate", sometimes(0.3, rotation())}});
  }

  Yaml parts() {
    const Yaml ball =
        map_of({{"center", "[0, 0, 0]"}, {"radius", scale_ * dice_.pick({0.1, 0.25, 0.6})}});
    const Yaml bundle = map_of({{"pitch", scale_ * 0.5},
                                {"center", "[0, 0]"},
                                {"key", "{P: pin, W: null}"},
                                {"rows", "[P W, P P]"}});
    return map_of({{"pin", list_of({map_of({{"sphere", ball}, {"material", any_material()}})})},
                   {"bundle", list_of({map_of({{"lattice", bundle}})})}});
  }

  // Geometry.

  Yaml geometry() {
    YamlEntries entries = shape_ == Shape::layers   ? layers()
                          : shape_ == Shape::voxels ? voxels()
                          : shape_ == Shape::solids ? solids()
                                                    : tetrahedra();
    if (light()) {
      entries +=
          {{"outside", sometimes(0.3, any_material())}, {"fresnel", sometimes(0.15, "false")}};
    }
    return map_of(entries);
  }

  YamlEntries layers() {
    std::vector<Yaml> stack;
    for (int count = dice_.whole(1, 4); count > 0; --count) {
      const double thickness = criticality() ? side : dice_.pick({1e-4, 0.3, 1.0, 1.0, 2.0});
      stack.push_back(map_of({{"material", any_material()}, {"thickness", scale_ * thickness}}));
    }
    half_space_ = dice_.chance(0.25);
    if (half_space_) stack.emplace_back("{material: m0, thickness: inf}");
    return {{"layers", list_of(stack)},
            {"above", sometimes(light() ? 0.2 : 0, any_material())},
            {"below", sometimes(light() && !half_space_ ? 0.2 : 0, any_material())}};
  }

  YamlEntries voxels() {
    std::vector<Yaml> counts, spacing, paint;
    for (int axis = 0; axis < 3; ++axis) {
      const int count = has_map_ ? dye_map_side : dice_.pick({1, 3, 4, 8, 12});
      counts.emplace_back(count);
      spacing.emplace_back(scale_ * side / count);
    }
    for (int count = dice_.whole(0, 3); count > 0; --count) {
      const bool hollow = !criticality() && dice_.chance(0.2);
      const Yaml material = hollow ? "null" : any_material();
      paint.push_back(filled(any_body(), material));
    }
    paint.push_back(absorber());
    return {{"voxels",
             map_of({{"shape", list_of(counts)},
                     {"spacing", list_of(spacing)},
                     {"origin", position({})},
                     {"fill", any_material()},
                     {"surface", sometimes(light() ? 0.4 : 0, "smooth")},
                     {"maps", has_map_ ? "{fluorophore: {path: dye.raw, type: float32}}" : ""},
                     {"paint", list_of(paint)}})},
            {"boundaries", boundaries()},
            {"tracking", tracking()}};
  }

  Yaml tracking() {
    const bool may = !light() || (shape_ == Shape::solids && has_one_index_);
    woodcock_ = dice_.chance(0.5) && may && !has_detectors_ && !has_dye_ && !is_birefringent_ &&
                !has_camera_;
    return woodcock_ ? "woodcock" : sometimes(0.5, "surface");
  }

  /// Some elements are hollow, and some nearly flat.
  YamlEntries tetrahedra() {
    const int most = material_count_;
    TestMesh mesh = meshed_box(
        {{0, 0, 0}, {side, side, side}}, {2, dice_.whole(1, 2), 2}, [&](const Point& /*centre*/) {
          return dice_.chance(criticality() ? 0 : 0.1) ? 0 : dice_.whole(1, most);
        });
    const double middle = dice_.pick({2.0, 2.0, 1e-3, 1e-7});
    for (Point& node : mesh.nodes) {
      node[2] = node[2] == 2 ? middle : node[2];
      for (int axis = 0; axis < 3; ++axis) node[axis] = along(axis, node[axis]);
    }
    YamlEntries labels;
    for (int label = 1; label <= most; ++label)
      labels.push_back({std::to_string(label), "m" + std::to_string(label - 1)});
    const Yaml turn = sometimes(0.3, rotation());
    has_regions_ = true;
    return {{"tetrahedra", "{" + mesh.keys() + ", " +
                               joined({{"labels", map_of(labels)}, {"rotate", turn}}, ", ") + "}"},
            {"regions", "{}"}};
  }

  YamlEntries solids() {
    const bool in_box = criticality() || dice_.chance(0.6);
    const YamlEntries world = in_box ? YamlEntries{box({}, {side, side, side})} : any_body();
    std::vector<Yaml> all{filled(world, any_material())};
    for (int count = dice_.pick({0, 1, 2, 3, 12}); count > 0; --count) {
      const YamlEntries shape = any_body();
      all.push_back(dice_.chance(0.15) ? lattice() : filled(shape, any_material()));
    }
    if (in_box) all.push_back(absorber());
    return {{"parts", parts()},
            {"solids", list_of(all)},
            {"boundaries", in_box ? boundaries() : Yaml()},
            {"tracking", tracking()}};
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
    has_folds_ = std::ranges::any_of(faces, [](const YamlEntry& face) {
      return face.value.text == "mirror" || face.value.text == "periodic";
    });
    return map_of(faces);
  }
};

}  // namespace mcsim::test::random_world
