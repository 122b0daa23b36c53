// A property of light as a table over wavelength, in a file or in place, or as a power law.
#include <algorithm>

#include "core/data/tissue.hpp"
#include "core/io/arrays/text_table.hpp"
#include "core/io/common/reading.hpp"
#include "core/io/yaml/optical_material.hpp"
#include "core/scenario/parse_number.hpp"

namespace mcsim::scenario_io {
namespace {

using RefuseEntry = std::function<void(std::size_t row, const std::string& cause)>;

/// Fails on a value that is too far below zero to be the noise of a baseline.
void drop_baseline_noise(OpticalSpectrum& table, const RefuseEntry& refuse) {
  const double noise = 0.05 * std::max(std::ranges::max(table.values), 0.0);
  for (std::size_t row = 0; row < table.values.size(); ++row) {
    if (table.values[row] < -noise)
      refuse(row, "a dye's spectrum cannot be negative, and " + number_text(table.values[row]) +
                      " is too far below 0 to be noise");
    table.values[row] = std::max(table.values[row], 0.0);
  }
}

/// Checks a table whose wavelengths rise or fall, and makes them rise.
void check_rows(OpticalSpectrum& table, const keys::Type& type, SpectrumOf use,
                const RefuseEntry& refuse) {
  if (use == SpectrumOf::dye) drop_baseline_noise(table, refuse);
  const std::vector<double>& wavelengths = table.wavelengths;
  const bool falling = wavelengths.front() > wavelengths.back();
  const Range allowed = keys::wavelength().range;
  // A file's values are written into the resolved scenario, which must read back.
  const double most = std::min(type.range.most, largest_magnitude);
  for (std::size_t row = 0; row < wavelengths.size(); ++row) {
    if (wavelengths[row] < allowed.least || wavelengths[row] > allowed.most)
      refuse(row, "the wavelengths come first and are in nm, but this one is " +
                      number_text(wavelengths[row]));
    if (row > 0 && (falling ? wavelengths[row] >= wavelengths[row - 1]
                            : wavelengths[row] <= wavelengths[row - 1])) {
      refuse(row, "the wavelengths must all rise or all fall, but " +
                      number_text(wavelengths[row]) + " follows " +
                      number_text(wavelengths[row - 1]));
    }
    if (table.values[row] < type.range.least || table.values[row] > most) {
      refuse(row, "the values must be from " + number_text(type.range.least) + " to " +
                      number_text(most) + ", not " + number_text(table.values[row]));
    }
  }
  if (!falling) return;
  std::ranges::reverse(table.wavelengths);
  std::ranges::reverse(table.values);
}

/// What a value in that unit is multiplied by; nothing if it is no unit of a coefficient.
std::optional<double> factor_of(const std::string& unit, const Scenario& scenario) {
  const auto conversion = find_conversion(unit, Dimension::inverse_length, scenario.length_unit);
  if (!conversion) return std::nullopt;
  return parse_double("1e" + std::to_string(conversion->decades));
}

/// Whether the word is in the text, and is no part of a longer one. The text starts and ends with a
/// space.
bool holds_word(const std::string& text, const std::string& word) {
  const auto is_letter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    if (!(is_letter(word.front()) && is_letter(text[at - 1])) && !is_letter(text[at + word.size()]))
      return true;
  }
  return false;
}

/// The units that the titles and headings of a file name.
struct NamedUnits {
  explicit NamedUnits(const std::vector<volume_io::Remark>& remarks) {
    for (const auto& [line, given] : remarks) {
      const std::string text = " " + lower_case(given) + " ";
      const auto has = [&](const std::string& word) { return holds_word(text, word); };
      for (const std::string length : {"m", "cm", "mm"}) {
        const std::array spellings{"/" + length,    "/ " + length,          "per " + length,
                                   "per_" + length, length + "-1",          length + "^-1",
                                   length + "^{-1", length + "\u207B\u00B9"};
        if (std::ranges::any_of(spellings, has)) coefficients.emplace("1/" + length, line);
      }
      has_microns =
          has_microns ||
          std::ranges::any_of(std::array{"um", "\u00B5m", "\u03BCm", "micron", "microns"}, has);
      if (has("molar") || has("extinction")) molar_line = line;
    }
  }

