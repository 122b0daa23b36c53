// The key `landmarks`, and the places on a head that have names.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/io/yaml/fields.hpp"
#include "core/scenario/ten_twenty.hpp"

namespace mcsim::scenario_io {

/// Such as "Nz" for "nasion", "LPA" for "Left pre-auricular point" and "T7" for "t3". Nothing if it
/// is no name of the 10-5 system and no synonym of one.
std::optional<std::string> usual_landmark_name(std::string_view name);

/// A file's landmarks by their usual names, each once.
std::vector<Landmark> with_usual_names(const std::vector<Landmark>& landmarks);

/// The surface of the geometry that was read from `node`, which is found only once. It is null for
/// an outline that lacks it.
std::shared_ptr<const Surface> surface_of(const Node& node, const Geometry& geometry,
                                          Context& context);

/// A geometry with its landmarks. The 10-5 positions are found when one is first asked for.
class Head {
 public:
  /// `landmarks` may be null. They are refused if they lie farther than `max_move` from the
  /// surface.
  Head(const Node* landmarks, const Scenario& scenario, std::shared_ptr<const Surface> surface,
       std::optional<double> max_move, Context& context);

  [[nodiscard]] const std::vector<Landmark>& landmarks() const { return landmarks_; }
  [[nodiscard]] const LengthUnit& unit() const { return unit_; }
  [[nodiscard]] double max_move() const { return max_move_; }
  /// Such as "12.3 mm".
  [[nodiscard]] std::string length_text(double length) const;

  /// One of the landmarks, or else a 10-5 position if the landmarks suffice to find it.
  std::optional<Point> find(std::string_view name);
  /// The same for the name or the point that `node` has. It fails if there is no such place.
  Point read_place(const Node& node);

  /// The nearest point of the surface, or the point itself if there is no surface.
  [[nodiscard]] SurfacePoint nearest(const Point& point) const;
  [[nodiscard]] double distance_to_surface(const Point& point) const;

 private:
  void check_landmarks(Context& context) const;

  const Node* node_;
  Geometry geometry_;
  LengthUnit unit_;
  std::shared_ptr<const Surface> surface_;
  double max_move_;
  std::vector<Landmark> landmarks_, scalp_;
};

std::string landmarks_text(const std::vector<Landmark>& landmarks);

}  // namespace mcsim::scenario_io
