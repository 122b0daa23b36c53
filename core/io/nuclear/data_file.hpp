// What the files of nuclides and of thermal scattering laws have in common. OpenMC's manual
// describes their layout, under "Nuclear Data File Formats".
#pragma once

#include <filesystem>

#include "core/io/hdf5/hdf5.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/nuclear_data.hpp"

namespace mcsim::nuclear {

inline constexpr double kev_per_ev = 1e-3;
inline constexpr double boltzmann = 8.617333262e-5;  ///< In eV/K.

/// An attribute's text, without the padding of one of fixed length.
std::string text_of(hid_t object, const std::string& name);

/// Throws h5::Error with the cause, unless it `holds`.
void expect(bool holds, const char* cause);

/// Returns `read(group)` for the file's group of that name, and puts the file before any error.
template <class Read>
auto reading_data(const std::filesystem::path& file, const std::string& name, Read read) {
  if (std::error_code error; !std::filesystem::is_regular_file(file, error))
    throw InputError(file.string(), "cannot read it: " + (error ? error.message() : "not a file"));
  try {
    const h5::Handle root = h5::open_file(file);
    if (h5::has_attribute(root, "version")) {
      const std::vector<double> version = h5::get_numbers(root, "version");
      expect(!version.empty() && version[0] == 3,
             "it is not of version 3 of the format, as files are since OpenMC 0.11");
    }
    return read(h5::open(root, name));
  } catch (const h5::Error& error) {
    throw InputError(file.string(),
                     "cannot read the nuclear data of " + name + ": " + error.what());
  }
}

/// An array whose rows are each one quantity, for all the entries of many distributions.
struct Columns {
  std::vector<double> values;
  std::size_t length;

  [[nodiscard]] double at(std::size_t quantity, std::size_t entry) const {
    return values[quantity * length + entry];
  }
};

/// Distributions, and for each of their entries the one in the file that it came from.
struct TabulatedRows {
  Densities densities;
  Columns columns;
  std::vector<std::size_t> sources;
  bool holds_rows;
};

/// Reads numbers, refuses any that is not finite, and keeps a checksum of them all.
class DataReader {
 public:
  [[nodiscard]] std::uint32_t checksum() const { return checksum_; }

  std::vector<double> numbers(hid_t dataset);
  std::vector<double> attributes(hid_t object, const std::string& name);
  double attribute(hid_t object, const std::string& name);
  /// A dataset of one number.
  double single(hid_t group, const std::string& name);
  /// Returns them in keV. They do not fall, and there is at least one.
  std::vector<float> energies(hid_t dataset);
  /// Fails unless the table has at least this many `quantities`.
  Columns columns(hid_t dataset, std::size_t quantities);

  /// A table or a polynomial of the energy, as straight lines. Its values are multiplied by
  /// `scale`.
  Polyline function(hid_t group, const std::string& name, double scale = 1);

  /// The distributions in the dataset `name`, one for each of the group's `energy`. Their values
  /// are multiplied by `scale`.
  TabulatedRows rows(hid_t group, const std::string& name, std::size_t quantities, double scale);

 private:
  std::vector<double> noted(std::vector<double> values);

  std::uint32_t checksum_ = 0;
};

/// Adds the entries from `first` to `end` as a row. The first three quantities are the value, the
/// density and the cumulative chance.
void add_row(Densities& densities, const Columns& columns, std::size_t first, std::size_t end,
             Densities::Row row, double scale);

/// Fails unless `value` is a whole number from 0 to `most`.
std::size_t as_index(double value, std::size_t most);

}  // namespace mcsim::nuclear
