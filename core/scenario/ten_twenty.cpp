#include "core/scenario/ten_twenty.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace mcsim {
namespace {

/// Positions lie in rows, from 0 at the nasion to 20 at the inion, and in columns, from -10 at the
/// left ear to 10 at the right. Each step is 5% of an arc through Cz.
using ScalpCell = std::pair<int, int>;
constexpr int last_row = 20, middle_row = 10, ear_column = 10, scalp_rings = 3;

/// The first and last rows lie along the rings, and have only two positions on each side.
int columns_in(int row) { return std::min(row, last_row - row) < scalp_rings ? 2 : ear_column; }

std::string scalp_name(int row, int column) {
  constexpr auto rows = std::to_array<std::string_view>(
      {"N",   "NFp", "Fp",  "AFp", "AF",  "AFF", "F",   "FFC", "FC", "FCC", "C",
       "CCP", "CP",  "CPP", "P",   "PPO", "PO",  "POO", "O",   "OI", "I"});
  constexpr int first_temporal = 7;
  const int steps = std::abs(column);
  std::string name(rows.at(row));
  if (steps == 0) return name + "z";
  if (steps >= first_temporal) std::ranges::replace(name, 'C', 'T');
  return name + std::to_string((steps + 1) / 2 * 2 - (column < 0 ? 1 : 0)) + (steps % 2 ? "h" : "");
}

ScalpSystem first_system_with(int row, int column) {
  if (row % 2 != 0 || column % 2 != 0) return ScalpSystem::ten_five;
  const bool is_classic = row % 4 == 2 && (column % 4 == 0 || columns_in(row) == 2);
  return is_classic ? ScalpSystem::ten_twenty : ScalpSystem::ten_ten;
}

/// Finds the outermost point of the geometry along rays from within the head.
class Scalp {
 public:
  /// `size` is about the head's length.
  Scalp(const Geometry& geometry, double size) : geometry_(geometry), size_(size) {}

  [[nodiscard]] bool is_stepped() const {
    return std::holds_alternative<VoxelGrid>(geometry_.shape);
  }

  /// It comes in from outside, so that no cavity is taken for the surface.
  [[nodiscard]] double distance(const Point& centre, const Point& direction) const {
    constexpr int steps = 100, halvings = 32;
    const double step = 1.5 * size_ / steps;
    const auto is_inside = [&](double length) {
      return geometry_.material_at(centre + direction * length) != geometry_.outside;
    };
    int outermost = steps;
    while (outermost >= 0 && !is_inside(outermost * step)) --outermost;
    if (outermost == steps)
      throw InputError("the geometry does not end above them, so it has no scalp to measure along");
    double inner = std::max(outermost, 0) * step, outer = inner + step;
    for (int halving = 0; halving < halvings; ++halving) {
      const double middle = (inner + outer) / 2;
      (is_inside(middle) ? inner : outer) = middle;
    }
    return outer;
  }

 private:
  const Geometry& geometry_;
  double size_;
};

/// The scalp between two of its points, in the plane that they make with `centre`.
class ScalpArc {
 public:
  ScalpArc(const Scalp& scalp, const Point& centre, const Point& from, const Point& to)
      : scalp_(scalp), centre_(centre), from_(from - centre), to_(to - centre) {
    if (!(length_of(cross(from_, to_)) > 1e-6 * dot(from_ - to_, from_ - to_)))
      throw InputError("the surface between them is flat, and is no head");
    std::array<double, chords + 1> radii{length_of(from_)};
    radii.back() = length_of(to_);
    for (int node = 1; node < chords; ++node) radii[node] = scalp.distance(centre, heading(node));
    // The steps of voxels would add to the length, and more on some slopes than on others.
    for (int pass = 0; pass < 2 && scalp.is_stepped(); ++pass) {
      const auto rough = radii;
      for (int node = 1; node < chords; ++node)
        radii[node] = (rough[node - 1] + 2 * rough[node] + rough[node + 1]) / 4;
    }
    for (int node = 1; node <= chords; ++node) {
      lengths_[node] = lengths_[node - 1] +
                       length_of(heading(node) * radii[node] - heading(node - 1) * radii[node - 1]);
    }
  }

