// The keys of layers, voxels and solids.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {
namespace {

using AnyShape = decltype(Geometry::shape);

Type material_name() { return text("the name of a material"); }
Type material_or_null() { return either({material_name(), {Type::Kind::null}}); }
Type positive_length() { return quantity(Dimension::length, positive); }

std::vector<Key> solid_rows() {
  std::vector<Key> rows = shape_rows();
  rows.push_back(
      custom("material", material_or_null(), "Only in `paint` can it be `null`, the surroundings.")
          .required());
  return rows;
}

std::vector<Key> face_rows() {
  const Type boundary = shared("boundary", word<Boundary>());
  std::vector<Key> rows{
      custom("all", boundary, "Every face that is not named.").first_by_default()};
  for (const std::string_view face : face_names) {
    const std::string end = face.ends_with("min") ? "lowest " : "highest ";
    rows.push_back(
        custom(face, boundary, "The face at the " + end + face.front() + ".").by_default("`all`"));
  }
  return rows;
}

}  // namespace

const Section& geometry() {
  constexpr std::string_view only_an_index =
      "it gives only a refractive index, so make the material part of the geometry";
  static const Section rows(
      "geometry", "Geometry",
      {custom<&Geometry::shape, as<AnyShape, LayerStack>, &LayerStack::layers>(
           "layers", list(section(layer())),
           "They are stacked from z = 0 toward +z, and unbounded in x and y.")
           .one_of()
           .excludes({"boundaries"}),
       custom<&Geometry::shape, as<AnyShape, VoxelGrid>>("voxels", section(voxels()),
                                                         "A grid, painted or read from a file.")
           .one_of(),
       custom<&Geometry::shape, as<AnyShape, SolidSet>>(
           "solids", list(narrow(section(solid()), "material", material_name()), 1, max_solids),
           "They have exact surfaces. The first is the world, and a later one overrides an earlier "
           "one.")
           .one_of(),
       custom<&Geometry::boundaries>("boundaries", section(boundaries()),
                                     "The faces of a grid or a box world."),
       custom<&Geometry::outside>("outside", material_name(),
                                  "The material that gives the surroundings their refractive "
                                  "index. A history that reaches them ends.")
           .by_default("vacuum")
           .only_for(particles::light, only_an_index)
           .nullable()
           .written_after("below"),
       custom("above", material_name(), "The same for the top of the layers.")
           .by_default("`outside`")
           .only_for(particles::light, only_an_index)
           .needs({"layers"})
           .nullable()
           .per_case(),
       custom("below", material_name(), "The same for the bottom of the layers.")
           .by_default("`outside`")
           .only_for(particles::light, only_an_index)
           .needs({"layers"})
           .nullable()
           .per_case(),
       key<&Geometry::fresnel>(
           "fresnel", flag(),
           "With `false` nothing reflects or refracts, and `n` sets only the speed.")
           .only_for(particles::light, "only light is refracted")
           .always_written(),
       key<&Geometry::tracking>("tracking", word<Tracking>(), "How they cross voxels.")
           .only_for(particles::xrays)
           .needs({"voxels"})
           .always_written()});
  return rows;
}

// Kernels read layers only at their faces, where each case can have its own.
const Section& layer() {
  static const Section rows(
      "layer", "Layer",
      {custom("material", material_name(), "What fills it.").required().per_case(),
       key<&Layer::thickness>("thickness", quantity(Dimension::length, positive_or_infinite),
                              "Only the last layer can be infinite.")
           .required()
           .per_case()});
  return rows;
}

const Section& shape(std::size_t index) {
  static const Section sphere(
      "sphere", "Sphere",
      {key<&Sphere::center>("center", point(), "Its centre.").required(),
       key<&Sphere::radius>("radius", positive_length(), "Its radius.").required()});
  static const Section box("box", "Box",
                           {key<&Box::min>("min", point(), "The low corner.").required(),
                            key<&Box::max>("max", point(), "The high corner.").required()});
  static const Section cylinder(
      "cylinder", "Cylinder",
      {key<&Cylinder::from>("from", point(), "The centre of one end.").required(),
       key<&Cylinder::to>("to", point(), "The centre of the other end.").required(),
       key<&Cylinder::radius>("radius", positive_length(), "Its radius.").required()});
  return *std::array{&sphere, &box, &cylinder}.at(index);
}

std::vector<Key> shape_rows() {
  constexpr std::array<const char*, std::variant_size_v<Shape>> sentences{
      "A sphere.", "A box along the axes.", "A cylinder with flat ends."};
  std::vector<Key> rows;
  rows.reserve(sentences.size());
  for (std::size_t index = 0; index < sentences.size(); ++index)
    rows.push_back(custom(shape(index).name, section(shape(index)), sentences[index]).one_of());
  return rows;
}

const Section& solid() {
  static const Section rows("solid", "Solid", solid_rows());
  return rows;
}

const Section& boundaries() {
  static const Section rows("boundaries", "Boundaries", face_rows());
  return rows;
}

const Section& voxels() {
  static const Section rows(
      "voxels", "Voxels",
      {custom("shape", list(count(1, max_voxels), 3, 3),
              "`[nx, ny, nz]`. Every file must have this shape.")
           .required_unless({"file", "maps"}),
       custom<&VoxelGrid::spacing>("spacing", either({point(positive), positive_length()}),
                                   "The size of a voxel.")
           .by_default("from a header, or {}"),
       key<&VoxelGrid::origin>("origin", point(),
                               "The low corner of the first voxel, in the world.")
           .by_default("from a header, or {}")
           .always_written(),
       custom("axes", list(direction(), 3, 3),
              "The directions of the grid's own x, y and z: right-handed, and at right angles.")
           .by_default("from a header, or the world's"),
       custom("fill", material_name(), "The material of every voxel; not with `file`.")
           .by_default("the surroundings")
           .nullable(),
       custom("file", {Type::Kind::volume_file}, "A volume of labels."),
       custom("labels", map(string("whole numbers", R"(^-?\d+$)"), material_or_null()),
              "The materials of the file's labels.")
           .needs({"file"}),
       custom("paint", list(section(solid()), 0, max_solids),
              "They are applied in order, after `fill` or `file`. Each takes the voxels whose "
              "centres it holds."),
       custom("maps", section(maps()),
              "Volumes whose values replace a property of each voxel's material.")});
  return rows;
}

// Each has the name of a material's key, and its values have that key's range.
const Section& maps() {
  const auto file = [] { return Type{Type::Kind::volume_file}; };
  static const Section rows(
      "maps", "Property maps",
      {custom<&PropertyMaps::mua>("mua", file(), "Absorption coefficients.")
           .only_for(particles::light),
       custom<&PropertyMaps::mus>("mus", file(), "Scattering coefficients.")
           .only_for(particles::light),
       custom<&PropertyMaps::g>("g", file(), "Anisotropies.").only_for(particles::light),
       custom<&PropertyMaps::n>("n", file(), "Refractive indices.").only_for(particles::light),
       custom<&PropertyMaps::density>("density", file(), "Densities, in g/cm3.")
           .only_for(particles::xrays)});
  return rows;
}

}  // namespace mcsim::keys
