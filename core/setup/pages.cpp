#include "core/setup/pages.hpp"

#include <algorithm>

#include "core/kernel/tally/pages.hpp"
#include "core/scenario/steering.hpp"

namespace mcsim {
namespace {

struct PageRange {
  std::uint64_t first, end;
};

/// The pages that hold nothing but the output's sparse bins.
PageRange sparse_pages(const Output& output) {
  const std::uint64_t first = PageTable::pages_for(output.first_bin);
  return {first, std::max(first, (output.first_bin + output.sparse_bins) / PageTable::page_bins)};
}

}  // namespace

bool has_sparse_tally(const Outputs& outputs) {
  return std::ranges::any_of(outputs.tallies, &Output::is_sparse);
}

bool rounds_hits(const Scenario& scenario, const Outputs& outputs) {
  return is_steered(scenario) && has_sparse_tally(outputs);
}

std::uint64_t place_in_slot(const Outputs& outputs, std::uint64_t bin) {
  std::uint64_t place = bin;
  for (const Output& output : outputs.tallies) {
    const auto [first, end] = sparse_pages(output);
    if (output.is_sparse && output.first_bin < bin) place -= (end - first) * PageTable::page_bins;
  }
  return place;
}

Outputs in_slots(Outputs outputs) {
  for (Output& output : outputs.tallies) {
    if (!output.is_sparse) output.first_bin = place_in_slot(outputs, output.first_bin);
  }
  return outputs;
}

std::vector<std::uint32_t> fixed_pages(const Outputs& outputs) {
  std::vector<std::uint32_t> pages;
  std::uint64_t next = 0;
  const auto fix_up_to = [&](std::uint64_t end) {
    while (next < end) pages.push_back(static_cast<std::uint32_t>(next++));
  };
  for (const Output& output : outputs.tallies) {
    if (!output.is_sparse) continue;
    fix_up_to(sparse_pages(output).first);
    next = sparse_pages(output).end;
  }
  fix_up_to(PageTable::pages_for(outputs.bins));
  return pages;
}

}  // namespace mcsim
