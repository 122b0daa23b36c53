#include "core/scenario/hidden_solids.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/scenario/solid_volumes.hpp"

namespace mcsim::weighing {
namespace {

/// A point of a body. If the body's material is found there, the body is not hidden. That settles
/// nearly all bodies at little cost.
struct TestPoint {
  const Body* body;
  Point point{};
  bool is_seen = false;
};

/// The point that lies `depth` of the way from the body's middle to its surface, in one of eight
/// directions. They are oblique, to keep off the faces at which other solids meet.
Point point_within(const Body& body, unsigned octant, double depth) {
  const auto sign = [&](unsigned bit) { return (octant >> bit & 1U) != 0 ? depth : -depth; };
  const Point middle = (body.bounds.min + body.bounds.max) * 0.5;
  if (body.is_box()) {
    const Point half = body.bounds.max - middle;
    return middle + Point{half[0] * sign(0), half[1] * sign(1), half[2] * sign(2)};
  }
  if (body.length == 0) {
    const Point way = normalised({3, 4, 6});
    return middle + Point{way[0] * sign(0), way[1] * sign(1), way[2] * sign(2)} * body.radius;
  }
  const auto [u, v] = across(body.axis);
  const Point way = normalised({3, 5, 0});
  return middle + (u * (way[0] * sign(0)) + v * (way[1] * sign(1))) * body.radius +
         body.axis * (body.length / 2 * sign(2));
}

void look_at(TestPoint& test, const Cell& cell) {
  const auto holds = [&](const Body* body) { return contains(*body->shape, test.point); };
  const auto last = std::find_if(cell.cutting.rbegin(), cell.cutting.rend(), holds);
  const Body* owner = last == cell.cutting.rend() ? cell.filling : *last;
  test.is_seen = owner->material == test.body->material && std::ranges::all_of(cell.clips, holds);
}

/// Halves the set of points until each part is near only a few bodies.
void look_at(std::span<TestPoint> tests, const Cell& around) {
  Box box{tests.front().point, tests.front().point};
  for (const TestPoint& test : tests) {
    for (int axis = 0; axis < 3; ++axis) {
      box.min[axis] = std::min(box.min[axis], test.point[axis]);
      box.max[axis] = std::max(box.max[axis], test.point[axis]);
    }
  }
  const std::optional<Cell> cell = narrowed(around, box);
  if (!cell) return;
  if (tests.size() <= 8 || cell->cutting.size() <= 8) {
    for (TestPoint& test : tests) look_at(test, *cell);
    return;
  }
  const Point size = box.max - box.min;
  const auto axis = std::ranges::max_element(size) - size.begin();
  const std::size_t half = tests.size() / 2;
  std::ranges::nth_element(tests, tests.begin() + std::ssize(tests) / 2, {},
                           [&](const TestPoint& test) { return test.point[axis]; });
  look_at(tests.first(half), *cell);
  look_at(tests.subspan(half), *cell);
}

/// The bodies after the world whose material was found at none of their test points, in order.
std::vector<TestPoint> unseen_bodies(const std::vector<Body>& bodies) {
  const Cell world = cell_of(bodies, 0);
  std::vector<TestPoint> tests;
  tests.reserve(world.cutting.size());
  for (const Body* body : world.cutting) tests.push_back({body});
  for (unsigned round = 0; round < 10 && !tests.empty(); ++round) {
    const double depth = round < 8 ? 1 - 1e-7 : (round == 8 ? 0.0137 : 0.6180339);
    for (TestPoint& test : tests) test.point = point_within(*test.body, round % 8, depth);
    look_at(tests, world);
    std::erase_if(tests, [](const TestPoint& test) { return test.is_seen; });
  }
  std::ranges::sort(tests, {}, [](const TestPoint& test) { return test.body->number; });
  return tests;
}

/// Measures what fills the place of a body. Nothing is returned if some of that is of the body's
/// material, or if `work_left`, which is counted in chords, runs out.
std::optional<HiddenSolid> covers_of(const std::vector<Body>& bodies, const Body& body,
                                     double& work_left) {
  // Two surfaces that are the same but for rounding leave less than this between them.
  const double width = thinnest_width(*body.shape), rounding = 1e-11 * width * width * width;
  std::set<std::size_t> covers;
  const auto take = [&](const Cell& cell, double effort) {
    const auto surfaces = static_cast<double>(cell.surface_count());
    work_left -= effort + 10 + 200 * surfaces * std::min(surfaces, 20.0);
    if (work_left <= 0) return false;
    const std::vector<double> volumes = volumes_in(cell, {}, effort);
    for (std::size_t place = 0; place < volumes.size(); ++place) {
      if (volumes[place] <= rounding) continue;
      const Body* owner = place == 0 ? cell.filling : cell.cutting[place - 1];
      if (owner->material == body.material) return false;
      covers.insert(owner->number);
    }
    return true;
  };
  const auto count_split = [&](const Cell& cell) -> std::optional<Plane> {
    work_left -= 10 * static_cast<double>(cell.surface_count());
    return std::nullopt;
  };
  work_left -= static_cast<double>(bodies.size() - body.number);
  const std::optional<Cell> cell = narrowed(cell_of(bodies, body.number), body.bounds);
  if (cell && !subdivide(*cell, 2e5, count_split, take)) return std::nullopt;
  return HiddenSolid{body.number, {covers.begin(), covers.end()}};
}

/// Finds a later solid that holds the whole world, as when an object is listed before its room.
std::optional<HiddenSolid> swallowed_world(const std::vector<Body>& bodies) {
  const Body& world = bodies.front();
  const Point margin = (world.bounds.max - world.bounds.min) * 1e-6;
  const Cell later{world.bounds, {}, &world, cell_of(bodies, 0).cutting};
  const Cell cell = narrowed(later, {world.bounds.min - margin, world.bounds.max + margin}).value();
  if (cell.filling->material == world.material) return std::nullopt;
  return HiddenSolid{0, {cell.filling->number}};
}

/// Proves that a solid of any shape is hidden, by cutting its bounds into boxes until each is clear
/// of the solid or is covered. It cannot do that for a solid whose surface coincides with its
/// cover's.
class CoverProof {
 public:
  explicit CoverProof(const std::vector<Solid>& solids) : solids_(solids) {}

