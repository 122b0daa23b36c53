// The container of a case's sums.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/results/arena.hpp"

namespace mcsim {

/// An array that starts as zeros. A sparse one keeps only the short pages that have been written,
/// which for the Jacobians of a head are a few in a thousand. Threads may write different entries
/// at the same time.
template <class T>
class BinArray {
 public:
  BinArray() = default;
  BinArray(ZeroedArray<T> dense) : size_(dense.size()), dense_(std::move(dense)) {}
  BinArray(std::size_t size, bool is_sparse)
      : size_(size),
        dense_(is_sparse ? 0 : size),
        blocks_(is_sparse ? size / block_entries + 1 : 0),
        arena_(is_sparse ? std::make_unique<Arena>() : nullptr) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_sparse() const { return !blocks_.empty(); }

  const T& operator[](std::size_t index) const {
    if (!is_sparse()) return dense_[index];
    static constexpr T zero{};
    const Block* const block = blocks_[index / block_entries].get();
    const Page* const page = block ? (*block)[index % block_entries / page_entries].get() : nullptr;
    return page ? (*page)[index % page_entries] : zero;
  }
  /// This makes the entry's page, so read through a const array.
  T& operator[](std::size_t index) {
    if (!is_sparse()) return dense_[index];
    Block& block = blocks_[index / block_entries].made(*arena_);
    return block[index % block_entries / page_entries].made(*arena_)[index % page_entries];
  }

  /// Calls `work(index, entries)` for rising runs that hold all the entries from `first` up to
  /// `end` that are not zero.
  template <class Work>
  void for_each_run(std::size_t first, std::size_t end, Work work) const {
    if (!is_sparse()) return work(first, std::span<const T>(dense_.data() + first, end - first));
    while (first < end) {
      const Block* const block = blocks_[first / block_entries].get();
      const std::size_t step = block ? page_entries : block_entries;
      const std::size_t next = std::min(first - first % step + step, end);
      if (const Page* page = block ? (*block)[first % block_entries / page_entries].get() : nullptr)
        work(first, std::span<const T>(*page).subspan(first % page_entries, next - first));
      first = next;
    }
  }

  /// Calls `work(index, entry)` for each of those entries.
  template <class Work>
  void for_each(std::size_t first, std::size_t end, Work work) const {
    for_each_run(first, end, [&](std::size_t start, std::span<const T> run) {
      for (std::size_t i = 0; i < run.size(); ++i) {
        if (run[i] != T{}) work(start + i, run[i]);
      }
    });
  }
  template <class Work>
  void for_each(Work work) const {
    for_each(0, size_, work);
  }

  /// Its memory, which for a dense array counts the entries that were never written too.
  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = blocks_.size() * sizeof(blocks_[0]);
    for (const Lazy<Block>& block : blocks_) total += block.get() ? sizeof(Block) : 0;
    for_each_run(0, size_, [&](std::size_t, std::span<const T> run) { total += run.size_bytes(); });
    return total;
  }

  /// These make a sparse array dense, so no other thread may be using it.
  [[nodiscard]] T* data() { return dense().data(); }
  [[nodiscard]] const T* data() const { return dense().data(); }
  [[nodiscard]] std::span<T> span() { return dense().span(); }
  [[nodiscard]] std::span<const T> span() const { return dense().span(); }

  bool operator==(const BinArray& other) const {
    bool is_same = size_ == other.size_;
    const auto compare = [&](const BinArray& one, const BinArray& two) {
      one.for_each([&](std::size_t at, const T& entry) { is_same = is_same && two[at] == entry; });
    };
    compare(*this, other);
    compare(other, *this);
    return is_same;
  }

 private:
  /// An object that the first thread to need it makes.
  template <class Object>
  class Lazy {
   public:
    [[nodiscard]] const Object* get() const { return object_.load(std::memory_order_acquire); }
    Object& made(Arena& arena) {
      Object* object = object_.load(std::memory_order_acquire);
      if (object != nullptr) return *object;
      auto* const own = new (arena.allocate(sizeof(Object))) Object{};
      return object_.compare_exchange_strong(object, own) ? *own : *object;
    }

   private:
    std::atomic<Object*> object_ = nullptr;
  };

  static constexpr std::size_t page_entries = 8, block_entries = 2048;
  using Page = std::array<T, page_entries>;
  using Block = std::array<Lazy<Page>, block_entries / page_entries>;

  ZeroedArray<T>& dense() const {
    if (!is_sparse()) return dense_;
    dense_ = ZeroedArray<T>(size_);
    for_each([&](std::size_t index, const T& entry) { dense_[index] = entry; });
    blocks_.clear();
    return dense_;
  }

  std::size_t size_ = 0;
  mutable ZeroedArray<T> dense_;
  mutable std::vector<Lazy<Block>> blocks_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace mcsim
