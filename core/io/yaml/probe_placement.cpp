// Taking a probe from its file's frame and unit onto the head, and saying why it does not lie
// there.
#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/io/yaml/probe_layout.hpp"

namespace mcsim::scenario_io {
namespace {

/// The units that files really have, whatever they say.
constexpr auto likely_units = std::to_array<std::string_view>({"mm", "cm", "m"});

/// The landmarks that the file and the head both have.
struct CommonLandmarks {
  std::vector<std::string> names;
  std::vector<Point> in_file, on_head;

  [[nodiscard]] std::vector<double> residuals(const Affine& map) const {
    std::vector<double> lengths(names.size());
    for (std::size_t i = 0; i < names.size(); ++i)
      lengths[i] = length_of(map(in_file[i]) - on_head[i]);
    return lengths;
  }
  /// Their spread along their principal `axis` over their largest, in the file or on the head,
  /// whichever is less.
  [[nodiscard]] double thickness(int axis) const {
    const Point one = principal_spreads(in_file), other = principal_spreads(on_head);
    return one[0] > 0 && other[0] > 0 ? std::min(one[axis] / one[0], other[axis] / other[0]) : 0;
  }
  /// Nz, Iz, LPA and RPA are nearly planar, but not with Cz among them.
  [[nodiscard]] bool are_nearly_planar() const { return thickness(2) < 0.3; }
};

/// Places the optodes that have their positions in a file.
class ProbePlacer {
 public:
  ProbePlacer(const Node& node, const Fields& keys, Head& head, Context& context,
              ProbeLayout& layout)
      : node_(node),
        keys_(keys),
        head_(head),
        context_(context),
        layout_(layout),
        file_(*layout.file) {
    for (auto* optodes : {&layout.sources, &layout.detectors}) {
      for (ProbeOptode& optode : *optodes) {
        if (!optode.in_file) continue;
        optodes_.push_back(&optode);
        points_.push_back(*optode.in_file);
      }
    }
    const Node* const unit = keys.find("unit");
    unit_ = unit ? read_length_unit(*unit).name
                 : (probe_io::millimetres_in(file_.unit) ? file_.unit : "");
    if (!file_.is_2d) landmarks_ = landmarks_in_file();
  }

  void place() {
    if (optodes_.empty()) return;
    check_numbers();
    if (const Node* affine = keys_.find("affine")) {
      layout_.affine = read_affine(*affine);
    } else if (const CommonLandmarks common = common_landmarks(); common.names.size() >= 3) {
      register_by(common);
    } else {
      take_as_world();
    }
    for (ProbeOptode* optode : optodes_) optode->in_world = layout_.affine(*optode->in_file);
    check_size();
    check_distances();
    if (!layout_.fit && !keys_.find("affine")) check_own_landmarks();
  }

 private:
  void warn(const std::string& cause) const { context_.warn(node_.location, cause); }

  void check_numbers() const {
    const auto is_vast = [](const Point& point) {
      return !(length_of(point) <= largest_magnitude);
    };
    if (std::ranges::any_of(points_, is_vast) ||
        std::ranges::any_of(landmarks_, is_vast, &Landmark::position))
      node_.fail("the probe's file has a coordinate beyond " + number_text(largest_magnitude));
    if (points_.size() > 2 && std::ranges::count(points_, points_.front()) == std::ssize(points_))
      node_.fail("the probe has no true 3-D positions: the file has all its optodes at one point");
  }

  /// A probe in another frame may lie near the head by chance, but its landmarks then seldom do.
  void check_own_landmarks() const {
    for (const std::string_view name : fiducial_names) {
      const Point* const point = find_landmark(landmarks_, name);
      const double distance = point ? head_.distance_to_surface(layout_.affine(*point)) : 0;
      if (distance <= head_.max_move() / 2) continue;
      return warn("the probe is not registered, and the file's own landmark " + std::string(name) +
                  " lies " + head_.length_text(distance) +
                  " from the surface, so its frame may not be the head's; give 'landmarks'");
    }
  }

  /// A file that has too few landmarks may call all its optodes after 10-20 positions.
  [[nodiscard]] std::vector<Landmark> landmarks_in_file() const {
    std::vector<Landmark> own = with_usual_names(file_.landmarks), optodes;
    for (const ProbeOptode* optode : optodes_) {
      const std::optional<std::string> name = usual_landmark_name(optode->name);
      if (!name || own.size() >= 3) return own;
      optodes.push_back({*name, *optode->in_file});
    }
    return optodes;
  }

