#include "core/scenario/spatial/grid_tables.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <span>

#include "core/scenario/spatial/floats.hpp"
#include "core/scenario/spatial/uniform_reach.hpp"

namespace mcsim {
namespace {

using Items = std::span<const std::uint32_t>;
using Counts = std::array<std::uint32_t, 3>;

/// One uniform grid over a box, with the list of each cell.
struct Division {
  Box box;
  Counts counts{1, 1, 1};
  std::vector<std::uint32_t> items{};
  std::vector<std::size_t> starts{0};

  [[nodiscard]] std::size_t cells() const { return starts.size() - 1; }
  [[nodiscard]] Items list(std::size_t cell) const {
    return Items(items).subspan(starts[cell], starts[cell + 1] - starts[cell]);
  }
  [[nodiscard]] Point width() const {
    const Point size = box.max - box.min;
    return {size[0] / counts[0], size[1] / counts[1], size[2] / counts[2]};
  }
  [[nodiscard]] Counts index_of(std::size_t cell) const {
    const auto number = static_cast<std::uint32_t>(cell);
    return {number % counts[0], number / counts[0] % counts[1], number / counts[0] / counts[1]};
  }
  [[nodiscard]] Box box_of(const Counts& index) const {
    const Point size = width();
    const Point low = box.min + Point{size[0] * index[0], size[1] * index[1], size[2] * index[2]};
    return {low, low + size};
  }
};

/// Divides the whole domain first, and then its crowded cells, so that they share the budget
/// fairly.
class GridBuilder {
 public:
  GridBuilder(GridTables& tables, const GridRequest& request)
      : tables_(tables), request_(request), entries_left_(request.most_entries) {}

  GridCell build() {
    Division whole{widened(request_.domain, request_.least_padding)};
    add_list(whole, {0, 0, 0}, request_.items);
    const GridCell grid = place(std::move(whole), entries_left_ / 2);
    while (!crowded_.empty()) {
      auto [cell, division] = std::move(crowded_.front());
      crowded_.pop_front();
      const auto size = static_cast<double>(division.items.size());
      const double share = entries_left_ * size / crowded_items_;
      crowded_items_ -= size;
      const GridCell content = place(std::move(division), share / 2);
      tables_.cells[cell] = content;
    }
    return grid;
  }

 private:
  static constexpr std::size_t most_cells = 1 << 23;  ///< Kernels number them in floats.

  [[nodiscard]] Point padding(const Division& division) const {
    const double least = request_.least_padding;
    return division.width() * request_.padding + Point{least, least, least};
  }

  /// The lists reach a little further than kernels take them to.
  void add_list(Division& division, const Counts& index, Items candidates) const {
    const Box own = widened(division.box_of(index), request_.least_padding / 2);
    const Box box{own.min - padding(division), own.max + padding(division)};
    for (const std::uint32_t item : candidates) {
      const Overlap overlap = request_.overlap(item, box);
      if (overlap != Overlap::none) division.items.push_back(item);
      if (overlap == Overlap::whole) break;
    }
    division.starts.push_back(division.items.size());
  }

  [[nodiscard]] Division halved(const Division& coarse, int axis) const {
    Division fine{coarse.box, coarse.counts};
    fine.counts[axis] *= 2;
    for (std::size_t cell = 0; cell < 2 * coarse.cells(); ++cell) {
      Counts parent = fine.index_of(cell);
      parent[axis] /= 2;
      add_list(
          fine, fine.index_of(cell),
          coarse.list((parent[2] * coarse.counts[1] + parent[1]) * coarse.counts[0] + parent[0]));
    }
    return fine;
  }

  /// Halves the widest axis along which that changes a list, or else the widest of all.
  [[nodiscard]] std::optional<Division> finer(const Division& division) const {
    const Point width = division.width();
    std::array axes{0, 1, 2};
    std::ranges::stable_sort(axes, {}, [&](int axis) { return -width[axis]; });
    std::optional<Division> widest;
    for (const int axis : axes) {
      if (width[axis] < 8 * request_.least_padding) break;
      Division fine = halved(division, axis);
      if (fine.items.size() < 2 * division.items.size()) return fine;
      if (!widest) widest = std::move(fine);
    }
    return widest;
  }

