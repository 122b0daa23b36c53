// Which cells, groups and slices of time score in each bin of a target, and how much each counts.
#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "core/importance/targets.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/setup/mass_table.hpp"

namespace mcsim::importance {
namespace {

/// How a range of some coordinate lies among the bins of an axis.
struct Overlap {
  double share = 1;       ///< This share of the range is in some bin.
  std::uint64_t bin = 0;  ///< This bin holds the middle of that part.
  double bins = 1;        ///< That part spans this many bins, and at least 1.
};

Overlap overlap_with(const Axis& axis, double low, double high) {
  const double from = std::max(low, axis.from), to = std::min(high, axis.to);
  if (!(to > from)) return {0};
  const double middle = (from + to) / 2;
  std::uint64_t bin = 0;
  for (std::uint64_t left = axis.count; left > 1; left -= left / 2) {
    if (axis.edge(bin + left / 2) <= middle) bin += left / 2;
  }
  const double spanned = (to - from) / (axis.edge(bin + 1) - axis.edge(bin));
  return {(to - from) / (high - low), bin,
          std::clamp(spanned, 1.0, static_cast<double>(axis.count))};
}

/// The overlaps of consecutive ranges with the tally's axis of one of these kinds, with the bins
/// numbered afresh from 0.
std::vector<Overlap> overlaps_along(const Tally& tally, std::initializer_list<AxisKind> kinds,
                                    const std::vector<double>& edges, std::size_t count) {
  std::vector<Overlap> overlaps(count);
  for (const Axis& axis : tally.axes) {
    if (std::ranges::count(kinds, axis.kind) == 0 || count == 1) continue;
    std::uint64_t last = 0, number = 0;
    for (std::size_t i = 0; i < count; ++i) {
      overlaps[i] = overlap_with(axis, edges[i], edges[i + 1]);
      if (overlaps[i].share > 0 && std::exchange(last, overlaps[i].bin) != overlaps[i].bin)
        ++number;
      overlaps[i].bin = number;
    }
  }
  return overlaps;
}

/// The cells that score in a target. A place is what one bin holds of them, or one cell's bins
/// together if those are finer.
class Places {
 public:
  struct Site {
    std::size_t cell, place;
    double size;  ///< The volume or area of the cell that scores.
  };

  /// `band` is the group of light that scores.
  Places(const Target& target, std::size_t band, const Survey& survey, const Matter& matter)
      : survey_(survey), matter_(matter) {
    if (target.kind == Target::Kind::camera) {
      add_camera(target.sight, band);
      return;
    }
    for (const Detector& detector : target.detectors) {
      if (passes(detector, band)) add_detector(detector);
    }
    for (const Point& point : target.tally.at) add_point(survey.frame.point(point));
    if (target.kind == Target::Kind::detectors || !target.tally.at.empty()) return;
    for_each_cell(matter.mesh, [&](const Cell& cell) {
      if (matter.is_inside(cell.number)) add_binned(target, cell);
    });
  }

  std::vector<Site> sites;
  std::vector<double> bins;   ///< Each place stands for so many bins.
  std::vector<double> sizes;  ///< Each place's score is divided by this.

 private:
  std::size_t new_place(double size) {
    bins.push_back(1);
    sizes.push_back(size);
    return bins.size() - 1;
  }

  [[nodiscard]] double exit_area(const Cell& cell) const {
    double area = 0;
    for (int face = 0; face < 6; ++face)
      area += matter_.is_exit(cell, face / 2, face % 2) ? cell.volume() / cell.width[face / 2] : 0;
    return area;
  }

  static double squared_gap(const Cell& cell, const Point& point) {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double gap = std::max(
          {cell.low[axis] - point[axis], point[axis] - cell.low[axis] - cell.width[axis], 0.0});
      sum += gap * gap;
    }
    return sum;
  }

