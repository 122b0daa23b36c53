#include "core/io/nuclear/data_file.hpp"

#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "core/scenario/host_functions.hpp"

namespace mcsim::nuclear {
namespace {

/// ENDF's laws of interpolation.
enum Scheme { stepped = 1, linear, linear_in_log, log_in_linear, logarithmic };

/// Energies are rounded as kernels will have them.
double in_kev(double ev) { return static_cast<float>(ev * kev_per_ev); }

/// Adds what lies between two points of a table, which has the first already.
void add_between(Polyline& line, Scheme scheme, double x0, double y0, double x1, double y1) {
  if (scheme == stepped) return line.add(in_kev(x1), y0);
  const bool has_log_x = (scheme == linear_in_log || scheme == logarithmic) && x0 > 0;
  const bool has_log_y = scheme >= log_in_linear && y0 > 0 && y1 > 0;
  if ((!has_log_x && !has_log_y) || x1 == x0 || y1 == y0) return;
  const double x_span = has_log_x ? portable_log(x1 / x0) : 0,
               y_span = has_log_y ? portable_log(y1 / y0) : 0;
  const int steps = static_cast<int>(std::min(50 * std::max(x_span, std::abs(y_span)), 200.0)) + 1;
  for (int step = 1; step < steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    line.add(in_kev(has_log_x ? x0 * portable_exp(share * x_span) : x0 + share * (x1 - x0)),
             has_log_y ? y0 * portable_exp(share * y_span) : y0 + share * (y1 - y0));
  }
}

Polyline line_of_polynomial(const std::vector<double>& coefficients) {
  constexpr double highest = 2e8;
  const int steps = coefficients.size() > 2 ? 400 : static_cast<int>(coefficients.size()) - 1;
  Polyline line;
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / std::max(steps, 1),
                 energy = highest * share * share;
    double value = 0;
    for (std::size_t order = coefficients.size(); order-- > 0;)
      value = value * energy + coefficients[order];
    line.add(in_kev(energy), value);
  }
  return line;
}

}  // namespace

std::string text_of(hid_t object, const std::string& name) {
  const std::string text = h5::get_padded_text(object, name);
  return text.substr(0, text.find('\0'));
}

void expect(bool holds, const char* cause) {
  if (!holds) throw h5::Error(cause);
}

std::size_t as_index(double value, std::size_t most) {
  expect(value >= 0 && value <= static_cast<double>(most) && value == std::floor(value),
         "an index lies outside its table");
  return static_cast<std::size_t>(value);
}

std::vector<double> DataReader::noted(std::vector<double> values) {
  expect(std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e30; }),
         "it holds a number that is not finite");
  checksum_ = static_cast<std::uint32_t>(crc32_z(
      checksum_, reinterpret_cast<const Bytef*>(values.data()), values.size() * sizeof(double)));
  return values;
}

std::vector<double> DataReader::numbers(hid_t dataset) {
  return noted(h5::read_numbers<double>(dataset));
}

std::vector<double> DataReader::attributes(hid_t object, const std::string& name) {
  return noted(h5::get_numbers(object, name));
}

double DataReader::attribute(hid_t object, const std::string& name) {
  return h5::only(attributes(object, name));
}

double DataReader::single(hid_t group, const std::string& name) {
  return h5::only(numbers(h5::open(group, name)));
}

std::vector<float> DataReader::energies(hid_t dataset) {
  const std::vector<double> given = numbers(dataset);
  expect(!given.empty() && given.front() >= 0 && std::ranges::is_sorted(given),
         "a list of energies is empty, or does not rise");
  std::vector<float> energies(given.size());
  std::ranges::transform(given, energies.begin(), in_kev);
  return energies;
}

Columns DataReader::columns(hid_t dataset, std::size_t quantities) {
  const Extents shape = h5::shape_of(dataset);
  expect(shape.size() == 2 && shape[0] >= quantities && shape[1] > 0,
         "a table has the wrong shape");
  return {numbers(dataset), shape[1]};
}

