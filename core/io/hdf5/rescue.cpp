#include "core/io/hdf5/rescue.hpp"

#include <optional>
#include <set>

namespace mcsim {
namespace {

namespace fs = std::filesystem;

/// Where each file of the holdings now is among them, if anywhere.
using NewPlaces = std::vector<std::optional<std::size_t>>;

/// Returns the cases whose sums are lost.
std::set<std::uint64_t> follow_files(std::map<std::uint64_t, HeldCase>& cases,
                                     const NewPlaces& places) {
  std::set<std::uint64_t> lost;
  for (auto& [number, held] : cases) {
    for (Place& place : held.places) {
      if (!places[place.file]) lost.insert(number);
      place.file = places[place.file].value_or(0);
    }
  }
  for (const std::uint64_t number : lost) cases.erase(number);
  return lost;
}

}  // namespace

fs::path substitute_name(const fs::path& output, const fs::path& folder) {
  return unique_sibling(folder / output.stem(), output.extension().string());
}

Losses carry_over(Holdings& holdings, PartFolder& parts) {
  std::vector<HeldFile> copies;
  NewPlaces places;
  for (const HeldFile& held : holdings.files) {
    const std::optional<fs::path> source = held.file.readable_path();
    places.push_back(source ? std::optional(copies.size()) : std::nullopt);
    if (source) copies.emplace_back(SavedFile(parts.link(*source)), held.segments);
  }

  const std::set<std::uint64_t> lost_cases = follow_files(holdings.cases, places);
  const auto is_of_lost_case = [&](const Segment& segment) {
    return lost_cases.contains(segment.case_number);
  };
  Losses losses{holdings.files.size() - copies.size(), lost_cases.size(), 0};
  for (std::size_t file = 0; file < places.size(); ++file) {
    for (const Segment& segment : holdings.files[file].segments) {
      if (!places[file] && !is_of_lost_case(segment)) losses.records += segment.rows.count;
    }
  }
  for (HeldFile& copy : copies) std::erase_if(copy.segments, is_of_lost_case);
  holdings.files = std::move(copies);
  return losses;
}

}  // namespace mcsim
