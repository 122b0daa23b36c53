#pragma once

#include <gmock/gmock.h>

#include "core/io/result_file.hpp"
#include "core/scenario/errors.hpp"
#include "tests/core/io/hdf5/contents.hpp"
#include "tests/core/io/hdf5/made_up_study.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"

namespace mcsim::test {

namespace fs = std::filesystem;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;

inline constexpr std::uint64_t roomy = ResultStore::usual_held_bytes;
inline constexpr std::uint64_t tight = 20'000;  // About two cases.

inline Scenario study_with(const std::string& key, const std::string& value) {
  return parse_scenario(study_text, "scenario", {{key, value, "test"}});
}

inline auto refusal(const std::string& cause) {
  return ::testing::ThrowsMessage<InputError>(HasSubstr(cause));
}

/// Runs the made-up study into files of a scratch folder.
class Store : public ::testing::Test {
 protected:
  ResultStore store(const std::string& name, std::uint64_t held = tight,
                    IfExists if_exists = IfExists::move_aside) {
    return {study_, OutputFile(folder_ / name, if_exists), 2, held};
  }

  /// Runs `range` of every case to the end, going on from the file if there is one.
  void run(const std::string& name, HistoryRange range, std::uint64_t held = roomy,
           const Effort& effort = some_effort) {
    ResultStore results = store(name, held);
    if (fs::exists(folder_ / name)) results.resume();
    for (std::uint64_t number = 0; number < case_count(study_); ++number) {
      if (missing_from(results.progress(number).done, range).empty()) continue;
      results.keep(advance(results, study_, number, range));
    }
    results.finish(effort);
  }

  /// Leaves a checkpoint with cases 0 to 6 finished and case 7 open.
  void run_half(const std::string& name, std::uint64_t held = tight) {
    ResultStore results = store(name, held);
    for (std::uint64_t number = 0; number < 7; ++number) {
      results.keep(advance(results, study_, number, {0, 100}));
    }
    std::vector<CaseResult> open;
    open.push_back(advance(results, study_, 7, {0, 37}));
    results.checkpoint(open, some_effort);
  }

  void merge(const std::vector<std::string>& names, const std::string& output) {
    std::vector<fs::path> files;
    files.reserve(names.size());
    for (const std::string& name : names) files.push_back(folder_ / name);
    merge_results(files, OutputFile(folder_ / output, IfExists::replace), 2);
  }

  void expect_as_single_run(const std::string& name) {
    const ScratchFolder other;
    ResultStore results(study_, OutputFile(other / "single.h5", IfExists::replace), 1);
    for (std::uint64_t number = 0; number < case_count(study_); ++number) {
      results.keep(advance(results, study_, number, {0, study_.histories}));
    }
    results.finish(some_effort);
    expect_same_datasets(folder_ / name, other / "single.h5");
    EXPECT_TRUE(read_resume_point(folder_ / name).complete);
  }

  template <class T = double>
  std::vector<T> numbers(const std::string& name, const std::string& path) {
    return h5::read_numbers<T>(h5::open(h5::open_file(folder_ / name), path));
  }

  h5::Handle edit(const std::string& name) {
    return h5::Handle(H5Fopen((folder_ / name).c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
  }

  void set_version(const std::string& name, const std::string& kind, int version) {
    const h5::Handle file = edit(name);
    h5::check(H5Adelete(file, kind.c_str()));
    h5::set_number(file, kind, version);
  }

  void copy_good() {
    fs::copy_file(folder_ / "good.h5", folder_ / "a.h5", fs::copy_options::overwrite_existing);
  }

  /// Makes a.h5 from good.h5, with another last value in a column of /state.
  template <class T>
  void spoil(const std::string& column, T value) {
    copy_good();
    std::vector<T> values = numbers<T>("a.h5", "state/" + column);
    values.back() = value;
    h5::write_whole(h5::open(edit("a.h5"), "state/" + column), h5::type_of<T>(), values.data());
  }

  [[nodiscard]] fs::path parts() const {
    for (const std::string& name : folder_.names()) {
      if (name.ends_with(".parts")) return folder_ / name;
    }
    return {};
  }

  ScratchFolder folder_;
  Scenario study_ = parse_scenario(study_text);
};

}  // namespace mcsim::test