  CommonLandmarks common_landmarks() {
    CommonLandmarks common;
    for (const auto& [name, position] : landmarks_) {
      const std::optional<Point> on_head = head_.find(name);
      if (!on_head) continue;
      common.names.push_back(name);
      common.in_file.push_back(position);
      common.on_head.push_back(*on_head);
    }
    return common;
  }

  [[nodiscard]] double length_of_unit(std::string_view unit) const {
    return probe_io::millimetres_in(unit).value_or(1) / head_.unit().in_mm;
  }
  [[nodiscard]] Affine in_unit(std::string_view unit) const {
    return Affine{}.after_scaling(Point{1, 1, 1} * length_of_unit(unit));
  }

  /// Only a few optodes are measured, since a search for the surface from far away is slow.
  [[nodiscard]] double typical_distance(const Affine& map) const {
    constexpr std::size_t most = 7;
    const std::size_t count = std::min(most, points_.size());
    std::vector<double> distances(count);
    for (std::size_t i = 0; i < count; ++i)
      distances[i] = head_.distance_to_surface(map(points_[i * points_.size() / count]));
    return median_of(distances);
  }

  /// Those of the channels that have any length, in the file's unit, rising.
  [[nodiscard]] std::vector<double> separations() const {
    std::vector<double> lengths;
    for (const auto& [source, detector] : layout_.channels) {
      const auto &from = layout_.sources[source].in_file, &to = layout_.detectors[detector].in_file;
      if (from && to && *from != *to) lengths.push_back(length_of(*from - *to));
    }
    std::ranges::sort(lengths);
    return lengths;
  }

  /// The one in which the shorter channels are 5 to 50 mm long; empty if there is none.
  [[nodiscard]] std::string unit_by_separations() const {
    const std::vector<double> lengths = separations();
    for (const std::string_view unit : likely_units) {
      if (lengths.empty()) break;
      const double in_mm = lengths[std::min(layout_.sources.size(), lengths.size()) / 2] *
                           probe_io::millimetres_in(unit).value();
      if (in_mm >= 5 && in_mm < 50) return std::string(unit);
    }
    return "";
  }

  void take_as_world() {
    for (const char* key : {"fit", "mirror"}) {
      if (const Node* node = keys_.find(key))
        node->fail(node->label() + " needs landmarks to fit, but " + lack_of_landmarks());
    }
    if (unit_.empty()) {
      unit_ = unit_by_separations();
      const std::string fault = "the probe's file names no length unit that is known";
      if (unit_.empty()) node_.fail(fault + "; give the probe's 'unit'");
      warn(fault + ", and by its separations it was taken to be in " + unit_ + "; give 'unit'");
    }
    layout_.affine = in_unit(unit_);
    if (!head_.landmarks().empty() && !file_.is_2d)
      warn(lack_of_landmarks() +
           ", so it is not registered, and its coordinates are taken as the head's");
  }

  [[nodiscard]] std::string landmark_list() const {
    std::string names;
    for (std::size_t i = 0; i < std::min<std::size_t>(landmarks_.size(), 6); ++i)
      names += (i > 0 ? ", " : "") + in_quotes(landmarks_[i].name);
    return names + (landmarks_.size() > 6 ? " ..." : "");
  }

  [[nodiscard]] std::string lack_of_landmarks() const {
    if (landmarks_.empty()) return "the probe's file has no 3-D landmarks";
    return "fewer than three of the file's landmarks (" + landmark_list() +
           ") are among 'landmarks'";
  }

  /// `scale` takes the file's numbers to the world's. No head is twice or half as large as it says.
  void correct_unit(double scale) {
    const auto suits = [&](std::string_view unit) {
      return scale > 0.4 * length_of_unit(unit) && scale < 2.5 * length_of_unit(unit);
    };
    if (keys_.find("unit") || (!unit_.empty() && suits(unit_))) return;
    const auto found = std::ranges::find_if(likely_units, suits);
    if (found == likely_units.end()) return;
    if (!unit_.empty()) {
      warn("the probe's file gives its unit as " + unit_ + ", but its landmarks fit the head in " +
           std::string(*found) + ", which was taken; give 'unit', or check the size of the head");
    }
    unit_ = *found;
  }

  [[nodiscard]] Affine fitted(FitKind kind, const CommonLandmarks& common, bool mirrored) const {
    std::vector<Point> scaled;
    std::ranges::transform(common.in_file, std::back_inserter(scaled), in_unit(unit_));
    return fit_points(kind, scaled, common.on_head, mirrored)
        .after_scaling(Point{1, 1, 1} * length_of_unit(unit_));
  }

