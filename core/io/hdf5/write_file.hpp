// Writes the three kinds of file from a study's index. Each function creates the file at `path`.
#pragma once

#include <filesystem>
#include <vector>

#include "core/io/hdf5/study_index.hpp"

namespace mcsim {

/// Writes a file that holds everything and needs no parts, with one large case in memory at a time.
/// The header's counts are filled in.
void write_joined(const std::filesystem::path& path, RunHeader header, StudyIndex& study_index,
                  StudyLayout& layout, int threads);

/// Writes what is in memory, and only the summaries of the cases that are in parts.
void write_checkpoint(const std::filesystem::path& path, RunHeader header, StudyIndex& study_index,
                      StudyLayout& layout, int threads);

/// Writes the records in memory and the cases `numbers`, which rise. Returns the part's segments.
std::vector<RecordSegment> write_part(const std::filesystem::path& path,
                                      const StudyIndex& study_index,
                                      const std::vector<std::uint64_t>& numbers,
                                      const Scenario& study, int threads);

}  // namespace mcsim