Polyline DataReader::function(hid_t group, const std::string& name, double scale) {
  const h5::Handle dataset = h5::open(group, name);
  const std::string type = text_of(dataset, "type");
  Polyline line;
  if (type == "Polynomial") {
    line = line_of_polynomial(numbers(dataset));
    expect(!line.xs.empty(), "a polynomial has no coefficients");
  } else {
    if (type != "Tabulated1D")
      throw h5::Error("a function of the type '" + type + "' is not supported");
    const Columns table = columns(dataset, 2);
    const std::vector<double> ends = attributes(dataset, "breakpoints"),
                              schemes = attributes(dataset, "interpolation");
    expect(ends.size() == schemes.size(), "a function has more ranges than laws of interpolation");
    for (std::size_t point = 0, range = 0; point < table.length; ++point) {
      while (range < ends.size() && ends[range] <= static_cast<double>(point)) ++range;
      const double x = table.at(0, point), y = table.at(1, point);
      if (point > 0) {
        expect(x >= table.at(0, point - 1), "the energies of a function do not rise");
        const auto scheme = static_cast<Scheme>(
            range < ends.size() ? as_index(schemes[range], logarithmic) : +linear);
        add_between(line, scheme, table.at(0, point - 1), table.at(1, point - 1), x, y);
      }
      line.add(in_kev(x), y);
    }
  }
  for (double& value : line.ys) value = std::clamp(value * scale, 0.0, 1e12);
  return line;
}

void add_row(Densities& densities, const Columns& columns, std::size_t first, std::size_t end,
             Densities::Row row, double scale) {
  expect(first < end, "a distribution is empty");
  expect(end - first <= max_bins_in_row, "a distribution has more than 65535 points");
  row.first = static_cast<std::uint32_t>(densities.entries.size());
  densities.rows.push_back(row);
  float last = -endless;
  for (std::size_t entry = first; entry < end; ++entry) {
    const double chance = entry + 1 < end ? columns.at(2, entry + 1) - columns.at(2, entry) : 0;
    last = std::max(last, static_cast<float>(std::clamp(columns.at(0, entry) * scale, -1.0, 1e9)));
    densities.entries.push_back({last, static_cast<float>(std::max(columns.at(1, entry), 0.0)),
                                 static_cast<float>(std::max(chance, 0.0))});
  }
  if (end - first == 1) densities.entries.push_back(densities.entries.back());
}

TabulatedRows DataReader::rows(hid_t group, const std::string& name, std::size_t quantities,
                               double scale) {
  const h5::Handle grid = h5::open(group, "energy"), dataset = h5::open(group, name);
  const std::vector<float> incident = energies(grid);
  const std::vector<double> offsets = attributes(dataset, "offsets"),
                            schemes = attributes(dataset, "interpolation");
  expect(offsets.size() == incident.size() && schemes.size() == incident.size(),
         "there is not one distribution for each energy");
  if (h5::has_attribute(dataset, "n_discrete_lines")) {
    expect(std::ranges::all_of(attributes(dataset, "n_discrete_lines"),
                               [](double lines) { return lines == 0; }),
           "discrete lines among the energies of neutrons are not supported");
  }
  TabulatedRows made{{}, columns(dataset, quantities), {}, false};
  if (h5::has_attribute(grid, "interpolation")) {
    const std::vector<double> ranges = attributes(grid, "interpolation");
    made.holds_rows = ranges.size() == 2 && ranges[1] == +stepped;
  }
  const std::size_t length = made.columns.length;
  made.densities.entries.reserve(length);
  for (std::size_t row = 0; row < incident.size(); ++row) {
    const std::size_t first = as_index(offsets[row], length);
    const std::size_t end = row + 1 < incident.size() ? as_index(offsets[row + 1], length) : length;
    add_row(made.densities, made.columns, first, end, {incident[row], 0, schemes[row] == +stepped},
            scale);
    for (std::size_t entry = first; made.sources.size() < made.densities.entries.size(); ++entry)
      made.sources.push_back(std::min(entry, end - 1));
  }
  return made;
}

}  // namespace mcsim::nuclear
