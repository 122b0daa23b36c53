// Builds the nested grids that kernels search.
#pragma once

#include <functional>
#include <vector>

#include "core/kernel/geometry/cell_grid.hpp"
#include "core/scenario/shapes.hpp"

namespace mcsim {

/// The things that a grid is to list, and how finely.
struct GridRequest {
  Box domain;                        ///< It is finite, and nothing that matters lies outside it.
  std::vector<std::uint32_t> items;  ///< Lists keep this order, and end at an item that is `whole`.
  std::function<Overlap(std::uint32_t item, const Box& box)> overlap;
  std::size_t most_listed;  ///< Cells are halved until few of them list more.
  double most_entries;      ///< For all the lists together, whatever `most_listed` asks.
  double padding;           ///< As a share of a cell's width.
  double least_padding;     ///< Well above the rounding of a point.
};

/// The tables of CellGrids.
struct GridTables {
  std::vector<GridNode> nodes;
  std::vector<GridCell> cells;
  std::vector<std::uint32_t> lists{end_of_list};

  GridCell add(const GridRequest& request);

  [[nodiscard]] CellGrids view() const { return {nodes.data(), cells.data(), lists.data()}; }
};

}  // namespace mcsim
