// The keys of a geometry, and of its layers and voxels.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"
#include "core/scenario/spatial/element_mesh.hpp"

namespace mcsim::keys {
namespace {

using AnyShape = decltype(Geometry::shape);

Type by_label(Type item) { return map(string("whole numbers", R"(^-?\d+$)"), std::move(item)); }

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
       custom<&Geometry::shape, as<AnyShape, TetrahedralMesh>>(
           "tetrahedra", section(tetrahedra()), "A mesh, with a label for each element.")
           .one_of()
           .excludes({"boundaries", "parts", "tracking"}),
       custom<&Geometry::regions>("regions", section(regions()),
                                  "Regions of voxels or elements, by their labels.")
           .excludes({"layers", "solids"}),
       custom<&Geometry::parts>(
           "parts", named(list(section(solid()), 0, max_solids), 0, max_solids),
           "Lists of solids, each about its own origin, for `part` and `lattice`.")
           .excludes({"layers"}),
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
       key<&Geometry::tracking>("tracking", word<Tracking>(),
                                "How histories cross voxels or solids. Light can use `woodcock` "
                                "only in solids of one refractive index.")
           .excludes({"layers"})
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

const Section& boundaries() {
  static const Section rows("boundaries", "Boundaries", face_rows());
  return rows;
}

const Section& voxels() {
  static const Section rows(
      "voxels", "Voxels",
      {custom("shape", list(count(1, max_voxels), 3, 3),
              "`[nx, ny, nz]`. Every file must have this shape.")
           .required_unless({"file", "maps", "ct"}),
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
       custom("labels", by_label(material_or_null()), "The materials of the file's labels.")
           .needs({"file"}),
       custom("ct", {Type::Kind::volume_file},
              "A folder of DICOM slices, or any volume in Hounsfield units.")
           .only_for(particles::xrays)
           .excludes({"file", "fill", "maps"}),
       custom("calibration", either({path(), section(calibration())}),
              "How CT numbers become densities and tissues. A path is that of its `density`.")
           .by_default("Schneider's")
           .only_for(particles::xrays)
           .needs({"ct"}),
       custom("paint", list(section(solid()), 0, max_solids),
              "They are applied in order, after `fill` or `file`. Each takes the voxels whose "
              "centres it holds."),
       key<&VoxelGrid::surface>("surface", word<VoxelSurface>(),
                                "With `smooth`, a staircase between two refractive indices, or at "
                                "the surroundings, is cut back to the slope that it stands for.")
           .only_for(particles::light, "only light is refracted")
           .or_at_default(),
       custom("cuts", section(voxel_cuts()), "Planes that part voxels into two materials.")
           .only_for(particles::light)
           .needs({"file"}),
       custom("maps", section(maps()),
              "Volumes whose values replace a property of each voxel's material.")});
  return rows;
}

const Section& voxel_cuts() {
  const auto file = [](std::string_view name, std::string sentence) {
    return custom(name, {Type::Kind::volume_file}, std::move(sentence)).required();
  };
  static const Section rows(
      "voxel_cuts", "Cuts",
      {file("labels", "The label beyond each voxel's plane, seen from the voxel's centre."),
       file("x", "The way from that centre to the nearest point of the plane, in voxels along x."),
       file("y", "The same along y."), file("z", "The same along z.")});
  return rows;
}

const Section& tetrahedra() {
  const Type table = either({path(), list(list(number({})))});
  static const Section rows(
      "tetrahedra", "Tetrahedra",
      {custom("file", path(),
              "Gmsh's `.msh`, MMC's `node_NAME.dat` or `elem_NAME.dat`, or TetGen's `.node` or "
              "`.ele`.")
           .required_unless({"nodes"})
           .excludes({"nodes", "elements"}),
       custom("nodes", table, "Rows of x, y and z, or a `.npy` or text file of them.")
           .needs({"elements"}),
       custom("elements", table, "Rows of four nodes and perhaps a label, or a file of them.")
           .needs({"nodes"}),
       key<&TetrahedralMesh::base>("base", count(0, 1), "The number of the first node.")
           .by_default("from the elements"),
       custom("labels", by_label(material_or_null()), "The materials of the labels.")
           .by_default(
               "the materials that have the names of Gmsh's groups; the surroundings for 0"),
       custom("fill", material_name(), "The material of every other label."),
       key<&TetrahedralMesh::scale>("scale", positive_length(),
                                    "The length that 1 in the nodes stands for."),
       custom("rotate", section(rotation()), "Turns the mesh."),
       custom("translate", point(), "Moves the mesh, after any `rotate`."),
       custom("bounds", section(box()),
              "The box around the mesh. Results note it, so that they open without the file.")
           .by_default("from the mesh"),
       custom("count", count(1, max_elements), "The number of elements, which results note too.")
           .by_default("from the mesh")});
  return rows;
}

const Section& regions() {
  static const Section rows(
      "regions", "Regions",
      {custom("file", {Type::Kind::volume_file},
              "For voxels, a volume of labels on the same grid. For tetrahedra, a `.npy` or text "
              "file with a label for each element.")
           .by_default("the labels of the voxels or elements"),
       custom("labels", by_label(text("a name")),
              "The name of each label's region. Other labels are in none.")
           .by_default("every label but 0, named by its number"),
       custom("masks", named({Type::Kind::volume_file}, 1, max_regions),
              "For voxels, a volume for each region, which is not 0 within it. A later one "
              "overrides an earlier one.")
           .excludes({"file", "labels"})});
  return rows;
}

const Section& calibration() {
  static const Section rows(
      "calibration", "CT calibration",
      {custom("density", either({path(), list(list(number({}), 2, 2), 2, 65'536)}),
              "Rows of a CT number and a density in g/cm3, or a text table of them. It is straight "
              "between them, and level beyond.")
           .by_default("Schneider's"),
       custom("tissues", by_label(material_name()),
              "Each material by its lowest CT number. The first also takes all that are lower.")
           .by_default("Schneider's 24")});
  return rows;
}

// Each has the name of a material's key, and that key's range. Blood has that of a saturation.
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
       custom<&PropertyMaps::musp>(
           "musp", file(),
           "Reduced scattering coefficients. Those of a material with a power law are for 500 nm.")
           .only_for(particles::light)
           .excludes({"mus"}),
       custom<&PropertyMaps::blood>("blood", file(), "Volume fractions of blood.")
           .only_for(particles::light)
           .excludes({"mua"}),
       custom<&PropertyMaps::saturation>("saturation", file(), "Oxygen saturations of the blood.")
           .only_for(particles::light)
           .excludes({"mua"}),
       custom<&PropertyMaps::density>("density", file(), "Densities, in g/cm3.")
           .only_for(particles::xrays)});
  return rows;
}

}  // namespace mcsim::keys
