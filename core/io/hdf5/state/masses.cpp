#include "core/io/hdf5/state/masses.hpp"

#include <algorithm>

namespace mcsim {
namespace {

h5::Table dose_table() {
  return {"state",
          "dose",
          {h5::column("dose_case"), h5::column("dose_tally"), h5::column("dose_masses")}};
}
h5::Table mass_table() { return {"state", "mass", {h5::column<double>("bin_mass", "kg")}}; }

/// Returns the length of the list with this key in CaseArrays, or nothing if there can be none.
std::optional<std::uint64_t> expected_masses(std::uint64_t key, const Outputs& outputs) {
  if (key == region_volumes || key == region_masses) return outputs.regions;
  const bool is_primary = key >= first_primary;
  const std::uint64_t number = is_primary ? key - first_primary : key;
  if (number >= outputs.tallies.size()) return std::nullopt;
  const Output& tally = outputs.tallies[number];
  if (is_primary) {
    if (!tally.is_image) return std::nullopt;
    // Each pixel has a value and an error.
    return 2 * tally.bins / (tally.axes[0].name == "scatter" ? tally.axes[0].sizes.size() : 1);
  }
  if (tally.mass_units.empty()) return std::nullopt;
  std::uint64_t count = 1;
  for (const OutputAxis& axis : tally.axes) count *= axis.is_weighed ? axis.sizes.size() : 1;
  return count;
}

}  // namespace

void MassWriter::add(std::uint64_t case_number, const CaseArrays& masses) {
  for (const auto& [tally, own] : masses) {
    if (!doses_) {
      doses_.emplace(group_, dose_table(), chunks_);
      masses_.emplace(group_, mass_table(), chunks_);
    }
    doses_->add(case_number, tally, std::uint64_t{own->size()});
    const double* values = own->data();
    masses_->append(own->size(), [&](std::uint64_t first, std::uint64_t count, h5::Rows& rows,
                                     std::uint64_t at) {
      std::copy_n(values + first, count, rows.cells<double>(0) + at);
    });
  }
}

void MassWriter::finish() {
  if (!doses_) return;
  doses_->finish();
  masses_->finish();
}

std::map<std::uint64_t, SavedMasses> read_saved_masses(hid_t root) {
  std::map<std::uint64_t, SavedMasses> all;
  if (!h5::has_child(h5::open(root, "state"), "dose")) return all;
  const h5::Rows doses = h5::read_rows(root, dose_table());
  RowCursor masses(h5::count_rows(root, mass_table()));
  for (std::uint64_t row = 0; row < doses.size(); ++row)
    all[doses.cells(0)[row]][doses.cells(1)[row]] = masses.take(doses.cells(2)[row]);
  masses.check_exhausted();
  return all;
}

bool masses_fit(const SavedMasses& saved, const Outputs& outputs) {
  return std::ranges::all_of(saved, [&](const auto& entry) {
    return expected_masses(entry.first, outputs) == entry.second.count;
  });
}

MassReader::MassReader(const SavedFile& file) : file_(file), masses_(file, mass_table()) {}

CaseArrays MassReader::read(const SavedMasses& saved) {
  CaseArrays masses;
  for (const auto& [tally, span] : saved) {
    std::vector<double> values;
    values.reserve(span.count);
    masses_.read(span.first, span.count,
                 [&](const h5::Rows& rows, std::uint64_t first, std::uint64_t count) {
                   values.insert(values.end(), rows.cells<double>(0) + first,
                                 rows.cells<double>(0) + first + count);
                 });
    if (!std::ranges::all_of(values, [](double mass) { return mass >= 0 && mass < infinity; }))
      throw file_.damage("/state has a mass that is negative or not finite");
    masses[tally] = std::make_shared<const std::vector<double>>(std::move(values));
  }
  return masses;
}

}  // namespace mcsim