  [[nodiscard]] bool has_work_left() const { return work_left_ > 0; }

  std::optional<HiddenSolid> of(std::size_t number) {
    covers_.clear();
    boxes_left_ = 2000;
    std::vector<std::size_t> later(solids_.size() - number - 1);
    std::iota(later.begin(), later.end(), number + 1);
    const Box box =
        intersection_of(bounds_of(solids_[number].shape), bounds_of(solids_.front().shape));
    if (has_volume(box) && !is_hidden(solids_[number], box, later)) return std::nullopt;
    return HiddenSolid{number, {covers_.begin(), covers_.end()}};
  }

 private:
  bool is_hidden(const Solid& solid, const Box& box, std::vector<std::size_t> later) {
    if (overlap(solid.shape, box) == Overlap::none ||
        overlap(solids_.front().shape, box) == Overlap::none)
      return true;
    work_left_ -= static_cast<double>(later.size() + 2);
    std::erase_if(later, [&](std::size_t number) {
      return solids_[number].placement || overlap(solids_[number].shape, box) == Overlap::none;
    });
    bool is_covered = false;
    for (const std::size_t number : later) {
      if (solids_[number].material == solid.material ||
          !contains(solids_[number].shape, middle_of(box)))
        continue;
      is_covered = true;
      if (overlap(solids_[number].shape, box) != Overlap::whole) continue;
      covers_.insert(number);
      return true;
    }
    const bool shows = !is_covered && contains(solid.shape, middle_of(box)) &&
                       contains(solids_.front().shape, middle_of(box));
    if (shows || --boxes_left_ <= 0) return false;
    const Point size = box.max - box.min;
    const auto longest = std::ranges::max_element(size) - size.begin();
    Box low = box, high = box;
    low.max[longest] = high.min[longest] = middle_of(box)[longest];
    return is_hidden(solid, low, later) && is_hidden(solid, high, later);
  }

  const std::vector<Solid>& solids_;
  std::set<std::size_t> covers_;
  int boxes_left_ = 0;
  double work_left_ = 5e6;
};

/// The exact search, among the spheres, boxes and cylinders. What they hide stays hidden whatever
/// other shapes there are.
std::vector<HiddenSolid> hidden_by_plain_solids(const std::vector<Solid>& solids,
                                                std::size_t most) {
  std::vector<Solid> plain;
  std::vector<std::size_t> numbers;
  for (std::size_t number = 0; number < solids.size(); ++number) {
    if (!is_plain(std::vector{solids[number]})) continue;
    plain.push_back(solids[number]);
    numbers.push_back(number);
  }
  std::vector<HiddenSolid> hidden;
  if (numbers.empty() || numbers.front() != 0) return hidden;
  const std::vector<Body> bodies = bodies_of(plain);
  if (const auto world = swallowed_world(bodies)) hidden.push_back(*world);
  double work_left = 5e7;
  for (const TestPoint& test : unseen_bodies(bodies)) {
    if (hidden.size() >= most || work_left <= 0) break;
    if (const auto found = covers_of(bodies, *test.body, work_left)) hidden.push_back(*found);
  }
  for (HiddenSolid& solid : hidden) {
    solid.number = numbers[solid.number];
    for (std::size_t& cover : solid.covers) cover = numbers[cover];
  }
  return hidden;
}

}  // namespace
}  // namespace mcsim::weighing

namespace mcsim {

std::vector<HiddenSolid> hidden_solids(const SolidSet& set, std::size_t most) {
  std::vector<HiddenSolid> hidden = weighing::hidden_by_plain_solids(set.solids, most);
  if (is_plain(set.solids)) return hidden;
  weighing::CoverProof proof(set.solids);
  for (std::size_t number = 1;
       number < set.solids.size() && hidden.size() < most && proof.has_work_left(); ++number) {
    if (std::ranges::count(hidden, number, &HiddenSolid::number) > 0) continue;
    if (const auto found = proof.of(number)) hidden.push_back(*found);
  }
  std::ranges::sort(hidden, {}, &HiddenSolid::number);
  return hidden;
}

}  // namespace mcsim
