// The folder of parts beside a checkpoint: OUTPUT.NUMBER.parts, with files 1.h5, 2.h5 ...
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "core/io/hdf5/output_file.hpp"
#include "core/io/hdf5/run_header.hpp"

namespace mcsim {

inline constexpr std::string_view parts_ending = ".parts";

/// Returns a checkpoint's parts, oldest first. Throws InputError unless each has the very bytes
/// that the checkpoint counted.
std::vector<std::filesystem::path> checked_parts(const std::filesystem::path& checkpoint,
                                                 const PartList& list);

/// Calls `OutputFile::publish`, and then removes the parts of a checkpoint that it has replaced,
/// unless their folder is named `kept`.
std::optional<std::filesystem::path> publish_result(
    const OutputFile& output, const std::function<void(const std::filesystem::path&)>& write,
    const std::string& kept = {});

/// The parts that one run writes. A part is written once and never changed, and it counts only when
/// a checkpoint has listed its checksum. There is no folder until there is a part.
class PartFolder {
 public:
  explicit PartFolder(const std::filesystem::path& output);
  /// Removes the parts that no checkpoint counts.
  ~PartFolder();
  PartFolder(const PartFolder&) = delete;
  PartFolder& operator=(const PartFolder&) = delete;

  [[nodiscard]] const PartList& list() const { return list_; }

  /// Goes on from the parts of the checkpoint at the output's path, and returns where they now are.
  std::vector<std::filesystem::path> take_over(const PartList& earlier);

  /// Both return the new part.
  std::filesystem::path write(const std::function<void(const std::filesystem::path&)>& contents);
  std::filesystem::path link(const std::filesystem::path& file);

  /// Notes that the file at the output's path now counts all the parts, or none.
  void count_all() { counted_ = list_.checksums.size(); }
  void count_none() { counted_ = 0; }

  void drop_uncounted() noexcept;

  /// Leaves the folder as it is, to another run that may have taken it over.
  void abandon() { list_ = {}; }

 private:
  std::filesystem::path next_part();
  [[nodiscard]] std::filesystem::path folder() const;

  std::filesystem::path output_;
  PartList list_;
  std::size_t counted_ = 0;
};

}  // namespace mcsim