  [[nodiscard]] double length() const { return lengths_.back(); }

  /// The point at this share of its length.
  [[nodiscard]] Point at(double share) const {
    const double wanted = share * length();
    int node = 0;
    while (node + 1 < chords && lengths_[node + 1] < wanted) ++node;
    const Point direction =
        heading(node + (wanted - lengths_[node]) / (lengths_[node + 1] - lengths_[node]));
    return centre_ + direction * scalp_.distance(centre_, direction);
  }

 private:
  static constexpr int chords = 32;

  [[nodiscard]] Point heading(double node) const {
    return normalised(normalised(from_) * (chords - node) + normalised(to_) * node);
  }

  const Scalp& scalp_;
  Point centre_, from_, to_;
  std::array<double, chords + 1> lengths_{};
};

/// The two halves of the arc from one point through another to a third.
std::array<ScalpArc, 2> arc_through(const Scalp& scalp, const Point& from, const Point& via,
                                    const Point& to) {
  const Point centre = (from + to) * 0.5;
  return {ScalpArc(scalp, centre, from, via), ScalpArc(scalp, centre, via, to)};
}

Point along_halves(const std::array<ScalpArc, 2>& halves, double share) {
  const double first = halves[0].length(), second = halves[1].length();
  const double wanted = share * (first + second);
  return wanted < first ? halves[0].at(wanted / first) : halves[1].at((wanted - first) / second);
}

struct Fiducials {
  Point nasion, inion, left, right;

  [[nodiscard]] Point up() const { return normalised(cross(right - left, nasion - inion)); }
};

Point pole_toward(const Scalp& scalp, const Fiducials& head, const Point& direction) {
  const Point centre = (head.left + head.right) * 0.5;
  return centre + direction * scalp.distance(centre, direction);
}

/// Whether the head is round on that side. A neck is not, since the model cuts it off flat.
bool is_domed(const Scalp& scalp, const Fiducials& head, const Point& direction) try {
  const auto halves =
      arc_through(scalp, head.left, pole_toward(scalp, head, direction), head.right);
  const Point before = along_halves(halves, 0.4), after = along_halves(halves, 0.6);
  const Point chord = after - before;
  // On a sphere this bulge is 0.08 of the chord.
  return length_of(cross(along_halves(halves, 0.5) - before, chord)) > 0.02 * dot(chord, chord);
} catch (const InputError&) {
  return false;
}

Point find_vertex(const Scalp& scalp, const Fiducials& head) {
  if (!is_domed(scalp, head, head.up()) && is_domed(scalp, head, head.up() * -1)) {
    throw InputError(
        "by these the head is upside down, so left and right (LPA and RPA) are swapped; if the "
        "geometry is itself a mirror image, give Cz too");
  }
  constexpr int rounds = 5;
  Point vertex = pole_toward(scalp, head, head.up());
  for (int round = 0; round < rounds; ++round) {
    vertex = along_halves(arc_through(scalp, head.nasion, vertex, head.inion), 0.5);
    vertex = along_halves(arc_through(scalp, head.left, vertex, head.right), 0.5);
  }
  return vertex;
}

/// The positions that are known so far.
class ScalpGrid {
 public:
  ScalpGrid(const Scalp& scalp, const Fiducials& head, const Point& vertex)
      : scalp_(scalp),
        points_{{{0, 0}, head.nasion},
                {{last_row, 0}, head.inion},
                {{middle_row, -ear_column}, head.left},
                {{middle_row, ear_column}, head.right},
                {{middle_row, 0}, vertex}} {}

  [[nodiscard]] const Point& at(const ScalpCell& cell) const { return points_.at(cell); }

