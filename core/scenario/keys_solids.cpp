// The keys of shapes, solids and lattices.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {
namespace {

Type lengths(std::uint64_t least, std::uint64_t most, Range range = {}) {
  return list(quantity(Dimension::length, range), least, most);
}

Type part_name() { return text("the name of a part"); }

std::vector<Key> quadric_rows() {
  const Type any = number({-1e30, 1e30});
  return {
      key<&Quadric::xx>("xx", any, "The coefficient of x^2 in the quadric's polynomial."),
      key<&Quadric::yy>("yy", any, "The coefficient of y^2 in the quadric's polynomial."),
      key<&Quadric::zz>("zz", any, "The coefficient of z^2 in the quadric's polynomial."),
      key<&Quadric::xy>("xy", any, "The coefficient of x y in the quadric's polynomial."),
      key<&Quadric::yz>("yz", any, "The coefficient of y z in the quadric's polynomial."),
      key<&Quadric::xz>("xz", any, "The coefficient of x z in the quadric's polynomial."),
      key<&Quadric::x>("x", any, "The coefficient of x in the quadric's polynomial."),
      key<&Quadric::y>("y", any, "The coefficient of y in the quadric's polynomial."),
      key<&Quadric::z>("z", any, "The coefficient of z in the quadric's polynomial."),
      key<&Quadric::constant>("constant", any, "The constant term of the quadric's polynomial.")};
}

std::vector<Key> solid_rows() {
  std::vector<Key> rows = shape_rows();
  const auto motion = rows.end() - 2;
  rows.insert(motion, {custom("part", part_name(),
                              "A copy of the part that has this name in `geometry.parts`.")
                           .one_of(),
                       custom("lattice", section(lattice()),
                              "A regular array of cells, each of which holds a copy of a part.")
                           .one_of()});
  rows.push_back(custom("material", material_or_null(),
                        "The material that fills the solid. In `paint`, it can also be `null`, "
                        "which stands for the surroundings.")
                     .required_unless({"part", "lattice"})
                     .excludes({"part", "lattice"}));
  rows.push_back(
      key<&Solid::name>("name", text("a name"),
                        "The name of the region that the solid belongs to. The name of a part or a "
                        "lattice goes to each solid in it that has no name of its own.")
          .by_default("none"));
  return rows;
}

}  // namespace

Type material_name() { return text("the name of a material"); }
Type material_or_null() { return either({material_name(), {Type::Kind::null}}); }
Type length_or_zero() { return quantity(Dimension::length, not_negative); }
Type positive_length() { return quantity(Dimension::length, positive); }

const Section& shape(std::size_t index) {
  static const Section sphere(
      "sphere", "Sphere",
      {key<&Sphere::center>("center", point(), "The centre of the sphere.").required(),
       key<&Sphere::radius>("radius", positive_length(), "The radius of the sphere.").required()});
  static const Section cylinder(
      "cylinder", "Cylinder",
      {key<&Cylinder::from>("from", point(), "The centre of one end of the cylinder.").required(),
       key<&Cylinder::to>("to", point(), "The centre of the other end of the cylinder.").required(),
       key<&Cylinder::radius>("radius", positive_length(), "The radius of the cylinder.")
           .required()});
  static const Section ellipsoid(
      "ellipsoid", "Ellipsoid",
      {key<&Ellipsoid::center>("center", point(), "The centre of the ellipsoid.").required(),
       key<&Ellipsoid::radii>("radii", point(positive), "The ellipsoid's radii along x, y and z.")
           .required()});
  static const Section cone(
      "cone", "Cone",
      {key<&Cone::from>("from", point(), "The centre of one end of the cone.").required(),
       key<&Cone::to>("to", point(), "The centre of the other end of the cone.").required(),
       key<&Cone::radii>(
           "radii", lengths(2, 2, not_negative),
           "The cone's radius at `from` and its radius at `to`. One of them may be 0.")
           .required()});
  static const Section torus(
      "torus", "Torus",
      {key<&Torus::center>("center", point(), "The centre of the torus.").required(),
       key<&Torus::axis>("axis", direction(),
                         "The direction of the line through the torus's hole."),
       key<&Torus::radii>("radii", lengths(2, 2, positive),
                          "The radius of the ring, and then the smaller radius of its tube.")
           .required()});
  static const Section half_space(
      "half_space", "Half space",
      {key<&HalfSpace::point>("point", point(),
                              "Any point of the plane that bounds the half space.")
           .required(),
       key<&HalfSpace::normal>("normal", direction(),
                               "The normal of the plane, which points out of the half space.")
           .required()});
  static const Section quadric("quadric", "Quadric", quadric_rows());
  static const Section mesh(
      "mesh", "Mesh",
      {custom(
           "file", path(),
           "A file with a closed surface of triangles: STL, OBJ, PLY, OFF or a FreeSurfer surface.")
           .required(),
       key<&SurfaceMesh::scale>(
           "scale", positive_length(),
           "The length that a coordinate of 1 in the file stands for, such as `1 cm`."),
       custom("bounds", section(box()),
              "The box around the surface, in the file's own coordinates. You need not give it. "
              "mcsim writes it into a result, so that the result opens without the file.")
           .by_default("from the file")});
  return *std::array{&sphere, &box(),      &cylinder, &ellipsoid, &cone,
                     &torus,  &half_space, &quadric,  &mesh}
              .at(index);
}

