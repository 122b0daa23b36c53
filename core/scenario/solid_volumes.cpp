#include "core/scenario/solid_volumes.hpp"

#include <algorithm>
#include <cmath>

#include "core/scenario/host_functions.hpp"

namespace mcsim::weighing {
namespace {

constexpr int fewest_nodes = 4, most_nodes = 32;

struct Node {
  double at, weight;
};

/// Gauss and Legendre's rule on [0, 1], after the change of variable u -> 3u^2 - 2u^3.
std::vector<Node> crowded_rule(int count) {
  std::vector<Node> nodes;
  for (int index = 0; index < count; ++index) {
    double root = 1 - versine_of_degrees(180 * (index + 0.75) / (count + 0.5));
    double slope = 1;
    for (int newton_step = 0; newton_step < 6; ++newton_step) {
      double before = 1, value = root;
      for (int order = 2; order <= count; ++order) {
        const double next = ((2 * order - 1) * root * value - (order - 1) * before) / order;
        before = value;
        value = next;
      }
      slope = count * (root * value - before) / (root * root - 1);
      root -= value / slope;
    }
    const double u = (1 - root) / 2;
    nodes.push_back({u * u * (3 - 2 * u), 6 * u * (1 - u) / ((1 - root * root) * slope * slope)});
  }
  return nodes;
}

const std::vector<Node>& rule_of(int count) {
  static const auto rules = [] {
    std::array<std::vector<Node>, most_nodes + 1> all;
    for (int each = fewest_nodes; each <= most_nodes; ++each) all[each] = crowded_rule(each);
    return all;
  }();
  return rules[count];
}

struct Chord {
  double low = infinity, high = -infinity;
};

/// Of a sphere or a cylinder, on the line through `point` along an axis of the world.
Chord chord_of(const Body& body, Point point, int axis) {
  point[axis] = body.from[axis];
  const Point away = body.sideways(point);
  const double slant = body.axis[axis], across = 1 - slant * slant;
  const double excess =
      away[0] * away[0] + away[1] * away[1] + away[2] * away[2] - body.radius * body.radius;
  Chord chord{-infinity, infinity};
  if (across > 1e-14) {
    const double discriminant = away[axis] * away[axis] - across * excess;
    if (discriminant <= 0) return {};
    const double root = std::sqrt(discriminant);
    chord = {(-away[axis] - root) / across, (-away[axis] + root) / across};
  } else if (excess >= 0) {
    return {};
  }
  if (body.length > 0) {
    const double along = dot(point - body.from, body.axis);
    if (slant == 0 && (along < 0 || along > body.length)) return {};
    if (slant != 0) {
      const double first = -along / slant, last = (body.length - along) / slant;
      chord = {std::max(chord.low, std::min(first, last)),
               std::min(chord.high, std::max(first, last))};
    }
  }
  return chord.low < chord.high ? Chord{point[axis] + chord.low, point[axis] + chord.high}
                                : Chord{};
}

/// The places along one axis of a box at which the integrand is not smooth.
class Breaks {
 public:
  Breaks(const Box& box, int axis) : axis_(axis), low_(box.min[axis]), high_(box.max[axis]) {}

  void restart() { places_.clear(); }

  void add(double middle, double reach = 0) {
    for (const double place : {middle - reach, middle + reach}) {
      if (low_ < place && place < high_) places_.push_back(place);
    }
  }

  void add_chord(const Body& body, const Point& point) {
    const auto [low, high] = chord_of(body, point, axis_);
    add(low);
    add(high);
  }

  /// The edges of the body's section by a plane, and the corners of that section.
  void add_section(const Body& body, Plane plane) {
    Point point = body.from;
    point[plane.axis] = plane.at;
    if (body.length == 0) return add_chord(body, point);
    const double normal = body.axis[plane.axis], own = body.axis[axis_];
    if (normal != 0) {
      add(body.from[axis_] + own * (plane.at - body.from[plane.axis]) / normal,
          body.radius * std::sqrt(normal * normal + own * own) / normal);
    }
    const double third = body.axis[3 - axis_ - plane.axis], across = own * own + third * third;
    for (const double along : {0.0, body.length}) {
      const double offset = plane.at - body.from[plane.axis] - along * normal;
      const double square = body.radius * body.radius * across - offset * offset;
      if (square <= 0) continue;
      add(body.from[axis_] + own * (along - offset * normal / across),
          third * std::sqrt(square) / across);
    }
  }

