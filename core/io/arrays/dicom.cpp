// From a folder of DICOM files to the slices of one series, in order and evenly spaced.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <sstream>

#include "core/io/arrays/dicom_slice.hpp"
#include "core/io/arrays/formats.hpp"
#include "core/io/common/reading.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {
namespace {

using Series = std::vector<DicomSlice>;

constexpr std::size_t most_dicom_files = 100'000;
constexpr int deepest_folder = 8;

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  if (std::error_code error; !std::filesystem::is_directory(folder, error)) return {folder};
  std::vector<std::filesystem::path> files;
  std::error_code error;
  std::size_t seen = 0;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    if (++seen > most_dicom_files || entry.depth() > deepest_folder) {
      throw InputError(folder.string(), "it holds over " + std::to_string(most_dicom_files) +
                                            " files, or folders over " +
                                            std::to_string(deepest_folder) +
                                            " deep; name the folder of one series");
    }
    if (std::error_code ignored; entry->is_regular_file(ignored)) files.push_back(entry->path());
  }
  if (error) throw InputError(folder.string(), "cannot read it: " + error.message());
  std::ranges::sort(files);
  return files;
}

Series choose_series(const VolumeFile& file) {
  std::map<std::string, Series> by_uid;
  for (const std::filesystem::path& path : files_in(file.path)) {
    if (std::optional<DicomSlice> slice = read_dicom_header(path))
      by_uid[slice->series_uid].push_back(std::move(*slice));
  }
  if (by_uid.empty())
    throw InputError(file.path.string(),
                     "it is a directory with no DICOM slices, or a file that is none");
  // A dose report or a plan's dose often lies beside the scan.
  const bool has_ct = std::ranges::any_of(by_uid, [](const auto& one) {
    return one.second.front().modality == "CT" && one.second.front().fault.empty();
  });
  const bool is_named = !file.series.empty() && file.series != only_series;
  std::string listed;
  std::vector<Series*> chosen;
  for (auto& [uid, slices] : by_uid) {
    const DicomSlice& first = slices.front();
    const bool suits = is_named ? file.series == uid || file.series == first.series_number ||
                                      file.series == first.description
                                : !has_ct || (first.modality == "CT" &&
                                              (slices.size() > 1 || first.fault.empty()));
    if (suits) chosen.push_back(&slices);
    if (listed.size() < 1000)
      listed += (listed.empty() ? "" : "; ") + first.series_number + " '" + first.description +
                "' (" + first.modality + ", " + std::to_string(slices.size()) + " slices, " + uid +
                ")";
  }
  if (chosen.size() == 1) return std::move(*chosen.front());
  throw InputError(
      file.path.string(),
      std::string(chosen.empty() ? "it has no such series" : "it holds several series") +
          "; choose one by its number, description or UID, as in {path: ..., series: 2}: " +
          listed);
}

std::string rounded_text(double value) {
  std::ostringstream text;
  text.precision(4);
  text << value;
  return text.str();
}

std::string both_names(const DicomSlice& one, const DicomSlice& other) {
  return one.file.filename().string() + " and " + other.file.filename().string();
}

void check_alike(const Series& slices, const std::string& where) {
  const DicomSlice& first = slices.front();
  for (const DicomSlice& slice : slices) {
    if (!slice.fault.empty()) throw InputError(slice.file.string(), slice.fault);
    if (slice.rows != first.rows || slice.columns != first.columns)
      throw InputError(where, both_names(first, slice) + " have different numbers of pixels");
    for (int axis = 0; axis < 2; ++axis) {
      if (length_of(slice.steps[axis] - first.steps[axis]) > 2e-4 * length_of(first.steps[axis]))
        throw InputError(
            where, both_names(first, slice) + " differ in their orientation or pixel spacing");
    }
  }
}

/// Sorts the slices along their normal, and returns the step from one to the next.
Point stack_slices(Series& slices, const std::string& where) {
  const Point normal = normalised(cross(slices.front().steps[0], slices.front().steps[1]));
  if (slices.size() == 1) {
    if (!(slices.front().thickness > 0))
      throw InputError(where, "its one slice has no SliceThickness");
    return normal * slices.front().thickness;
  }
  std::ranges::stable_sort(slices, {},
                           [&](const DicomSlice& slice) { return dot(slice.position, normal); });
  std::vector<double> gaps;
  for (std::size_t i = 1; i < slices.size(); ++i)
    gaps.push_back(dot(slices[i].position - slices[i - 1].position, normal));
  const auto [least, most] = std::ranges::minmax_element(gaps);
  const auto pair_at = [&](auto gap) {
    return both_names(slices[gap - gaps.begin()], slices[gap - gaps.begin() + 1]);
  };
  if (*least < 1e-3)
    throw InputError(
        where,
        pair_at(least) +
            " lie at the same position; remove the duplicates, or keep one phase of the scan");
  const Point step =
      (slices.back().position - slices.front().position) * (1.0 / static_cast<double>(gaps.size()));
  for (std::size_t i = 0; i < slices.size(); ++i) {
    // Positions are often rounded to a hundredth or a tenth of a mm.
    const Point miss = slices[i].position - slices.front().position - step * static_cast<double>(i);
    if (length_of(miss) <= std::max(0.05 * length_of(step), std::min(0.101, 0.2 * length_of(step))))
      continue;
    if (*most - *least < 0.02 * *least)
      throw InputError(slices[i].file.string(), "it is shifted sideways against the other slices");
    throw InputError(where, "its slice spacing is uneven: " + pair_at(most) + " are " +
                                rounded_text(*most) + " mm apart, but " + pair_at(least) + " are " +
                                rounded_text(*least) +
                                " mm. A slice may be missing; if not, resample the scan evenly");
  }
  return step;
}

/// Holds the pixels of only one slice at a time.
ByteStream pixel_stream(const std::shared_ptr<const Series>& slices) {
  return [slices, next = std::size_t{0}, pixels = std::vector<float>(),
          used = std::size_t{0}](std::span<std::byte> bytes) mutable {
    while (!bytes.empty()) {
      if (used == pixels.size()) {
        pixels = read_dicom_pixels(slices->at(next++));
        used = 0;
      }
      const std::size_t count = std::min(pixels.size() - used, bytes.size() / sizeof(float));
      std::memcpy(bytes.data(), &pixels[used], count * sizeof(float));
      bytes = bytes.subspan(count * sizeof(float));
      used += count;
    }
  };
}

}  // namespace

Volume open_dicom(const VolumeFile& file) {
  const std::string where = file.path.string();
  const auto slices = std::make_shared<Series>(choose_series(file));
  check_alike(*slices, where);
  const Point step = stack_slices(*slices, where);
  const DicomSlice& first = slices->front();
  require_memory(where, 16.0 * first.columns * first.rows);
  const auto to_ras = [](const Point& lps) { return Point{-lps[0], -lps[1], lps[2]}; };
  Volume volume;
  volume.affine = {{to_ras(first.steps[0]), to_ras(first.steps[1]), to_ras(step)},
                   to_ras(first.position)};
  volume.modality = first.modality;
  if (std::error_code error; !std::filesystem::is_directory(file.path, error))
    volume.doubts.push_back({"it is one slice; for a whole series, name its folder", "spacing"});
  volume.array.sizes = {first.columns, first.rows, slices->size()};
  volume.array.type = ElementType::float32;
  volume.array.next_bytes = pixel_stream(slices);
  return volume;
}

}  // namespace mcsim::volume_io
