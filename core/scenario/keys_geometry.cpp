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
      custom("all", boundary,
             "What happens to a particle at every face that has no key of its own here.")
          .first_by_default()};
  for (const std::string_view face : face_names) {
    const std::string end = face.ends_with("min") ? "lowest " : "highest ";
    rows.push_back(
        custom(face, boundary,
               "What happens to a particle at the face with the " + end + face.front() + ".")
            .by_default("`all`"));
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
           "A stack of flat layers. They run from z = 0 toward +z, and have no end in x and y.")
           .one_of()
           .excludes({"boundaries"}),
       custom<&Geometry::shape, as<AnyShape, VoxelGrid>>(
           "voxels", section(voxels()),
           "A grid of voxels, which is read from a file or painted with shapes.")
           .one_of(),
       custom<&Geometry::shape, as<AnyShape, SolidSet>>(
           "solids", list(narrow(section(solid()), "material", material_name()), 1, max_solids),
           "A list of shapes with exact surfaces. The first solid is the world, which holds the "
           "others. Where solids overlap, the later one wins.")
           .one_of(),
       custom<&Geometry::shape, as<AnyShape, TetrahedralMesh>>(
           "tetrahedra", section(tetrahedra()),
           "A mesh of tetrahedra, with a label for each element.")
           .one_of()
           .excludes({"boundaries", "parts", "tracking"}),
       custom<&Geometry::shape, as<AnyShape, CellSet>>(
           "cells", list(section(cell()), 1, csg::max_cells),
           "A list of cells, which are bounded by `surfaces` as in OpenMC. They must not overlap, "
           "and must fill all the space within the surfaces that are boundaries.")
           .one_of()
           .only_for(particles::neutrons, "use 'solids'")
           .excludes({"boundaries", "parts", "tracking", "regions"}),
       custom("surfaces", named(section(surface()), 0, csg::max_surfaces),
              "The planes and quadrics that bound cells, under names that you choose.")
           .only_for(particles::neutrons)
           .needs({"cells"}),
       custom("universes", named(list(section(cell()), 1, csg::max_cells), 0, csg::max_cells),
              "Named lists of cells, each about its own origin. A cell's `fill` or `lattice` puts "
              "them into the geometry.")
           .only_for(particles::neutrons)
           .needs({"cells"}),
       custom<&Geometry::regions>("regions", section(regions()),
                                  "Named parts of a voxel grid or a mesh, such as organs, which a "
                                  "tally can have as its bins.")
           .excludes({"layers", "solids"}),
       custom<&Geometry::parts>(
           "parts", named(list(section(solid()), 0, max_solids), 0, max_solids),
           "Named lists of solids, each placed about its own origin. A solid's `part` or `lattice` "
           "puts copies of them into the geometry.")
           .excludes({"layers"}),
       custom<&Geometry::boundaries>("boundaries", section(boundaries()),
                                     "What happens to a particle at the six outer faces of a voxel "
                                     "grid, or of a world that is a box."),
       custom<&Geometry::outside>(
           "outside", material_name(),
           "The material whose refractive index the surroundings have. Its other properties are "
           "not used, since a history that reaches the surroundings ends.")
           .by_default("vacuum")
           .only_for(particles::light, only_an_index)
           .nullable()
           .written_after("below"),
       custom("above", material_name(),
              "The material whose refractive index the surroundings have above the first layer, "
              "where z < 0.")
           .by_default("`outside`")
           .only_for(particles::light, only_an_index)
           .needs({"layers"})
           .nullable()
           .per_case(),
       custom("below", material_name(),
              "The material whose refractive index the surroundings have below the last layer.")
           .by_default("`outside`")
           .only_for(particles::light, only_an_index)
           .needs({"layers"})
           .nullable()
           .per_case(),
       key<&Geometry::fresnel>("fresnel", flag(),
                               "Whether light reflects and refracts where the refractive index "
                               "changes. With `false`, `n` sets only the speed of light.")
           .only_for(particles::light, "only light is refracted")
           .always_written(),
       key<&Geometry::tracking>("tracking", word<Tracking>(),
                                "The method by which histories cross voxels or solids: from face "
                                "to face (`surface`), or by delta tracking (`woodcock`). Light can "
                                "use `woodcock` only in solids that all have one refractive index, "
                                "and neutrons of continuous energy cannot use it.")
           .excludes({"layers"})
           .always_written()});
  return rows;
}