  /// About `wanted` in all, unless the ranges between breaks have too few or too many by that.
  const std::vector<Node>& nodes(double wanted, int most_in_range) {
    constexpr double fewest_ranges = 16;
    std::ranges::sort(places_);
    places_.erase(std::unique(places_.begin(), places_.end()), places_.end());
    const auto ranges = static_cast<double>(places_.size() + 1);
    const auto step = static_cast<std::size_t>(
        std::ceil(ranges / std::max(fewest_ranges, wanted / fewest_nodes)));
    const auto& rule =
        rule_of(static_cast<int>(std::clamp<double>(wanted / ranges, fewest_nodes, most_in_range)));
    nodes_.clear();
    double from = low_;
    for (std::size_t next = step - 1; from < high_; next += step) {
      const double to = next < places_.size() ? places_[next] : high_;
      for (const auto& [at, weight] : rule)
        nodes_.push_back({from + (to - from) * at, (to - from) * weight});
      from = to;
    }
    return nodes_;
  }

 private:
  int axis_;
  double low_, high_;
  std::vector<double> places_;
  std::vector<Node> nodes_;
};

class Quadrature {
 public:
  Quadrature(const Cell& cell, std::span<const double> radii, double effort)
      : cell_(cell),
        box_(cell.box),
        radii_(radii),
        surfaces_(cell.surfaces()),
        most_in_range_(surfaces_.size() + radii.size() > 1 ? most_nodes : 12),
        rays_(effort / static_cast<double>(surfaces_.size() + radii.size() + 1)),
        y_breaks_(box_, 1),
        volumes_((radii.size() + 1) * (cell.cutting.size() + 1)) {}

  std::vector<double> volumes() {
    if (cell_.is_prism()) {
      add_slice({(box_.min[2] + box_.max[2]) / 2, box_.max[2] - box_.min[2]}, rays_);
    } else {
      Breaks breaks = z_breaks();
      for (const Node& z : breaks.nodes(std::sqrt(rays_), most_in_range_))
        add_slice(z, std::sqrt(rays_));
    }
    return std::move(volumes_);
  }

 private:
  [[nodiscard]] Breaks z_breaks() const {
    Breaks breaks(box_, 2);
    const Point middle{(box_.min[0] + box_.max[0]) / 2, (box_.min[1] + box_.max[1]) / 2, 0};
    const Point outward = length_of(middle) > 0 ? normalised(middle) : Point{1, 0, 0};
    for (const Body* body : surfaces_) {
      const double tilt = body->axis[2];
      const double reach = body->radius * std::sqrt(std::max(1 - tilt * tilt, 0.0));
      breaks.add(body->from[2], reach);
      breaks.add(body->from[2] + body->length * tilt, reach);
      for (const Point& corner : {box_.min, box_.max}) {
        for (const int axis : {0, 1}) breaks.add_section(*body, {axis, corner[axis]});
        for (const double y : {box_.min[1], box_.max[1]})
          breaks.add_chord(*body, {corner[0], y, 0});
      }
      for (const double radius : radii_) breaks.add_chord(*body, outward * radius);
    }
    return breaks;
  }

  void add_slice(Node z, double rays) {
    y_breaks_.restart();
    for (const Body* body : surfaces_) {
      y_breaks_.add_section(*body, {2, z.at});
      for (const double x : {box_.min[0], box_.max[0]}) y_breaks_.add_chord(*body, {x, 0, z.at});
    }
    for (const double radius : radii_) {
      for (const double x : {0.0, box_.min[0], box_.max[0]}) {
        if (std::abs(x) < radius) y_breaks_.add(0, std::sqrt(radius * radius - x * x));
      }
    }
    for (const Node& y : y_breaks_.nodes(rays, most_in_range_))
      add_ray({0, y.at, z.at}, y.weight * z.weight);
  }

