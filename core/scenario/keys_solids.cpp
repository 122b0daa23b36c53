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
  return {key<&Quadric::xx>("xx", any, "The factor of x^2."),
          key<&Quadric::yy>("yy", any, "The factor of y^2."),
          key<&Quadric::zz>("zz", any, "The factor of z^2."),
          key<&Quadric::xy>("xy", any, "The factor of x y."),
          key<&Quadric::yz>("yz", any, "The factor of y z."),
          key<&Quadric::xz>("xz", any, "The factor of x z."),
          key<&Quadric::x>("x", any, "The factor of x."),
          key<&Quadric::y>("y", any, "The factor of y."),
          key<&Quadric::z>("z", any, "The factor of z."),
          key<&Quadric::constant>("constant", any, "The term that has no factor.")};
}

std::vector<Key> solid_rows() {
  std::vector<Key> rows = shape_rows();
  const auto motion = rows.end() - 2;
  rows.insert(motion, {custom("part", part_name(), "One of `parts`.").one_of(),
                       custom("lattice", section(lattice()), "Parts, in rows of cells.").one_of()});
  rows.push_back(
      custom("material", material_or_null(), "Only in `paint` can it be `null`, the surroundings.")
          .required_unless({"part", "lattice"})
          .excludes({"part", "lattice"}));
  rows.push_back(
      key<&Solid::name>("name", text("a name"),
                        "The region that it belongs to. That of a part or a lattice goes to "
                        "the solids in it that have none.")
          .by_default("none"));
  return rows;
}

}  // namespace

Type material_name() { return text("the name of a material"); }
Type material_or_null() { return either({material_name(), {Type::Kind::null}}); }
Type positive_length() { return quantity(Dimension::length, positive); }

const Section& shape(std::size_t index) {
  static const Section sphere(
      "sphere", "Sphere",
      {key<&Sphere::center>("center", point(), "Its centre.").required(),
       key<&Sphere::radius>("radius", positive_length(), "Its radius.").required()});
  static const Section cylinder(
      "cylinder", "Cylinder",
      {key<&Cylinder::from>("from", point(), "The centre of one end.").required(),
       key<&Cylinder::to>("to", point(), "The centre of the other end.").required(),
       key<&Cylinder::radius>("radius", positive_length(), "Its radius.").required()});
  static const Section ellipsoid(
      "ellipsoid", "Ellipsoid",
      {key<&Ellipsoid::center>("center", point(), "Its centre.").required(),
       key<&Ellipsoid::radii>("radii", point(positive), "Its radii along x, y and z.").required()});
  static const Section cone(
      "cone", "Cone",
      {key<&Cone::from>("from", point(), "The centre of one end.").required(),
       key<&Cone::to>("to", point(), "The centre of the other end.").required(),
       key<&Cone::radii>("radii", lengths(2, 2, not_negative),
                         "The radii of those two ends. One may be 0.")
           .required()});
  static const Section torus(
      "torus", "Torus",
      {key<&Torus::center>("center", point(), "Its centre.").required(),
       key<&Torus::axis>("axis", direction(), "The direction through its hole."),
       key<&Torus::radii>("radii", lengths(2, 2, positive),
                          "The radius of the ring, and the smaller one of its tube.")
           .required()});
  static const Section half_space(
      "half_space", "Half space",
      {key<&HalfSpace::point>("point", point(), "A point of its plane.").required(),
       key<&HalfSpace::normal>("normal", direction(), "It points out of the solid.").required()});
  static const Section quadric("quadric", "Quadric", quadric_rows());
  static const Section mesh(
      "mesh", "Mesh",
      {custom("file", path(), "STL, OBJ, PLY, OFF or a FreeSurfer surface.").required(),
       key<&SurfaceMesh::scale>("scale", positive_length(),
                                "The length that 1 in the file stands for."),
       custom("bounds", section(box()),
              "The box around the file's own numbers. Results note it, so that they open without "
              "the file.")
           .by_default("from the file")});
  return *std::array{&sphere, &box(),      &cylinder, &ellipsoid, &cone,
                     &torus,  &half_space, &quadric,  &mesh}
              .at(index);
}

const Section& box() {
  static const Section rows("box", "Box",
                            {key<&Box::min>("min", point(), "The low corner.").required(),
                             key<&Box::max>("max", point(), "The high corner.").required()});
  return rows;
}

const Section& rotation() {
  static const Section rows(
      "rotation", "Rotation",
      {key<&Rotation::axis>("axis", direction(), "It turns about this by the right-hand rule.")
           .required(),
       key<&Rotation::angle>("angle", quantity(Dimension::angle), "How far it turns.").required(),
       key<&Rotation::about>("about", point(), "A point of the axis.").always_written()});
  return rows;
}

std::vector<Key> shape_rows(const Section* operands) {
  constexpr std::array sentences{"A sphere.",
                                 "A box along the axes.",
                                 "A cylinder with flat ends.",
                                 "An ellipsoid along the axes.",
                                 "A cone with flat ends.",
                                 "A ring.",
                                 "All that is on one side of a plane.",
                                 "The points at which the sum of its terms is not positive.",
                                 "What a closed surface of triangles encloses."};
  constexpr std::array operations{"What any of these holds.", "What all of these hold.",
                                  "What the first holds, and no other."};
  std::vector<Key> rows;
  rows.reserve(sentences.size() + operations.size() + 2);
  for (std::size_t index = 0; index < sentences.size(); ++index)
    rows.push_back(custom(shape(index).name, section(shape(index)), sentences[index]).one_of());
  const Type shapes = list({.kind = Type::Kind::section, .section = operands}, 1, max_operands);
  for (std::size_t index = 0; index < operations.size(); ++index)
    rows.push_back(custom(operation_names[index], shapes, operations[index]).one_of());
  rows.push_back(custom("rotate", section(rotation()), "Turns the shape."));
  rows.push_back(custom("translate", point(), "Moves the shape, after any `rotate`."));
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
      {key<&Lattice::type>("type", keys::word<LatticeType>(), "Hexagons have neighbours along x."),
       custom("pitch", either({lengths(2, 3, positive), positive_length()}),
              "From the centre of one cell to the next, along x, y and for layers z. Hexagons have "
              "one pitch, and for layers a second.")
           .required(),
       custom("origin", lengths(2, 3), "The low corner of the box around its cells.")
           .by_default("`[0, 0, 0]`"),
       custom("center", lengths(2, 3), "The middle of that box.").excludes({"origin"}),
       custom("key", map(text("words"), either({part_name(), {Type::Kind::null}}), 1),
              "The part that each word stands for.")
           .required_unless({"fill"})
           .excludes({"fill"}),
       custom("rows", rows_of_cells,
              "The cells, from the highest y down. They have no end along z.")
           .one_of(),
       custom("layers", list(rows_of_cells), "The rows of each layer, from the lowest z up.")
           .one_of(),
       custom("shape", list(count(1, max_lattice_width), 2, 3),
              "The number of cells along x, y and for layers z.")
           .one_of()
           .needs({"fill"}),
       custom("fill", part_name(), "The part in every cell.").needs({"shape"})});
  return rows;
}

}  // namespace mcsim::keys