// Kernels read layers only at their faces, where each case can have its own.
const Section& layer() {
  static const Section rows(
      "layer", "Layer",
      {custom("material", material_name(), "The material that fills the layer.")
           .required()
           .per_case(),
       key<&Layer::thickness>("thickness", quantity(Dimension::length, positive_or_infinite),
                              "The thickness of the layer. Only the last layer can be `inf`.")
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
              "The number of voxels along each axis, as `[nx, ny, nz]`. Every file of the grid "
              "must have this shape.")
           .required_unless({"file", "maps", "ct"}),
       custom<&VoxelGrid::spacing>(
           "spacing", either({point(positive), positive_length()}),
           "The size of a voxel: one length for a cube, or one for each axis.")
           .by_default("from the file's header, or else {}"),
       key<&VoxelGrid::origin>(
           "origin", point(),
           "The position of the grid's low corner, which is the outer corner of its first voxel.")
           .by_default("from the file's header, or else {}")
           .always_written(),
       custom("axes", list(direction(), 3, 3),
              "The directions of the grid's own x, y and z axes in the world. They must be "
              "right-handed, and at right angles.")
           .by_default("from the file's header, or else the world's axes"),
       custom("fill", material_name(),
              "The material of every voxel, before any `paint`. It cannot be used with `file`.")
           .by_default("the surroundings")
           .nullable(),
       custom("file", {Type::Kind::volume_file},
              "A volume file with a whole number, called a label, for each voxel."),
       custom("labels", by_label(material_or_null()),
              "The material of each label in the file. `null` stands for the surroundings, and so "
              "does label 0 unless it is listed.")
           .needs({"file"}),
       custom("ct", {Type::Kind::volume_file},
              "A CT scan, as a folder of DICOM slices or any volume file in Hounsfield units. Each "
              "voxel gets a tissue and a density from its CT number.")
           .only_for(particles::xrays)
           .excludes({"file", "fill", "maps"}),
       custom("calibration", either({path(), section(calibration())}),
              "The tables that turn CT numbers into densities and tissues. A path alone names the "
              "table of densities.")
           .by_default("the tables of Schneider and others (2000)")
           .only_for(particles::xrays)
           .needs({"ct"}),
       custom("paint", list(section(solid()), 0, max_solids),
              "Shapes that are painted onto the grid in order, after `fill` or `file`. Each gives "
              "its material to the voxels whose centres lie inside it."),
       key<&VoxelGrid::surface>(
           "surface", word<VoxelSurface>(),
           "The surface at which light reflects and refracts. `faces` uses the faces of the "
           "voxels. `smooth` replaces a staircase of voxels by the slope that it stands for, at "
           "the outer surface and between two refractive indices.")
           .only_for(particles::light, "only light is refracted")
           .or_at_default(),
       custom("cuts", section(voxel_cuts()),
              "A plane for each voxel, which divides the voxel between two materials.")
           .only_for(particles::light)
           .needs({"file"}),
       custom("maps", section(maps()),
              "Volume files that give a property voxel by voxel. Their values replace those of "
              "each voxel's material.")});
  return rows;
}

const Section& voxel_cuts() {
  const auto file = [](std::string_view name, std::string sentence) {
    return custom(name, {Type::Kind::volume_file}, std::move(sentence)).required();
  };
  const auto component = [&](std::string_view axis) {
    return file(axis, "A volume with the " + std::string(axis) +
                          " component, in voxels, of the vector from each voxel's centre to the "
                          "nearest point of its plane.");
  };
  static const Section rows("voxel_cuts", "Cuts",
                            {file("labels",
                                  "A volume with the label that lies beyond each voxel's plane, as "
                                  "seen from the voxel's centre."),
                             component("x"), component("y"), component("z")});
  return rows;
}