  void add_ray(const Point& point, double area) {
    Chord whole{box_.min[0], box_.max[0]};
    for (const Body* clip : cell_.clips) {
      const Chord chord = chord_of(*clip, point, 0);
      whole = {std::max(whole.low, chord.low), std::min(whole.high, chord.high)};
    }
    if (whole.low >= whole.high) return;
    find_segments(point, whole);
    for (std::size_t segment = 0; segment + 1 < ends_.size(); ++segment) {
      const double low = ends_[segment], high = ends_[segment + 1], x = (low + high) / 2;
      // Surfaces that differ only by rounding have nothing between them.
      if (high - low <= 1e-11 * std::abs(x)) continue;
      const std::size_t ring = std::ranges::count_if(
          radii_, [&](double radius) { return radius * radius < x * x + point[1] * point[1]; });
      volumes_[ring * (cell_.cutting.size() + 1) + owners_[segment]] += (high - low) * area;
    }
  }

  /// Sets the ends of the ray's segments, and the owner of each.
  void find_segments(const Point& point, Chord whole) {
    ends_ = {whole.low, whole.high};
    const auto add_ends = [&](Chord chord) {
      for (const double end : {chord.low, chord.high}) {
        if (whole.low < end && end < whole.high) ends_.push_back(end);
      }
    };
    chords_.clear();
    for (const Body* body : cell_.cutting)
      add_ends(chords_.emplace_back(chord_of(*body, point, 0)));
    for (const double radius : radii_) {
      const double square = radius * radius - point[1] * point[1];
      if (square > 0) add_ends({-std::sqrt(square), std::sqrt(square)});
    }
    std::ranges::sort(ends_);
    owners_.assign(ends_.size(), 0);
    const auto owner_at = [&](double end) {
      return owners_.begin() + (std::ranges::lower_bound(ends_, end) - ends_.begin());
    };
    for (std::size_t index = 0; index < chords_.size(); ++index) {
      const auto [low, high] = chords_[index];
      if (low < high) std::fill(owner_at(low), owner_at(high), index + 1);
    }
  }

  const Cell& cell_;
  const Box& box_;
  std::span<const double> radii_;
  std::vector<const Body*> surfaces_;
  int most_in_range_;
  double rays_;
  Breaks y_breaks_;
  std::vector<double> volumes_;
  // Each ray reuses these.
  std::vector<Chord> chords_;
  std::vector<double> ends_;
  std::vector<std::size_t> owners_;
};

/// True only of two spheres, or of two parallel cylinders.
bool encloses(const Body& outer, const Body& inner) {
  if ((outer.length == 0) != (inner.length == 0)) return false;
  if (length_of(cross(outer.axis, inner.axis)) > 1e-12) return false;
  return std::ranges::all_of(std::array{0.0, inner.length}, [&](double along) {
    const Point end = inner.from + inner.axis * along;
    const double depth = dot(end - outer.from, outer.axis), slack = 1e-12 * outer.length;
    return depth >= -slack && depth <= outer.length + slack &&
           length_of(outer.sideways(end)) + inner.radius <= outer.radius * (1 + 1e-12);
  });
}

/// Shells are the differences of whole bodies, which keeps many of them both quick and precise.
std::vector<double> nested_volumes(const Cell& cell, double effort) {
  std::vector<double> volumes;
  for (const Body* body : cell.cutting) {
    const Cell alone{cell.box, cell.clips, cell.filling, {body}};
    const std::vector<double> parts =
        Quadrature(alone, {}, effort / static_cast<double>(cell.cutting.size())).volumes();
    if (volumes.empty()) {
      volumes.push_back(parts[0]);
    } else {
      volumes.back() = std::max(volumes.back() - parts[1], 0.0);
    }
    volumes.push_back(parts[1]);
  }
  return volumes;
}

}  // namespace

std::vector<double> volumes_in(const Cell& cell, std::span<const double> radii, double effort) {
  const auto is_not_nested = [](const Body* outer, const Body* inner) {
    return !encloses(*outer, *inner);
  };
  if (radii.empty() && cell.cutting.size() > 1 &&
      std::ranges::adjacent_find(cell.cutting, is_not_nested) == cell.cutting.end()) {
    return nested_volumes(cell, effort);
  }
  return Quadrature(cell, radii, effort).volumes();
}

}  // namespace mcsim::weighing
