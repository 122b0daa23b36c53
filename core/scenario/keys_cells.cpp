// The keys of a geometry of cells.
#include "core/scenario/key_binding.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::keys {
namespace {

std::vector<Key> surface_rows() {
  constexpr std::array sentences{
      "The plane at this x. Its negative side has a lower x.",
      "The plane at this y. Its negative side has a lower y.",
      "The plane at this z. Its negative side has a lower z.",
      "The plane A x + B y + C z = D, as `[A, B, C, D]`. Its negative side has less than D.",
      "A cylinder along x, as `[y, z, radius]`. Its negative side is the inside.",
      "A cylinder along y, as `[x, z, radius]`. Its negative side is the inside.",
      "A cylinder along z, as `[x, y, radius]`. Its negative side is the inside.",
      "A sphere, as `[x, y, z, radius]`. Its negative side is the inside.",
      "A double cone along x, as the `x, y, z` of its tip and the square of its slope.",
      "A double cone along y, as the `x, y, z` of its tip and the square of its slope.",
      "A double cone along z, as the `x, y, z` of its tip and the square of its slope.",
      "The zeros of a polynomial, as its coefficients of x^2, y^2, z^2, x y, y z, x z, x, y and "
      "z, and its constant."};
  std::vector<Key> rows;
  for (std::size_t row = 0; row < sentences.size(); ++row) {
    const csg::Surface example{"", static_cast<csg::SurfaceKind>(row)};
    const std::size_t count = csg::coefficient_counts[row];
    const Type item =
        count == 1 || example.is_round() ? quantity(Dimension::length) : number({-1e24, 1e24});
    rows.push_back(
        custom(word_for(example.kind), count == 1 ? item : list(item, count, count), sentences[row])
            .one_of());
  }
  rows.push_back(
      key<&csg::Surface::boundary>("boundary", word<csg::Condition>(),
                                   "What happens to a neutron that leaves a cell by this surface. "
                                   "`vacuum` lets it out, `mirror` reflects it, `white` sends it "
                                   "back at random, and `periodic` takes it to the `partner`."));
  rows.push_back(
      custom("partner", text("the name of a surface"),
             "The plane at which a neutron comes back in, if this one is periodic. If the "
             "two are not parallel, it is turned about the line in which they meet."));
  return rows;
}

}  // namespace

const Section& surface() {
  static const Section rows("surface", "Surface", surface_rows());
  return rows;
}

const Section& cell() {
  const Type universe = text("the name of a universe");
  static const Section rows(
      "cell", "Cell",
      {key<&csg::Cell::name>(
           "name", text("a name"),
           "The name of the region that the cell belongs to. That of a cell with a "
           "`fill` or a `lattice` goes to each cell in it that has no name of its own.")
           .by_default("none"),
       custom(
           "within", text("sides of surfaces"),
           "The space that the cell takes, such as `-pin +bottom -top`. Sides that stand together "
           "intersect, `|` is a union, `~` is a complement, and brackets group them.")
           .by_default("all space")
           .nullable(),
       custom("material", material_name(), "The material that fills the cell.")
           .one_of()
           .excludes({"rotate", "translate"}),
       custom("fill", universe, "The universe that fills the cell, which cuts it off.").one_of(),
       custom("lattice", section(lattice()),
              "A lattice that fills the cell. Its `key` and its `fill` name universes.")
           .one_of(),
       custom("outer", universe,
              "The universe in each cell beyond the lattice, or that it leaves empty.")
           .needs({"lattice"}),
       key<&csg::Cell::is_transposed>(
           "transpose", flag(),
           "Whether x and y change places in laying out the lattice, which "
           "puts hexagons side by side along y. Its universes are not turned.")
           .needs({"lattice"}),
       custom("rotate", section(rotation()),
              "A rotation of the universe or the lattice in the cell."),
       custom("translate", point(), "A vector by which that is moved, after any `rotate`.")});
  return rows;
}

}  // namespace mcsim::keys
