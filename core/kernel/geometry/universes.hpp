// Universes of cells, nested in each other and in lattices, and the search for a point's cell.
#pragma once

#include "core/kernel/geometry/lattice.hpp"
#include "core/kernel/geometry/sides.hpp"

namespace mcsim::csg {

/// What fills a cell or a tile, as one word: its kind, above a number, above the bits that a Path
/// spends on it. The number is that of a medium, of a universe's first cell, or of a lattice.
namespace fill {
inline constexpr std::uint32_t medium = 0, universe = 1U << 30, lattice = 1U << 31;
inline constexpr std::uint32_t nothing = universe | lattice, width_bits = 5;

template <class Lanes>
MCSIM_INLINE Lanes number(Lanes word) {
  return (word & ~nothing) >> width_bits;
}
template <class Lanes>
MCSIM_INLINE Lanes width(Lanes word) {
  return word & ((1U << width_bits) - 1);
}
}  // namespace fill

template <class Real>
struct CellView {
  static constexpr std::uint32_t is_last = 1U << 31;

  Word<Real> first_side, end_side;
  Word<Real> fill;
  /// The number of its fill's frame, or 0 if that is the cell's own. The last cell of a universe
  /// has `is_last` added.
  Word<Real> frame;
};

/// What only a history at a face needs to know of a side.
struct SideLinks {
  static constexpr std::uint32_t within_cell = ~0U, outside_cell = ~1U;
  static constexpr std::uint32_t kind_bits = 8;

  /// The side to test next, or else the answer. So any region takes no more tests than it must.
  std::uint32_t if_within, if_beyond;
  /// Where the list starts of the cells that have the other side of its surface, by their places in
  /// the universe. It ends in `outside_cell`.
  std::uint32_t neighbours;
  std::uint32_t boundary;  ///< The kind of face, below the number of a periodic one's frame.
};

/// The cell in each universe and the tile in each lattice, from the root down, as bit fields.
template <class Real>
struct Path {
  static constexpr std::uint32_t most_bits = 64;

  Word<Real> low, high;

  MCSIM_INLINE Word<Real> pop(Word<Real> width) {
    const Word<Real> field = low & ((splat<Word<Real>>(1U) << width) - 1U);
    low = low >> width | high << 1 << (31U - width);
    high = high >> width;
    return field;
  }
};

/// A lattice of universes. A tile's field in a Path has its column, row and layer, above a bit that
/// is set. Beyond the lattice it is 0, and the tile is worked out from the position.
struct UniverseLattice {
  Tiling tiling;
  Vec3<float> first;  ///< The centre of the first tile, with x and y exchanged if it is transposed.
  std::uint32_t column_bits, row_bits;
  std::uint32_t outer;  ///< The fill of all the tiles that have none of their own.
  bool is_transposed;

  /// Between the coordinates of the tiling and those of the universes, either way.
  [[nodiscard]] MCSIM_INLINE Vec3<float> turned(const Vec3<float>& v) const {
    return is_transposed ? Vec3<float>{v.y, v.x, v.z} : v;
  }
  [[nodiscard]] MCSIM_INLINE std::uint32_t field_of(const Vec3<float>& index) const {
    return ((to_word(index.z) << row_bits | to_word(index.y)) << column_bits | to_word(index.x))
               << 1 |
           1U;
  }
  [[nodiscard]] MCSIM_INLINE Vec3<float> index_of(std::uint32_t field) const {
    field >>= 1;
    return {static_cast<float>(field & ((1U << column_bits) - 1)),
            static_cast<float>(field >> column_bits & ((1U << row_bits) - 1)),
            static_cast<float>(field >> column_bits >> row_bits)};
  }
  /// In the tiling's coordinates.
  [[nodiscard]] MCSIM_INLINE Vec3<float> from_centre(const Vec3<float>& point,
                                                     const Vec3<float>& index) const {
    return turned(point) - first - tiling.centre_of(index);
  }
  [[nodiscard]] MCSIM_INLINE Vec3<float> index_at(const Vec3<float>& point) const {
    return tiling.cell_at(turned(point) - first).index;
  }
};

/// A ray as the universe in its tile sees it.
struct InTile {
  Vec3<float> point;
  std::uint32_t fill;
  float to_wall;
  Vec3<float> wall;  ///< Its outward normal.
};

/// Where a point was found.
struct Whereabouts {
  Path<float> path;
  std::uint32_t medium;  ///< `no_medium` in a gap, or outside.
  bool is_off_lattice;   ///< It is in a tile beyond a lattice, which only its position can tell.
};

/// The side that a history has just left, and how many cells down from the root that was.
struct Crossed {
  static constexpr std::uint32_t level_shift = 24, wall = (1U << level_shift) - 1;
  static constexpr std::uint32_t nothing = ~0U;

