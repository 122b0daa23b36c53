#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <type_traits>

namespace mcsim {

/// An array whose pages cost neither time nor memory until they are written. Most bins of a large
/// tally stay empty, and std::vector would touch them all.
template <class T>
class ZeroedArray {
  static_assert(std::is_trivial_v<T>);

 public:
  ZeroedArray() = default;
  explicit ZeroedArray(std::size_t size)
      : data_(static_cast<T*>(std::calloc(std::max<std::size_t>(size, 1), sizeof(T)))),
        size_(size) {
    if (!data_) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    // Small pages cost a large tally a fault for every 128 bins, and a TLB miss for most scores.
    constexpr std::size_t huge_page = 2 << 20;
    void* start = data();
    std::size_t bytes = size * sizeof(T);
    if (bytes >= 4 * huge_page && std::align(huge_page, huge_page, start, bytes)) {
      madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
    }
#endif
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* data() { return data_.get(); }
  [[nodiscard]] const T* data() const { return data_.get(); }
  [[nodiscard]] std::span<T> span() { return {data(), size_}; }
  [[nodiscard]] std::span<const T> span() const { return {data(), size_}; }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }

  bool operator==(const ZeroedArray& other) const {
    return std::ranges::equal(span(), other.span());
  }

 private:
  struct Free {
    void operator()(T* data) const { std::free(data); }
  };
  std::unique_ptr<T, Free> data_;
  std::size_t size_ = 0;
};

}  // namespace mcsim
