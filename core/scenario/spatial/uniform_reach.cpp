// The chessboard distance to the nearest voxel that has a different neighbour, in one sweep forward
// and one back (Rosenfeld and Pfaltz 1966). Inner loops run over whole rows, so that they
// vectorise.
#include "core/scenario/spatial/uniform_reach.hpp"

#include <algorithm>

namespace mcsim {
namespace {

constexpr std::uint8_t most_reach = 254;

struct Rows {
  std::int64_t nx, ny, nz;

  [[nodiscard]] bool has(std::int64_t y, std::int64_t z) const {
    return y >= 0 && y < ny && z >= 0 && z < nz;
  }
  [[nodiscard]] std::int64_t start(std::int64_t y, std::int64_t z) const {
    return (z * ny + y) * nx;
  }
};

/// Calls `combine(mine, theirs, count)` for a row and another, shifted by -1, 0 and 1.
template <class Combine>
void for_each_shift(std::int64_t row, std::int64_t other, std::int64_t length, Combine combine) {
  combine(row, other, length);
  combine(row + 1, other, length - 1);
  combine(row, other + 1, length - 1);
}

template <class Label>
void mark_changes(const Label* labels, std::uint8_t* reach, const Rows& rows, std::int64_t y,
                  std::int64_t z) {
  const auto mark = [=](std::int64_t mine, std::int64_t theirs, std::int64_t count) {
    // A byte may alias anything, so the loop reads only local copies of the pointers.
    std::uint8_t* const own = reach + mine;
    const Label *const one = labels + mine, *const other = labels + theirs;
    for (std::int64_t x = 0; x < count; ++x) own[x] &= one[x] == other[x] ? 0xFF : 0;
  };
  for (std::int64_t near_z = z - 1; near_z <= z + 1; ++near_z) {
    for (std::int64_t near_y = y - 1; near_y <= y + 1; ++near_y) {
      if (rows.has(near_y, near_z))
        for_each_shift(rows.start(y, z), rows.start(near_y, near_z), rows.nx, mark);
    }
  }
}

/// Takes in the four neighbouring rows that come before this one, going `way`.
void relax(std::uint8_t* reach, const Rows& rows, std::int64_t y, std::int64_t z, int way) {
  const auto lower = [=](std::int64_t mine, std::int64_t theirs, std::int64_t count) {
    std::uint8_t* const own = reach + mine;
    const std::uint8_t* const other = reach + theirs;
    for (std::int64_t x = 0; x < count; ++x)
      own[x] = std::min(own[x], static_cast<std::uint8_t>(other[x] + 1));
  };
  const std::int64_t row = rows.start(y, z);
  for (const auto& [near_y, near_z] :
       {std::pair{y - way, z}, {y - 1, z - way}, {y, z - way}, {y + 1, z - way}}) {
    if (rows.has(near_y, near_z)) for_each_shift(row, rows.start(near_y, near_z), rows.nx, lower);
  }
  int carried = most_reach;
  for (std::int64_t i = 0, at = way > 0 ? row : row + rows.nx - 1; i < rows.nx; ++i, at += way) {
    carried = std::min<int>(reach[at], carried + 1);
    reach[at] = static_cast<std::uint8_t>(carried);
  }
}

}  // namespace

template <class Label>
std::vector<std::uint8_t> uniform_reach(const std::vector<Label>& labels,
                                        const std::array<std::uint32_t, 3>& shape) {
  const Rows rows{shape[0], shape[1], shape[2]};
  std::vector<std::uint8_t> reach(labels.size(), most_reach);
  for (std::int64_t z = 0; z < rows.nz; ++z) {
    for (std::int64_t y = 0; y < rows.ny; ++y) {
      mark_changes(labels.data(), reach.data(), rows, y, z);
      relax(reach.data(), rows, y, z, 1);
    }
  }
  for (std::int64_t z = rows.nz - 1; z >= 0; --z) {
    for (std::int64_t y = rows.ny - 1; y >= 0; --y) relax(reach.data(), rows, y, z, -1);
  }
  return reach;
}

template std::vector<std::uint8_t> uniform_reach(const std::vector<std::uint16_t>&,
                                                 const std::array<std::uint32_t, 3>&);
template std::vector<std::uint8_t> uniform_reach(const std::vector<std::uint32_t>&,
                                                 const std::array<std::uint32_t, 3>&);

}  // namespace mcsim
