// The three kinds of file, from a study's holdings. Each creates the file at `path`.
#pragma once

#include <filesystem>
#include <vector>

#include "core/io/hdf5/holdings.hpp"

namespace mcsim {

/// All that there is, with one large case in memory at a time. The head's counts are filled in.
void write_joined(const std::filesystem::path& path, Head head, Holdings& holdings,
                  StudyLayout& layout, int threads);

/// What is in memory, and the briefs of the rest.
void write_checkpoint(const std::filesystem::path& path, Head head, Holdings& holdings,
                      StudyLayout& layout, int threads);

/// The records in memory and the cases `numbers`, which rise. Returns the part's segments.
std::vector<Segment> write_part(const std::filesystem::path& path, const Holdings& holdings,
                                const std::vector<std::uint64_t>& numbers, const Scenario& study,
                                int threads);

}  // namespace mcsim