  /// It is better to divide a few crowded cells again than all.
  [[nodiscard]] bool is_fine_enough(const Division& division) const {
    std::size_t crowded = 0;
    for (std::size_t cell = 0; cell < division.cells(); ++cell)
      crowded += division.list(cell).size() > request_.most_listed ? 1 : 0;
    return crowded == 0 || (division.cells() >= 64 && 4 * crowded < division.cells());
  }

  GridCell listed(Items items) {
    if (items.empty()) return {};
    const auto start = static_cast<std::uint32_t>(tables_.lists.size());
    if (items.size() == 1) {
      const auto [entry, is_new] = lone_lists_.try_emplace(items.front(), start);
      if (!is_new) return {entry->second, 0, 0};
    }
    tables_.lists.insert(tables_.lists.end(), items.begin(), items.end());
    tables_.lists.push_back(end_of_list);
    return {start, 0, 0};
  }

  GridCell place(Division whole, double allowance) {
    const std::vector<std::uint32_t> items = whole.items;
    Division division = std::move(whole);
    const auto mean_length = [&] {
      return static_cast<double>(division.items.size()) / static_cast<double>(division.cells());
    };
    const auto gains = [&] { return mean_length() < 0.6 * static_cast<double>(items.size()); };
    const auto cost = [&] { return static_cast<double>(division.items.size() + division.cells()); };
    while (!is_fine_enough(division) && cost() < allowance && division.cells() < most_cells &&
           (division.cells() < 512 || gains())) {
      std::optional<Division> next = finer(division);
      if (!next) break;
      division = std::move(*next);
    }
    if (!gains()) return listed(items);
    entries_left_ -= cost() - static_cast<double>(items.size());
    return {add_node(division), GridCell::divided, 0};
  }

  std::uint32_t add_node(const Division& division) {
    const std::size_t first = tables_.cells.size();
    const Point width = division.width();
    const Counts& counts = division.counts;
    tables_.nodes.push_back({narrow(division.box.min), narrow(width),
                             narrow({1 / width[0], 1 / width[1], 1 / width[2]}),
                             narrow({counts[0] - 1.0, counts[1] - 1.0, counts[2] - 1.0}),
                             narrow(padding(division)), static_cast<std::uint32_t>(first)});
    std::vector<std::uint32_t> contents(division.cells(), end_of_list);
    for (std::size_t cell = 0; cell < division.cells(); ++cell) {
      const Items list = division.list(cell);
      if (list.size() <= 2 * request_.most_listed) {
        contents[cell] = listed(list).content;
        continue;
      }
      crowded_.emplace_back(first + cell, Division{division.box_of(division.index_of(cell)),
                                                   {1, 1, 1},
                                                   {list.begin(), list.end()},
                                                   {0, list.size()}});
      crowded_items_ += static_cast<double>(list.size());
    }
    const std::vector<std::uint8_t> reach = uniform_reach(contents, counts);
    for (std::size_t cell = 0; cell < contents.size(); ++cell)
      tables_.cells.push_back({contents[cell], reach[cell], 0});
    return static_cast<std::uint32_t>(tables_.nodes.size() - 1);
  }

  GridTables& tables_;
  const GridRequest& request_;
  double entries_left_;
  std::deque<std::pair<std::size_t, Division>> crowded_;  ///< Each with the cell that it is for.
  double crowded_items_ = 0;
  std::map<std::uint32_t, std::uint32_t> lone_lists_;  ///< Cells that share a list get a reach.
};

}  // namespace

GridCell GridTables::add(const GridRequest& request) { return GridBuilder(*this, request).build(); }

}  // namespace mcsim