const Section& tetrahedra() {
  const Type table = either({path(), list(list(number({})))});
  static const Section rows(
      "tetrahedra", "Tetrahedra",
      {custom("file", path(),
              "The mesh file. It can be Gmsh's `.msh`, MMC's `node_NAME.dat` or `elem_NAME.dat`, "
              "or TetGen's `.node` or `.ele`.")
           .required_unless({"nodes"})
           .excludes({"nodes", "elements"}),
       custom("nodes", table,
              "The nodes of the mesh, as rows of x, y and z, or as a `.npy` or text file of such "
              "rows.")
           .needs({"elements"}),
       custom("elements", table,
              "The tetrahedra, as rows of four node numbers and an optional label, or as a `.npy` "
              "or text file of such rows.")
           .needs({"nodes"}),
       key<&TetrahedralMesh::base>("base", count(0, 1),
                                   "The number by which the elements refer to the first node.")
           .by_default("worked out from the elements"),
       custom("labels", by_label(material_or_null()),
              "The material of each label in the mesh. `null` stands for the surroundings.")
           .by_default("the material that has the name of the label's Gmsh group; the surroundings "
                       "for label 0"),
       custom("fill", material_name(),
              "The material of every label that gets none from `labels` or from a Gmsh group."),
       key<&TetrahedralMesh::scale>(
           "scale", positive_length(),
           "The length that a coordinate of 1 in the mesh stands for, such as `1 cm`."),
       custom("rotate", section(rotation()),
              "A rotation of the mesh, which is applied after `scale`."),
       custom("translate", point(), "A vector by which the mesh is moved, after any `rotate`."),
       custom("bounds", section(box()),
              "The box around the mesh. You need not give it. mcsim writes it into a result, so "
              "that the result opens without the mesh file.")
           .by_default("from the mesh"),
       custom("count", count(1, max_elements),
              "The number of elements. You need not give it. mcsim writes it into a result, so "
              "that the result opens without the mesh file.")
           .by_default("from the mesh")});
  return rows;
}

const Section& regions() {
  static const Section rows(
      "regions", "Regions",
      {custom("file", {Type::Kind::volume_file},
              "The labels that define the regions. For voxels, give a volume file on the same "
              "grid. For tetrahedra, give a `.npy` or text file with a label for each element.")
           .by_default("the labels of the voxels or elements"),
       custom("labels", by_label(text("a name")),
              "The name of the region that each label belongs to. A label that is not listed is in "
              "no region.")
           .by_default("every label but 0, named by its number"),
       custom("masks", named({Type::Kind::volume_file}, 1, max_regions),
              "A volume file for each region of a voxel grid. The region is wherever its file is "
              "not 0. Where masks overlap, the later one wins.")
           .excludes({"file", "labels"})});
  return rows;
}

const Section& calibration() {
  static const Section rows(
      "calibration", "CT calibration",
      {custom("density", either({path(), list(list(number({}), 2, 2), 2, 65'536)}),
              "The density at each CT number, as rows of a CT number and a density in g/cm3, or as "
              "a text table of such rows. It is interpolated linearly between the rows, and is "
              "constant beyond them.")
           .by_default("the table of Schneider and others (2000)"),
       custom("tissues", by_label(material_name()),
              "The material of each range of CT numbers, listed by the lowest number of the range. "
              "The first material also gets all lower numbers.")
           .by_default("the 24 tissues of Schneider and others (2000)")});
  return rows;
}

// A map takes the range of the material's key of the same name. `blood` takes that of `saturation`,
// and `fluorophore` that of `mua`.
const Section& maps() {
  const auto file = [] { return Type{Type::Kind::volume_file}; };
  static const Section rows(
      "maps", "Property maps",
      {custom<&PropertyMaps::mua>("mua", file(),
                                  "A volume with the absorption coefficient of each voxel.")
           .only_for(particles::light),
       custom<&PropertyMaps::mus>("mus", file(),
                                  "A volume with the scattering coefficient of each voxel.")
           .only_for(particles::light),
       custom<&PropertyMaps::g>("g", file(),
                                "A volume with the Henyey-Greenstein anisotropy of each voxel.")
           .only_for(particles::light),
       custom<&PropertyMaps::n>("n", file(), "A volume with the refractive index of each voxel.")
           .only_for(particles::light),
       custom<&PropertyMaps::musp>(
           "musp", file(),
           "A volume with the reduced scattering coefficient of each voxel. Where the material's "
           "`musp` is a power law, the map gives the value at 500 nm.")
           .only_for(particles::light)
           .excludes({"mus"}),
       custom<&PropertyMaps::blood>("blood", file(),
                                    "A volume with the volume fraction of blood in each voxel.")
           .only_for(particles::light)
           .excludes({"mua"}),
       custom<&PropertyMaps::saturation>(
           "saturation", file(), "A volume with the oxygen saturation of the blood in each voxel.")
           .only_for(particles::light)
           .excludes({"mua"}),
       custom<&PropertyMaps::fluorophore>(
           "fluorophore", file(),
           "A volume with the `mua` of the fluorophore in each voxel, at the source's wavelength. "
           "The voxel's material gives the rest of the `fluorophore`.")
           .only_for(particles::light),
       custom<&PropertyMaps::density>("density", file(),
                                      "A volume with the density of each voxel, in g/cm3.")
           .only_for(particles::xrays)});
  return rows;
}

}  // namespace mcsim::keys