  /// Finds `cell_of(step)` for each step of an arc, whose ends and middle are known.
  template <class CellOf>
  void divide(int half_steps, CellOf cell_of) {
    const auto halves =
        arc_through(scalp_, at(cell_of(0)), at(cell_of(half_steps)), at(cell_of(2 * half_steps)));
    for (int step = 1; step < 2 * half_steps; ++step) {
      const double share = static_cast<double>(step % half_steps) / half_steps;
      if (step != half_steps) points_[cell_of(step)] = halves[step / half_steps].at(share);
    }
  }

  /// `side` is -1 or 1.
  void divide_ring(int ring, int side) {
    divide(middle_row, [&](int step) {
      if (step < scalp_rings) return ScalpCell{ring, side * step};
      if (step > last_row - scalp_rings)
        return ScalpCell{last_row - ring, side * (last_row - step)};
      return ScalpCell{step, side * (ear_column - ring)};
    });
  }

  void divide_row(int row, int columns) {
    divide(columns, [&](int step) { return ScalpCell{row, step - columns}; });
  }

 private:
  const Scalp& scalp_;
  std::map<ScalpCell, Point> points_;
};

template <class Visit>
void for_each_scalp_cell(Visit visit) {
  for (int row = 0; row <= last_row; ++row) {
    for (int column = -columns_in(row); column <= columns_in(row); ++column) visit(row, column);
  }
}

}  // namespace

std::vector<std::string> scalp_names(ScalpSystem system) {
  std::vector<std::string> names;
  for_each_scalp_cell([&](int row, int column) {
    if (first_system_with(row, column) <= system) names.push_back(scalp_name(row, column));
  });
  return names;
}

bool has_fiducials(const std::vector<Landmark>& landmarks) {
  return std::ranges::all_of(fiducial_names,
                             [&](std::string_view name) { return find_landmark(landmarks, name); });
}

std::optional<double> height_on_head(const std::vector<Landmark>& landmarks, const Point& point) {
  const Point *left = find_landmark(landmarks, "LPA"), *right = find_landmark(landmarks, "RPA");
  const Point *nasion = find_landmark(landmarks, "Nz"), *inion = find_landmark(landmarks, "Iz");
  if (!left || !right || (!nasion && !inion)) return std::nullopt;
  const Point centre = (*left + *right) * 0.5;
  const Fiducials head{nasion ? *nasion : centre, inion ? *inion : centre, *left, *right};
  return dot(point - centre, head.up()) / length_of(*right - centre);
}

std::vector<Landmark> scalp_positions(const Geometry& geometry, const Surface& surface,
                                      const std::vector<Landmark>& landmarks) {
  const auto on_scalp = [&](std::string_view name) {
    const auto found = surface.nearest(*find_landmark(landmarks, name));
    if (!found) throw InputError("the geometry has no surface");
    return found->position;
  };
  const Fiducials head{on_scalp("Nz"), on_scalp("Iz"), on_scalp("LPA"), on_scalp("RPA")};
  const Point length = head.nasion - head.inion, width = head.right - head.left;
  if (!(length_of(cross(length, width)) > 0.15 * (dot(length, length) + dot(width, width))))
    throw InputError("the line from Nz to Iz must cross that from LPA to RPA, as on a head");
  const Scalp scalp(geometry, std::max(length_of(length), length_of(width)));
  ScalpGrid grid(scalp, head,
                 find_landmark(landmarks, "Cz") ? on_scalp("Cz") : find_vertex(scalp, head));
  grid.divide(middle_row, [](int row) { return ScalpCell{row, 0}; });
  grid.divide_row(middle_row, ear_column);
  for (int ring = 0; ring < scalp_rings; ++ring) {
    for (const int side : {-1, 1}) grid.divide_ring(ring, side);
  }
  for (int row = scalp_rings; row <= last_row - scalp_rings; ++row) {
    if (row != middle_row) grid.divide_row(row, ear_column - scalp_rings + 1);
  }
  std::vector<Landmark> positions;
  for_each_scalp_cell([&](int row, int column) {
    positions.push_back({scalp_name(row, column), grid.at({row, column}) + Point{}});
  });
  return positions;
}

}  // namespace mcsim