  /// Landmarks in a plane fit as well when mirrored, but the probe then lies under the head.
  [[nodiscard]] bool seems_mirrored(const CommonLandmarks& common) const {
    const Affine upright = fitted(FitKind::similarity, common, false);
    const Affine mirrored = fitted(FitKind::similarity, common, true);
    const double misfit = root_mean_square(common.residuals(upright));
    if (misfit > 0.25 * principal_spreads(common.on_head)[0] &&
        root_mean_square(common.residuals(mirrored)) < misfit / 2)
      return true;
    // A file that has the head's own coordinates needs no fit, whichever hand they are of.
    const bool is_in_place =
        root_mean_square(common.residuals(in_unit(unit_))) < head_.max_move() / 3;
    if (!common.are_nearly_planar() || is_in_place) return false;
    const double own = typical_distance(upright), other = typical_distance(mirrored);
    if (std::max(own, other) > head_.max_move() / 4 + 2 * std::min(own, other)) return other < own;
    std::vector<double> heights;
    heights.reserve(points_.size());
    for (const Point& point : points_)
      heights.push_back(height_on_head(landmarks_, point).value_or(0));
    return median_of(heights) < -0.2;
  }

  void check_fit_is_posed(FitKind kind, const CommonLandmarks& common) const {
    if (common.thickness(1) < 0.05)
      node_.fail(
          "the landmarks that the probe and the head share lie on a line, and cannot register it");
    if (kind == FitKind::affine && common.are_nearly_planar()) {
      keys_.require("fit").fail(
          "the landmarks lie nearly in a plane, so an affine fit is ill-posed; the file needs one "
          "such as Cz too, or use 'fit: similarity'");
    }
  }

  void register_by(const CommonLandmarks& common) {
    const auto kind = static_cast<FitKind>(keys_.whole("fit"));
    check_fit_is_posed(kind, common);
    correct_unit(length_of(principal_spreads(common.on_head)) /
                 length_of(principal_spreads(common.in_file)));
    if (kind == FitKind::rigid && unit_.empty())
      node_.fail("a rigid fit needs the unit of the probe's file; give the probe's 'unit'");
    const Node* const mirror = keys_.find("mirror");
    const bool mirrored = mirror && read_flag(*mirror);
    layout_.affine = fitted(kind, common, mirrored);
    if ((!mirror && seems_mirrored(common)) || (layout_.affine.mirrors() && !mirrored)) {
      node_.fail(
          "the probe fits the head only as its mirror image: left and right (LPA and RPA), or Nz "
          "and Iz, are swapped in 'landmarks' or in the file. If one of the two frames is "
          "left-handed, give 'mirror: true'; if the probe really lies below the ears, give "
          "'mirror: false'");
    }
    layout_.fit = {kind, unit_, layout_.affine.scale() / length_of_unit(unit_), common.names,
                   common.residuals(layout_.affine)};
    check_fit(*layout_.fit);
  }

  void check_fit(const LandmarkFit& fit) const {
    const double misfit = root_mean_square(fit.residuals);
    const auto worst = std::ranges::max_element(fit.residuals);
    const std::string fault = "the probe's landmarks miss the head's by " +
                              head_.length_text(misfit) + " rms, and " +
                              fit.names[worst - fit.residuals.begin()] + " by " +
                              head_.length_text(*worst) + "; check their names and positions" +
                              (fit.kind == FitKind::rigid ? ", and the file's unit" : "");
    if (misfit > head_.max_move() * 2 / 3) node_.fail(fault);
    if (misfit > head_.max_move() / 3) warn(fault);
    if (!unit_.empty() && (fit.scale < 0.8 || fit.scale > 1.25)) {
      warn("to fit the head, the probe and its separations were scaled by " +
           rough_text(fit.scale, 3) + "; check the size of the head and the unit of the file, " +
           unit_);
    }
  }

  /// On a flat surface nothing else would show a wrong unit.
  void check_size() const {
    const std::vector<double> lengths = separations();
    if (lengths.empty() || keys_.find("unit") || keys_.find("affine")) return;
    const double shortest = lengths.front() * layout_.affine.scale();
    const double longest = lengths.back() * layout_.affine.scale(), mm = 1 / head_.unit().in_mm;
    if (longest >= 5 * mm && shortest <= 100 * mm) return;
    const std::string likely = unit_by_separations();
    std::string fault = "the probe's channels are " + head_.length_text(shortest) + " to " +
                        head_.length_text(longest) + " long";
    if (layout_.fit) {
      fault += "; the file's optodes may have another unit than its landmarks";
    } else {
      fault += ", so the file's unit (" + unit_ + ") may be wrong; give the probe's 'unit'" +
               (likely.empty() || likely == unit_ ? "" : ", which looks like " + likely);
    }
    if (longest < 0.5 * mm || shortest > 1000 * mm) node_.fail(fault);
    warn(fault);
  }