  std::map<std::string, int> coefficients;  ///< With the line of each.
  bool has_microns = false;
  int molar_line = 0;
};

/// A dye's table need not cover any range, so nothing else would show that it has lost a row.
void check_dye_table(const volume_io::TextTable& text, const NamedUnits& named,
                     const keys::Type& type, const std::string& file, Context& context) {
  for (const auto& [line, remark] : text.remarks) {
    if (line == text.doubtful_heading && leading_number(remark))
      context.warn({file, line}, "this row is not all plain numbers, so it was taken as a heading");
  }
  if (type.dimension != Dimension::inverse_length || named.molar_line == 0) return;
  const Location place{file, named.molar_line};
  const std::string advice = "give it as the fluorophore's 'extinction', with a 'concentration'";
  // A unit such as cm-1/M looks like two.
  if (named.coefficients.size() > 1)
    place.fail("this is a molar extinction, and no mua; " + advice);
  context.warn(place, "this may be a molar extinction, but it was read as a mua; if so, " + advice);
}

/// `column` is the value of the key of that name, or 0 if there is none.
void check_table_shape(const volume_io::TextTable& text, std::uint64_t column,
                       const std::string& file) {
  const Location first_row{file, text.lines[0]};
  const std::string has = "this table has " + std::to_string(text.columns) + " columns";
  if (text.columns < std::max<std::uint64_t>(column, 2)) first_row.fail(has + ", which is too few");
  if (column == 0 && text.columns > 2)
    first_row.fail(has + "; say which has the values, as in 'column: 2'");
  if (text.lines.size() > max_wavelengths)
    first_row.fail("a spectrum has at most " + std::to_string(max_wavelengths) + " rows");
}

/// The factor of the unit that a file of coefficients names. `given` is that of the key `unit`.
std::optional<double> factor_of_file(const NamedUnits& named, std::optional<double> given,
                                     const std::string& file, const Scenario& scenario) {
  if (named.coefficients.empty() || (given && named.coefficients.size() > 1)) return given;
  const auto& [unit, line] = *named.coefficients.begin();
  const Location place{file, line};
  if (named.coefficients.size() > 1)
    place.fail("the file names several units; give that of the values as 'unit'");
  if (given && given != factor_of(unit, scenario))
    place.fail("this line names the unit " + unit + ", but 'unit' is another");
  return factor_of(unit, scenario);
}

/// `factor` is that of the key `unit`, if there is one.
OpticalSpectrum read_spectrum_table(const std::string& file, std::uint64_t column,
                                    std::optional<double> factor, const keys::Type& type,
                                    const Scenario& scenario, Context& context, SpectrumOf use) {
  const volume_io::TextTable text = volume_io::read_text_table(file, 16 * max_wavelengths);
  check_table_shape(text, column, file);
  const NamedUnits named(text.remarks);
  if (use == SpectrumOf::dye) check_dye_table(text, named, type, file, context);
  if (type.dimension == Dimension::inverse_length) {
    factor = factor_of_file(named, factor, file, scenario);
    if (named.molar_line != 0 && use == SpectrumOf::property) {
      context.warn(
          {file, named.molar_line},
          "this may be a molar extinction, but it was read as an absorption coefficient. A decadic "
          "one must be multiplied by 2.303 times the concentration, as the absorber's fraction can "
          "do");
    }
  }
  OpticalSpectrum table;
  const double to_nm = named.has_microns && text.values.front() < 100 ? 1000 : 1;
  for (std::size_t row = 0; row < text.lines.size(); ++row) {
    const double* const cells = &text.values[row * text.columns];
    table.wavelengths.push_back(round_to_digits(cells[0] * to_nm, 12));
    table.values.push_back(cells[std::max<std::uint64_t>(column, 2) - 1] * factor.value_or(1));
  }
  check_rows(table, type, use, [&](std::size_t row, const std::string& cause) {
    Location{file, text.lines[row]}.fail(cause);
  });
  return table;
}

OpticalSpectrum make_spectrum(const Node& node, const keys::Type& type, const Scenario& scenario,
                              Context& context, SpectrumOf use) {
  const Fields fields(node, keys::optical_spectrum());
  OpticalSpectrum spectrum;
  fields.read_plain(spectrum, scenario);
  const Node& form = fields.require_choice();
  const Node* const unit = fields.find("unit");
  const bool is_law = same_in_any_case(form.key, "at_500nm");
  if (type.dimension == Dimension::none && (is_law || unit))
    (unit ? *unit : form)
        .fail(node.label() + " is no coefficient, so it can only be a table of plain numbers");
  if (is_law) return spectrum;
  const std::optional<double> factor =
      unit ? factor_of(unit->scalar("a unit"), scenario) : std::nullopt;
  if (unit && !factor) unit->fail_expecting("the unit of a coefficient, such as 1/cm");
  if (same_in_any_case(form.key, "file")) {
    const std::string file = read_path(form, context.folder()).string();
    const std::uint64_t column = fields.find("column") ? fields.whole("column") : 0;
    return reading_file(form, [&] {
      return read_spectrum_table(file, column, factor, type, scenario, context, use);
    });
  }
  const Node& values = fields.require("values");
  check_length(form, fields.type_of("wavelengths"), "wavelengths");
  spectrum.wavelengths = read_items(form, fields.type_of("wavelengths"));
  spectrum.values = read_items(values, fields.type_of("values"));
  if (spectrum.values.size() != spectrum.wavelengths.size())
    values.fail_expecting("a list of " + std::to_string(spectrum.wavelengths.size()) +
                          ", one for each wavelength");
  for (double& value : spectrum.values) value *= factor.value_or(1);
  check_rows(spectrum, type, use,
             [&](std::size_t row, const std::string& cause) { form.children[row].fail(cause); });
  return spectrum;
}

}  // namespace