  std::uint32_t word;  ///< The side is `wall` for that of a tile in the cell's lattice.

  [[nodiscard]] MCSIM_INLINE std::uint32_t level() const { return word >> level_shift; }
  [[nodiscard]] MCSIM_INLINE std::uint32_t side() const { return word & wall; }
};

struct Universes {
  static constexpr std::uint32_t deepest = 32;

  const CellView<float>* cells;
  const Side<float>* sides;
  const SideLinks* links;
  const std::uint32_t* neighbours;
  const GeneralQuadric* quadrics;
  const OwnFrame* frames;
  const UniverseLattice* lattices;
  const std::uint32_t* tiles;  ///< The fill of each.
  std::uint32_t root;          ///< The root universe, as a fill.
  /// The size of the numbers that a point's place is worked out from is its coordinates times
  /// these weights, plus `least_scale`. An axis on which no surface depends has no weight.
  Vec3<float> scale_weights;
  float least_scale;

  /// A distance that is surely more than the rounding of a point's place.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Real margin_at(const Vec3<Real>& point) const {
    return (dot(magnitudes(point), splat3<Real>(scale_weights)) + least_scale) * 0x1p-21F;
  }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE InTile in_tile(const UniverseLattice& lattice, std::uint32_t field,
                                            const Vec3<float>& point,
                                            const Vec3<float>& direction) const {
    const Vec3<float> index = field != 0 ? lattice.index_of(field) : lattice.index_at(point);
    const Vec3<float> own = lattice.from_centre(point, index);
    const Crossing wall = lattice.tiling.first_wall<Math>(own, lattice.turned(direction));
    InTile tile{lattice.turned(own),
                field != 0 ? tiles[lattice.tiling.number_of(index)] : lattice.outer,
                wall.distance < endless ? wall.distance : __builtin_inff(),
                lattice.turned(wall.tangent.normal)};
    // Rounding has brought it in from beyond the lattice, so it must be looked for again.
    if (field == 0 && lattice.tiling.has(index)) tile.to_wall = 0;
    return tile;
  }

  /// A point within `margin` of a boundary is always within it, since the boundary itself deals
  /// with a history that heads out. If `is_lenient`, that goes for every side.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE bool holds(const CellView<float>& cell, const Vec3<float>& point,
                                        float margin, bool is_lenient) const {
    std::uint32_t next =
        cell.first_side < cell.end_side ? cell.first_side : +SideLinks::within_cell;
    while (next < SideLinks::outside_cell) {
      const Side<float>& side = sides[next];
      const auto [value, gradient] = polynomial_near(side, quadrics, point);
      bool is_within = value <= 0;
      if (!is_within && (is_lenient || side.is(Side<float>::is_boundary)))
        is_within = value <= 2 * margin_beside(side, margin) * Math::root(dot(gradient, gradient));
      next = is_within ? links[next].if_within : links[next].if_beyond;
    }
    return next == SideLinks::within_cell;
  }
};

/// Finds a point's cell in each universe in turn. A history that has just crossed a face is most
/// likely in the same cells as before above that face, and in a neighbour beside it.
template <class Math>
class CellSearch {
 public:
  MCSIM_INLINE CellSearch(const Universes& all, const Vec3<float>& point, const Path<float>& before,
                          Crossed crossed)
      : all_(all),
        point_(point),
        margin_(all.margin_at(point)),
        before_(before),
        crossed_(crossed),
        is_as_before_(crossed.word != Crossed::nothing) {}

