// libFuzzer's entry points. MCSIM_FUZZ_TARGET names the target, and its seeds go to the folder
// MCSIM_FUZZ_CORPUS if that is set.
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <random>

#include "core/scenario/errors.hpp"
#include "core/setup/gaps.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/fuzz/choices.hpp"
#include "tests/fuzz/target.hpp"

namespace {

using namespace mcsim;

const fuzz::Target& chosen_target() {
  const char* name = std::getenv("MCSIM_FUZZ_TARGET");
  for (const fuzz::Target* target : fuzz::targets) {
    if (name != nullptr && target->name == name) return *target;
  }
  std::cerr << "MCSIM_FUZZ_TARGET names no target; see scripts/fuzz\n";
  std::exit(2);
}

/// A number, or a pair of brackets with all between them. Empty if it finds neither.
std::string_view some_value(std::string_view text, std::minstd_rand& random) {
  text.remove_prefix(
      std::min(text.find_first_of("0123456789[{", random() % (text.size() + 1)), text.size()));
  if (!text.starts_with('[') && !text.starts_with('{')) {
    return text.substr(0, text.find_first_not_of("0123456789.e-"));
  }
  int open = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '[' || text[at] == '{') ++open;
    if ((text[at] == ']' || text[at] == '}') && --open == 0) return text.substr(0, at + 1);
  }
  return {};
}

}  // namespace

// The linker puts the second in place of mcsim::find_gap, whose rays would take nearly all the
// time.
std::optional<Gap> real_find_gap(const Scenario& scenario, std::uint64_t faces) __asm__(
    "__real__ZN5mcsim8find_gapERKNS_8ScenarioEm");
std::optional<Gap> brief_find_gap(const Scenario& scenario, std::uint64_t faces) __asm__(
    "__wrap__ZN5mcsim8find_gapERKNS_8ScenarioEm");

std::optional<Gap> brief_find_gap(const Scenario& scenario, std::uint64_t faces) {
  return real_find_gap(scenario, faces / 300);
}

extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

/// The linker puts this in place of mcsim::free_memory. With so little, any large allocation is one
/// that no reader has checked.
double __wrap__ZN5mcsim11free_memoryEv() { return 1e6; }

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* corpus = std::getenv("MCSIM_FUZZ_CORPUS");
  if (corpus == nullptr) return 0;
  int number = 0;
  for (const std::string& seed : chosen_target().seeds()) {
    test::write_file(corpus + ("/seed-" + std::to_string(++number)), seed);
  }
  return 0;
}

/// Refused inputs stay out of the corpus. They are so quick that their offspring would crowd out
/// those of the sound ones, which alone get deep.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const test::ScratchFolder folder;
  try {
    chosen_target().read({reinterpret_cast<const char*>(data), size}, folder.path());
  } catch (const InputError& refusal) {
    if (std::getenv("MCSIM_FUZZ_EXPLAIN") != nullptr) std::cerr << refusal.what() << '\n';
    return -1;
  } catch (const ScoreOverflow&) {  // NOLINT(bugprone-empty-catch): sound shards can overflow too.
  }
  return 0;
}

/// Changes of bytes seldom turn one value into another, so half of the mutations do just that.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 2 == 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string text(data, data + size);
  const std::string_view old = some_value(text, random);
  if (old.empty()) return LLVMFuzzerMutate(data, size, max_size);
  const std::string_view others[]{"{}", "[]", "null", some_value(text, random)};
  const std::string value(random() % 3 == 0
                              ? others[random() % std::size(others)]
                              : fuzz::edge_numbers[random() % std::size(fuzz::edge_numbers)]);
  text.replace(old.data() - text.data(), old.size(), value);
  return text.copy(reinterpret_cast<char*>(data), max_size);
}
}
