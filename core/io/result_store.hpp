// A study's result on disk, from its first checkpoint to its last history.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "core/io/result/output_file.hpp"
#include "core/run/ledger.hpp"

namespace mcsim {

/// Finished cases and records stay in memory, and so in each checkpoint, while they are small. Past
/// `most_held_bytes` they go to parts: files in a folder beside the result, which are written once
/// and joined by `finish`. Every write throws std::runtime_error on failure, and then leaves the
/// last checkpoint whole.
class ResultStore final : public Ledger {
 public:
  static constexpr std::uint64_t usual_held_bytes = 8'000'000;

  /// Touches nothing on disk. Compresses on `threads` threads.
  ResultStore(Scenario study, OutputFile output, int threads,
              std::uint64_t most_held_bytes = usual_held_bytes);
  /// Removes parts that no checkpoint counts.
  ~ResultStore() override;

  /// Takes up the file at the output's path, which the caller has found to be of this study. Throws
  /// InputError if it or one of its parts is missing or damaged. Changes nothing on disk.
  void resume();

  [[nodiscard]] CaseProgress progress(std::uint64_t number) const override;
  void load(CaseResult& result) override;
  void keep(CaseResult result) override;
  void keep(RecordBlock block) override;
  void checkpoint(const std::vector<CaseResult>& open, const Effort& effort) override;

  /// Writes a file that holds everything, once no case is open, and removes the parts. The last
  /// call that writes.
  void finish(const Effort& effort);

  /// Where an earlier file of the output's name was moved to, if one has been.
  [[nodiscard]] std::optional<std::filesystem::path> moved_aside() const;

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

/// Removes what killed runs left beside `output`: their temporaries, and folders of parts that no
/// file names. No other run may be writing that output. A resumed store does this at its first
/// write.
void remove_leftovers(const std::filesystem::path& output);

/// Joins results or checkpoints of one study into a file that needs no parts. Returns where an
/// earlier file was moved to. Throws InputError, before writing, if two overlap or do not match.
std::optional<std::filesystem::path> merge_results(const std::vector<std::filesystem::path>& files,
                                                   const OutputFile& output, int threads);

}  // namespace mcsim
