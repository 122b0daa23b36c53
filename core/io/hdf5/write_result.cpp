#include <algorithm>

#include "core/io/hdf5/parts.hpp"
#include "core/io/hdf5/write_file.hpp"
#include "core/io/result_file.hpp"

namespace mcsim {
namespace {

RecordBlock records_in(const Result& result, HistoryRange range) {
  const std::vector<Record>& all = result.records.records;
  const auto first = std::ranges::lower_bound(all, range.first, {}, &Record::history);
  const auto end = std::ranges::lower_bound(all, range.end, {}, &Record::history);
  const auto paths_at = [&](auto record) {
    return result.records.paths.begin() +
           (record - all.begin()) * std::ssize(result.scenario.materials);
  };
  return {result.scenario.source_number, range, {first, end}, {paths_at(first), paths_at(end)}};
}

}  // namespace

std::optional<std::filesystem::path> write_result(const Result& result, const OutputFile& output,
                                                  int threads) {
  StudyLayout layout(result.scenario);
  Holdings holdings;
  if (has_begun(result.sums, result.chain)) {
    holdings.cases[result.scenario.source_number] = {
        {result.sums.done, result.converged}, borrow(result.sums, result.chain, result.outputs)};
  }
  if (result.scenario.records) {
    for (const HistoryRange& range : result.sums.done)
      holdings.records.add(records_in(result, range));
  }
  Head head = head_of(result.scenario);
  head.add_effort(Effort{result.hardware, result.transport_seconds});
  return publish_result(output, [&](const std::filesystem::path& temporary) {
    write_joined(temporary, head, holdings, layout, threads);
  });
}

}  // namespace mcsim