  [[nodiscard]] std::string cause_of_distance() const {
    for (const std::string_view unit : likely_units) {
      if (layout_.fit || unit == unit_ || unit != unit_by_separations()) continue;
      if (typical_distance(in_unit(unit)) < head_.max_move() / 3) {
        return "The file's unit (" + unit_ +
               ") is likely to be wrong: with 'unit: " + std::string(unit) +
               "' it lies on the surface";
      }
    }
    if (keys_.find("affine")) return "Check 'affine', which must convert the file's unit too";
    const Point spreads = principal_spreads(points_);
    if (points_.size() > 3 && spreads[2] < 1e-6 * spreads[0] && !head_.landmarks().empty())
      return "Its optodes all lie in a plane, so the file has a 2-D layout and no true 3-D "
             "positions";
    if (layout_.fit)
      return "Its landmarks fit, so either the file's optodes have another frame or unit than "
             "those, or the head has another shape than the cap; for that, raise 'max_move'";
    if (head_.landmarks().empty() && landmarks_.size() >= 3) {
      return "Its coordinates are in another frame than the head's. To register it, give "
             "'landmarks': the points of the head for the file's " +
             landmark_list();
    }
    return "Its coordinates are in another frame or unit than the head's, and it cannot be "
           "registered, since " +
           lack_of_landmarks() + "; give it landmarks, or give 'affine'";
  }

  void check_flat_layout() const {
    const auto is_off = [&](const ProbeOptode* optode) {
      return head_.distance_to_surface(*optode->in_world) > head_.max_move() / 100;
    };
    const auto off = std::ranges::find_if(optodes_, is_off);
    if (off == optodes_.end()) return;
    node_.fail(
        "the probe has no 3-D positions, only a 2-D layout, which must lie on a flat surface at z "
        "= 0, but " +
        in_quotes((*off)->name) + " is " +
        head_.length_text(head_.distance_to_surface(*(*off)->in_world)) +
        " from the surface. For a head, give its 'landmarks', and each optode a 10-20 position in "
        "the probe's 'sources' and 'detectors', as in {" +
        optodes_.front()->name + ": C3}");
  }

  void check_distances() const {
    if (file_.is_2d && !keys_.find("affine")) return check_flat_layout();
    const double typical = typical_distance(layout_.affine);
    if (typical <= head_.max_move() * 2 / 3) return;
    node_.fail("the probe is far from the head: its optodes are about " +
               head_.length_text(typical) + " from the surface. " + cause_of_distance());
  }

  const Node& node_;
  const Fields& keys_;
  Head& head_;
  Context& context_;
  ProbeLayout& layout_;
  const probe_io::ProbeFile& file_;
  std::vector<ProbeOptode*> optodes_;
  std::vector<Point> points_;  ///< The optodes' positions in the file.
  std::vector<Landmark> landmarks_;
  std::string unit_;  ///< Empty while it is unknown.
};

}  // namespace

Affine read_affine(const Node& node) {
  const std::vector<keys::Type>& forms = keys::probe()["affine"].type.parts;
  const bool has_rows = !node.items().empty() && node.children.front().kind == Node::Kind::list;
  check_length(node, has_rows ? forms.back() : forms.front(), has_rows ? "rows" : "numbers");
  std::vector<double> numbers;
  for (const Node& row : has_rows ? std::span(node.children) : std::span(&node, 1)) {
    if (has_rows) check_length(row, forms.back().item(), "numbers");
    std::ranges::copy(read_items(row, forms.front()), std::back_inserter(numbers));
  }
  Affine affine;
  for (std::size_t row = 0; row < 3; ++row) {
    std::copy_n(&numbers[4 * row], 3, affine.rows[row].begin());
    affine.shift[row] = numbers[4 * row + 3];
  }
  if (affine.matrix() != numbers)
    node.fail("'affine' is a 4 by 4 matrix, row by row, so it must end with 0, 0, 0, 1");
  if (affine.scale() == 0) node.fail("'affine' is singular, so it would flatten the probe");
  return affine;
}

void place_layout(const Node& node, const Fields& probe, Head& head, Context& context,
                  ProbeLayout& layout) {
  ProbePlacer(node, probe, head, context, layout).place();
}

}  // namespace mcsim::scenario_io