  /// The sphere about a large rectangle may reach other sides of the body, which it does not see.
  [[nodiscard]] bool is_seen(const Cell& cell, const Detector& detector) const {
    if (detector.size.empty()) return true;
    const Point position = survey_.frame.point(detector.position);
    const auto sides = across(detector.direction.value());
    for (const int number : {0, 1}) {
      const Point side = survey_.frame.vector(sides[number]);
      double reach = detector.size[number] / 2;
      for (int axis = 0; axis < 3; ++axis) reach += std::abs(side[axis]) * cell.width[axis];
      if (std::abs(dot(cell.centre() - position, side)) > reach) return false;
    }
    if (detector.omnidirectional) return true;
    const Point inward = survey_.frame.vector(normalised(detector.direction.value()));
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(inward[axis]) > 0.1 && matter_.is_exit(cell, axis, inward[axis] < 0 ? 1 : 0))
        return true;
    }
    return false;
  }

  void add_detector(const Detector& detector) {
    const Point position = survey_.frame.point(detector.position);
    const std::size_t place = new_place(1), before = sites.size();
    const double area = detector.radius * detector.radius;
    Site nearest{0, place, area};
    double least = infinity;
    for (const Cell& cell : exits()) {
      if (!is_seen(cell, detector)) continue;
      const double gap = squared_gap(cell, position);
      if (gap < 0.9 * area)
        sites.push_back({cell.number, place, std::min(exit_area(cell), area) * (1 - gap / area)});
      if (gap < least) nearest.cell = cell.number;
      least = std::min(least, gap);
    }
    // The mesh may have put the surface a cell away.
    if (sites.size() == before && least < infinity) sites.push_back(nearest);
  }

  /// A camera sees the light that scatters toward it along each line, as far as the line is clear.
  void add_camera(const std::vector<SightLine>& lines, std::size_t band) {
    constexpr double most_depth = 4;
    std::vector<std::map<std::size_t, double>> tiles(most_tiles);
    for (const SightLine& line : lines) {
      double depth = 0;
      walk(matter_.mesh, line.point, line.direction, [&](std::size_t cell, double length) {
        double rate = matter_.within[band][cell];
        // A dye shines straight at the camera even where nothing scatters.
        if (band == emission && matter_.dye.rate[cell] > 0)
          rate = std::max(rate, matter_.resistance[band][cell] / 3);
        const double own = matter_.total[band][cell] * length;
        if (rate > 0) tiles[line.tile][cell] += rate * length / (1 + own) * portable_exp(-depth);
        depth += own;
        return depth < most_depth;
      });
    }
    for (const std::map<std::size_t, double>& tile : tiles) {
      if (tile.empty()) continue;
      const std::size_t place = new_place(1);
      for (const auto& [cell, size] : tile) sites.push_back({cell, place, size});
    }
  }

  void add_point(const Point& point) {
    const std::size_t place = new_place(1), cell = matter_.mesh.cell_at(point);
    if (survey_.medium_at(narrow(point)) != no_medium && matter_.is_inside(cell))
      return sites.push_back({cell, place, 1});
    for (const Cell& exit : exits()) {
      const double area = exit_area(exit);
      sites.push_back(
          {exit.number, place,
           faces_point(exit, point) ? area / (area + 6 * squared_gap(exit, point)) : 0});
    }
  }

  [[nodiscard]] bool faces_point(const Cell& cell, const Point& point) const {
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2, side = face % 2;
      if (matter_.is_exit(cell, axis, side) && (point[axis] > cell.centre()[axis]) == (side == 1))
        return true;
    }
    return false;
  }

  const std::vector<Cell>& exits() {
    if (!exits_.empty()) return exits_;
    for_each_cell(matter_.mesh, [&](const Cell& cell) {
      if (matter_.is_inside(cell.number) && exit_area(cell) > 0) exits_.push_back(cell);
    });
    return exits_;
  }

  /// A box around the cell, in the coordinates of the tally's axes.
  [[nodiscard]] Box as_binned(const Cell& cell, const Tally& tally) const {
    const Frame& frame = survey_.frame;
    Point centre = cell.centre() + origin_in(survey_.scenario.geometry, frame),
          half = cell.width * 0.5;
    if (!tally.on_grid) {
      centre = frame.world_point(cell.centre());
      half = {};
      for (int i = 0; i < 9; ++i)
        half[i % 3] += std::abs(frame.axes[i / 3][i % 3]) * cell.width[i / 3] / 2;
    }
    return {centre - half, centre + half};
  }

  static Overlap overlap_of(const Box& box, const Axis& axis) {
    if (const std::optional<int> along = coordinate_of(axis.kind))
      return overlap_with(axis, box.min[*along], box.max[*along]);
    if (axis.kind != AxisKind::r) return {};
    const auto [nearest, farthest] = weighing::radial_range(box);
    return overlap_with(axis, nearest, farthest);
  }

  /// Returns how much of the cell could score in the target, as a volume or an area.
  [[nodiscard]] double scoring_size(const Target& target, const Cell& cell) const {
    const Score score = target.tally.score;
    if (target.kind == Target::Kind::produced) return cell.volume() * matter_.dye.rate[cell.number];
    if (target.kind == Target::Kind::escapes || info_of(score).is_at_any_face)
      return exit_area(cell);
    if (info_of(score).event != EventKind::exit) return cell.volume();
    const int side = score == Score::transmittance ? 1 : 0;
    return matter_.is_exit(cell, 2, side) ? cell.volume() / cell.width[2] : 0;
  }

  void add_binned(const Target& target, const Cell& cell) {
    const Tally& tally = target.tally;
    double size = scoring_size(target, cell);
    if (size == 0) return;
    const Box box = as_binned(cell, tally);
    std::uint64_t key = 0;
    double spanned = 1;
    bool has_places = false;
    for (const Axis& axis : tally.axes) {
      const Overlap overlap = overlap_of(box, axis);
      size *= overlap.share;
      key = key * axis.count + overlap.bin;
      spanned *= overlap.bins;
      has_places = has_places || is_spatial(axis.kind);
    }
    // Each cell stands for the elements in it.
    if (has_axis(tally, AxisKind::element)) {
      key = cell.number;
      has_places = true;
    }
    if (size == 0) return;
    const bool by_material = has_axis(tally, AxisKind::material),
               by_region = has_axis(tally, AxisKind::region);
    for (const Constituent& part : matter_.constituents(cell.number)) {
      if (by_region && part.region == 0) continue;
      const std::uint64_t own =
          (key * (max_materials + 1) + (by_material ? part.material : 0)) * (max_regions + 1) +
          (by_region ? part.region : 0);
      const auto [entry, is_new] = by_bin_.try_emplace(own, bins.size());
      if (is_new) new_place(has_places ? 0 : 1);
      sites.push_back({cell.number, entry->second, size * part.share});
      bins[entry->second] = std::max(bins[entry->second], spanned);
      if (has_places) sizes[entry->second] += size * part.share;
    }
  }

  const Survey& survey_;
  const Matter& matter_;
  std::vector<Cell> exits_;
  std::unordered_map<std::uint64_t, std::size_t> by_bin_;
};