  MCSIM_INLINE Whereabouts find() {
    std::uint32_t filling = all_.root;
    for (std::uint32_t level = 0; (filling & fill::nothing) == fill::universe; ++level) {
      const CellView<float>* const cells = all_.cells + fill::number(filling);
      const std::uint32_t place = place_among(cells, before_.pop(fill::width(filling)), level);
      if (place == none) break;
      push(place, filling);
      if (const std::uint32_t frame = cells[place].frame & ~CellView<float>::is_last; frame != 0)
        point_ = all_.frames[frame].own_point(point_);
      filling = cells[place].fill;
      if ((filling & fill::nothing) == fill::lattice) filling = enter_lattice(filling);
    }
    return {{static_cast<std::uint32_t>(path_), static_cast<std::uint32_t>(path_ >> 32)},
            has(filling, fill::nothing) ? no_medium : fill::number(filling),
            is_off_lattice_};
  }

 private:
  static constexpr std::uint32_t none = SideLinks::outside_cell;

  MCSIM_INLINE void push(std::uint32_t field, std::uint32_t filling) {
    path_ |= std::uint64_t{field} << (bits_ & 63);
    bits_ += fill::width(filling);
  }

  MCSIM_INLINE std::uint32_t place_among(const CellView<float>* cells, std::uint32_t old,
                                         std::uint32_t level) {
    if (!is_as_before_) old = none;
    const bool has_crossed =
        old != none && level == crossed_.level() && crossed_.side() != Crossed::wall;
    const bool has_left = has_crossed && !all_.sides[crossed_.side()].is(Side<float>::is_optional);
    const std::uint32_t* neighbour =
        has_crossed ? all_.neighbours + all_.links[crossed_.side()].neighbours : all_.neighbours;
    // The candidates are the old cell, its neighbours, all the others, and those again leniently.
    std::uint32_t place = has_left ? none : old;
    bool is_lenient = false;
    for (std::uint32_t next = 0;;) {
      if (place != none && all_.holds<Math>(cells[place], point_, margin_, is_lenient)) break;
      if (*neighbour != none) {
        place = *neighbour++;
        continue;
      }
      if (next > 0 && has(cells[next - 1].frame, CellView<float>::is_last)) {
        if (is_lenient) return none;
        is_lenient = true;
        next = 0;
      }
      place = next == old ? none : next;
      ++next;
    }
    is_as_before_ = place == old;
    return place;
  }

  /// Returns the fill of the point's tile.
  MCSIM_INLINE std::uint32_t enter_lattice(std::uint32_t filling) {
    const UniverseLattice& lattice = all_.lattices[fill::number(filling)];
    const std::uint32_t old = before_.pop(fill::width(filling));
    const Vec3<float> point = point_;
    // A lattice may end where its cell does, and rounding may put the point between the two.
    for (std::uint32_t trial = 0; trial < 27; ++trial) {
      const auto offset = [](std::uint32_t digit)
                              MCSIM_LAMBDA { return static_cast<float>((digit + 1) % 3) - 1; };
      const Vec3<float> shift{offset(trial), offset(trial / 3), offset(trial / 9)};
      const Vec3<float> index = lattice.index_at(along(point, shift, 2 * margin_));
      const bool is_within = lattice.tiling.has(index);
      const std::uint32_t own =
          is_within ? all_.tiles[lattice.tiling.number_of(index)] : lattice.outer;
      if (own == fill::nothing) continue;
      const std::uint32_t field = is_within ? lattice.field_of(index) : 0;
      is_as_before_ = is_as_before_ && is_within && field == old;
      is_off_lattice_ = is_off_lattice_ || !is_within;
      push(field, filling);
      point_ = lattice.turned(lattice.from_centre(point, index));
      return own;
    }
    return fill::nothing;
  }

  const Universes& all_;
  Vec3<float> point_;
  float margin_;
  Path<float> before_;
  Crossed crossed_;
  bool is_as_before_, is_off_lattice_ = false;
  std::uint64_t path_ = 0;
  std::uint32_t bits_ = 0;
};

template <class Math>
MCSIM_CALLED Whereabouts locate(const Universes& all, Vec3<float> point, Path<float> before = {},
                                Crossed crossed = {Crossed::nothing}) {
  return CellSearch<Math>(all, point, before, crossed).find();
}

}  // namespace mcsim::csg
