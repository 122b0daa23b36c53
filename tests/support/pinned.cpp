#include "tests/support/pinned.hpp"

#include <zlib.h>

#include <span>
#include <sstream>

#include "core/data/xray_data.hpp"
#include "core/io/scenario_file.hpp"
#include "tests/support/reference.hpp"

namespace mcsim::test {
namespace {

constexpr char pinned_file[] = "tests/reference/pinned_bits.yaml";

}  // namespace

std::vector<PinnedScenario> pinned_scenarios() {
  const std::string text = project_file(pinned_file);
  const std::string mark = "\n--- # ";
  std::vector<PinnedScenario> all;
  for (std::size_t start = text.find(mark), end = 0; start != std::string::npos; start = end) {
    end = text.find(mark, start + 1);
    const std::string document = text.substr(start + 1, end - start);
    PinnedScenario pinned;
    std::istringstream(document.substr(mark.size() - 1)) >> pinned.name >> pinned.checksum;
    if (pinned.name.starts_with("xray") && !has_xray_data()) continue;
    pinned.scenario = parse_scenario(document, MCSIM_SOURCE_DIR "/tests/data/" + pinned.name);
    all.push_back(std::move(pinned));
  }
  return all;
}

int pinned_stream_version() {
  const std::string text = project_file(pinned_file);
  const std::string mark = "# stream_version ";
  return std::stoi(text.substr(text.find(mark) + mark.size()));
}

std::string checksum_of(const Result& result) {
  uLong crc = 0;
  const auto add = [&](const auto* values, std::size_t count) {
    if (count > 0)
      crc = crc32_z(crc, reinterpret_cast<const Bytef*>(values), count * sizeof(*values));
  };
  add(result.sums.moments.data(), result.sums.moments.size());
  for (const auto& [number, batch] : result.sums.partial)
    add(batch.scores.data(), batch.scores.size());
  for (const Record& record : result.records.records) {
    add(&record.history, 1);
    add(&record.detector, 1);
    for (const float* const value : {&record.weight, &record.time}) add(value, 1);
    for (const auto* const vector : {&record.position, &record.direction}) add(vector->data(), 3);
  }
  add(result.records.paths.data(), result.records.paths.size());
  add(result.chain.k.data(), result.chain.k.size());
  return (std::ostringstream() << std::hex << crc).str();
}

}  // namespace mcsim::test