/// The expected scores of one target, by place, time and energy.
class Expected {
 public:
  Expected(std::size_t places, std::size_t times, std::size_t energies)
      : times_(times), energies_(energies), values_(places * times * energies) {}

  double& at(std::size_t place, std::size_t time, std::size_t energy) {
    return values_[(place * times_ + time) * energies_ + energy];
  }

  /// Raises the expected scores of some bins, so that fewer histories are steered to them. Those
  /// are
  /// the bins below `above`, and the ones that splitting could do little for: rare energies, and
  /// times before the pulse has come.
  void raise_faintest(const std::vector<double>& sizes, double above) {
    constexpr double faintest = 1e-18, rare = 0.01;
    const std::size_t each = times_ * energies_;
    double largest = 0;
    for (std::size_t i = 0; i < values_.size(); ++i)
      largest = std::max(largest, values_[i] / sizes[i / each]);
    for (std::size_t place = 0; place < sizes.size(); ++place) {
      double from_then_on = 0;
      for (std::size_t time = times_; time-- > 0;) {
        const std::span spectrum(&at(place, time, 0), energies_);
        from_then_on = std::max(from_then_on, std::ranges::max(spectrum));
        const double least =
            std::max(rare * from_then_on, std::max(above, faintest) * largest * sizes[place]);
        for (double& value : spectrum) value = std::max(value, least);
      }
    }
  }

 private:
  std::size_t times_, energies_;
  std::vector<double> values_;
};

void add_response(const Target& target, std::size_t band, const Survey& survey,
                  const Matter& matter, const std::vector<double>& time_edges,
                  const TimeFields& fluence, TimeFields& response) {
  const Tally& tally = target.tally;
  const Places places(target, band, survey, matter);
  const auto times = overlaps_along(tally, {AxisKind::t}, time_edges, fluence.size());
  const auto energies = overlaps_along(tally, {AxisKind::energy, AxisKind::group},
                                       survey.energy_edges, matter.groups());
  const bool absorbs =
      info_of(tally.score).event == EventKind::collision || tally.score == Score::heating;
  const bool counts_photons =
      survey.scenario.particle == Particle::xray && tally.counts == Counted::particles;
  Expected scores(places.bins.size(), times.back().bin + 1, energies.back().bin + 1);
  const auto for_each_term = [&](auto work) {
    for (std::size_t slice = 0; slice < times.size(); ++slice) {
      for (std::size_t group = 0; group < energies.size(); ++group) {
        if (matter.has_dye() && group != band) continue;
        const double share = times[slice].share * energies[group].share /
                             (counts_photons ? survey.energy_edges[group + 1] : 1);
        for (const auto& [cell, place, size] : places.sites) {
          work(share * size * (absorbs ? matter.absorption[group][cell] : 1), places.bins[place],
               scores.at(place, times[slice].bin, energies[group].bin), fluence[slice][group][cell],
               response[slice][group][cell]);
        }
      }
    }
  };
  for_each_term([](double amount, double /*bins*/, double& score, double own, double& /*sum*/) {
    score += amount * own;
  });
  scores.raise_faintest(places.sizes, target.above);
  // Each target counts alike, or one of many bins would leave nothing for the others.
  double all_bins = 0;
  for_each_term([&](double amount, double bins, double& score, double own, double& /*sum*/) {
    if (score > 0) all_bins += amount * own * bins / score;
  });
  if (!(all_bins > 0)) return;
  for_each_term([&](double amount, double bins, double& score, double /*own*/, double& sum) {
    if (score > 0) sum += amount * bins / (score * all_bins);
  });
}

}  // namespace

TimeFields response_of(const std::vector<Target>& targets, const Survey& survey,
                       const Matter& matter, const TimeSlices& slices, const TimeFields& fluence) {
  const std::vector<double> time_edges = slices.edges(survey.frame.epoch);
  TimeFields response(slices.count, GroupFields(matter.groups(), Field(matter.mesh.cells())));
  for (const Target& target : targets) {
    for (const std::size_t band : {excitation, emission}) {
      if (matter.has_dye() ? target.takes(band) : band == excitation)
        add_response(target, band, survey, matter, time_edges, fluence, response);
    }
  }
  return response;
}

}  // namespace mcsim::importance
