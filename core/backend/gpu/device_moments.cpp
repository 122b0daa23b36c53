#include "core/backend/gpu/device_moments.hpp"

#include <algorithm>

#include "core/scenario/parallel.hpp"

namespace mcsim::gpu {

DeviceMoments::DeviceMoments(std::size_t count, int device, int threads, KeptMemory& kept)
    : count_(count),
      page_count_(count / MomentPages::size + 1),
      copiers_(std::min({most_copiers, std::size_t(threads), 1 + page_count_ / (4 * piece_pages)})),
      device_(device),
      kept_(kept),
      moments_(count),
      touched_(page_count_) {
  if (copiers_ > 1 && !kept_.staging) kept_.staging.emplace(most_copiers * piece_size);
}

void DeviceMoments::add_pages(const std::vector<std::uint8_t>& touched, std::size_t first,
                              std::size_t last, Moments* piece, Moments* totals) const {
  for (std::size_t end = first; end < last;) {
    const std::size_t start = end++;
    if (touched[start] == 0) continue;
    while (end < std::min(last, start + piece_pages) && touched[end] != 0) ++end;
    const std::size_t offset = start * MomentPages::size;
    const std::size_t count = std::min(end * MomentPages::size, count_) - offset;
    moments_.read(offset, count, piece);
    for (std::size_t i = 0; i < count; ++i) {
      if (!piece[i].empty()) totals[offset + i].add(piece[i]);
    }
  }
}

void DeviceMoments::add_to(Moments* totals) {
  std::vector<std::uint8_t> touched(page_count_);
  touched_.read(0, page_count_, touched.data());
  parallel_for(copiers_, static_cast<int>(copiers_), [&](std::size_t copier) {
    check(MCSIM_GPU_API(SetDevice)(device_), "copying out");
    std::vector<Moments> own(copiers_ > 1 ? 0 : std::min(count_, piece_size));
    add_pages(touched, page_count_ * copier / copiers_, page_count_ * (copier + 1) / copiers_,
              copiers_ > 1 ? kept_.staging->data() + copier * piece_size : own.data(), totals);
  });
  moments_.clear(0, count_);
  touched_.clear(0, page_count_);
}

}  // namespace mcsim::gpu