const Section& box() {
  static const Section rows(
      "box", "Box",
      {key<&Box::min>("min", point(), "The corner of the box with the lowest x, y and z.")
           .required(),
       key<&Box::max>("max", point(), "The corner of the box with the highest x, y and z.")
           .required()});
  return rows;
}

const Section& rotation() {
  static const Section rows(
      "rotation", "Rotation",
      {key<&Rotation::axis>(
           "axis", direction(),
           "The direction of the axis of rotation. A positive angle turns by the right-hand rule.")
           .required(),
       key<&Rotation::angle>("angle", quantity(Dimension::angle), "The angle of the rotation.")
           .required(),
       key<&Rotation::about>("about", point(), "A point that the axis of rotation passes through.")
           .always_written()});
  return rows;
}

std::vector<Key> shape_rows(const Section* operands) {
  constexpr std::array sentences{
      "A sphere, given by its centre and radius.",
      "A box whose edges run along x, y and z.",
      "A cylinder with flat ends.",
      "An ellipsoid whose axes run along x, y and z.",
      "A cone with flat ends, or with one flat end and a tip.",
      "A torus, which is a ring with a round cross-section.",
      "All the space on one side of a plane.",
      "All the points at which a polynomial of second degree in x, y and z is zero or negative.",
      "The space that a closed surface of triangles encloses."};
  constexpr std::array operations{
      "The space that is inside any of the listed shapes.",
      "The space that is inside all of the listed shapes.",
      "The space that is inside the first of the listed shapes, and outside all the others."};
  std::vector<Key> rows;
  rows.reserve(sentences.size() + operations.size() + 2);
  for (std::size_t index = 0; index < sentences.size(); ++index)
    rows.push_back(custom(shape(index).name, section(shape(index)), sentences[index]).one_of());
  const Type shapes = list({.kind = Type::Kind::section, .section = operands}, 1, max_operands);
  for (std::size_t index = 0; index < operations.size(); ++index)
    rows.push_back(custom(operation_names[index], shapes, operations[index]).one_of());
  rows.push_back(custom("rotate", section(rotation()), "A rotation of the shape."));
  rows.push_back(
      custom("translate", point(), "A vector by which the shape is moved, after any `rotate`."));
  return rows;
}

const Section& operand() {
  static const Section rows("operand", "Shape", shape_rows(&rows));
  return rows;
}

const Section& solid() {
  static const Section rows("solid", "Solid", solid_rows());
  return rows;
}

const Section& lattice() {
  const Type word = text("a word of `key`");
  const Type rows_of_cells =
      shared("lattice_rows", either({list(either({text("words with spaces between"), list(word)})),
                                     string("lines of such words")}));
  static const Section rows(
      "lattice", "Lattice",
      {key<&Lattice::type>("type", keys::word<LatticeType>(),
                           "The shape of the cells. Hexagonal cells lie side by side along x."),
       custom("pitch", either({lengths(2, 3, positive), positive_length()}),
              "The distance between the centres of neighbouring cells. A list gives it along x, "
              "along y and, for stacked layers, along z. Hexagons have one pitch in their plane, "
              "and a second for stacked layers.")
           .required(),
       custom("origin", lengths(2, 3),
              "The position of the lattice, as the low corner of the box around its cells.")
           .by_default("`[0, 0, 0]`"),
       custom("center", lengths(2, 3),
              "The position of the lattice, as the middle of the box around its cells.")
           .excludes({"origin"}),
       custom(
           "key", map(text("words"), either({part_name(), {Type::Kind::null}}), 1),
           "The part that each word in `rows` or `layers` stands for. `null` leaves a cell empty.")
           .required_unless({"fill"})
           .excludes({"fill"}),
       custom("rows", rows_of_cells,
              "The rows of cells, from the highest y down, with a word of `key` for each cell. The "
              "cells have no end along z.")
           .one_of(),
       custom("layers", list(rows_of_cells),
              "Stacked layers of cells, from the lowest z up. Each layer is written as `rows` is.")
           .one_of(),
       custom("shape", list(count(1, max_lattice_width), 2, 3),
              "The number of cells along x, along y and, for stacked layers, along z.")
           .one_of()
           .needs({"fill"}),
       custom("fill", part_name(), "The part that every cell holds.").needs({"shape"})});
  return rows;
}

}  // namespace mcsim::keys