std::shared_ptr<const OpticalSpectrum> read_optical_spectrum(const Node& node,
                                                             const keys::Type& type,
                                                             const Scenario& scenario,
                                                             Context& context, SpectrumOf use) {
  return context.remembered(node, [&] {
    return std::make_shared<const OpticalSpectrum>(
        make_spectrum(node, type, scenario, context, use));
  });
}

std::string optical_spectrum_text(const OpticalSpectrum& spectrum) {
  if (!spectrum.is_law())
    return "{wavelengths: " + list_text(spectrum.wavelengths) +
           ", values: " + list_text(spectrum.values) + "}";
  return "{at_500nm: " + number_text(spectrum.at_500nm) +
         ", power: " + number_text(spectrum.power) +
         (spectrum.rayleigh > 0 ? ", rayleigh: " + number_text(spectrum.rayleigh) : "") + "}";
}

std::string spectral_text(const SpectralValue& given) {
  return given.spectrum ? optical_spectrum_text(*given.spectrum) : number_text(given.value);
}

void AtWavelength::require(const Node& node, const std::string& what) const {
  if (wavelength == 0)
    node.fail(what +
              " depends on the wavelength, so the scenario needs 'wavelengths', such as [800]");
}

double AtWavelength::value_of(const OpticalSpectrum& spectrum, const Node& node,
                              const std::string& what) const {
  require(node, what);
  if (const std::optional<double> value = spectrum.at(wavelength)) return *value;
  node.fail(
      "the table of " + what + " covers " + number_text(spectrum.wavelengths.front()) + " to " +
      number_text(spectrum.wavelengths.back()) + " nm, and not " + number_text(wavelength) + " nm" +
      (wavelength == scenario.wavelength ? "" : ", which is among the 'emission_wavelengths'"));
}

SpectralValue AtWavelength::read(const Node& node, const keys::Type& forms, SpectrumOf use) const {
  const keys::Type& number = forms.parts.front();
  const bool is_word = forms.parts.back().kind == keys::Type::Kind::word && !node.text.empty() &&
                       node.text.find_first_of("0123456789.") == std::string::npos;
  SpectralValue found;
  if (node.kind == Node::Kind::map) {
    found.spectrum = read_optical_spectrum(node, number, scenario, context, use);
  } else if (is_word) {
    OpticalSpectrum law = typical_scattering(read_choice(node, tissue_names));
    law.at_500nm *= scenario.length_unit.in_mm;
    found.spectrum = std::make_shared<const OpticalSpectrum>(std::move(law));
  } else {
    return {read_quantity(node, number.dimension, scenario.length_unit, number.range)};
  }
  found.value = value_of(*found.spectrum, node, in_quotes(lower_case(node.key)));
  if (found.value > number.range.most)
    node.fail("this law gives " + number_text(found.value) + ", which is too large");
  return found;
}

}  // namespace mcsim::scenario_io
