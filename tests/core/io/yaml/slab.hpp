// A small valid scenario for tests to change in one place.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "core/io/scenario_file.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::test {

inline constexpr const char* slab_text =
    "histories: 1000\n"
    "materials:\n"
    "  tissue: {mua: 1, mus: 9, g: 0.75}\n"
    "geometry:\n"
    "  layers:\n"
    "    - {material: tissue, thickness: 0.2}\n";

/// The slab with the first `old_text` replaced.
inline std::string slab_with(const std::string& old_text, const std::string& new_text) {
  std::string text = slab_text;
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

inline std::string with_tissue(const std::string& keys) {
  return slab_with("mua: 1, mus: 9, g: 0.75", keys);
}

/// The slab with `lines` added from line 7 on.
inline std::string slab_and(const std::string& lines) { return slab_text + lines + "\n"; }

inline const LayerStack& stack_of(const Scenario& scenario) {
  return std::get<LayerStack>(scenario.geometry.shape);
}

template <class Read>
testing::AssertionResult fails(Read read, const std::string& where, const std::string& cause) {
  try {
    read();
  } catch (const InputError& error) {
    const std::string message = error.what();
    if (message.starts_with(where + ": ") && message.find(cause) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "refused with: " << message;
  }
  return testing::AssertionFailure() << "accepted";
}

/// Whether `text` is refused on `line`, with `cause` in the message.
inline testing::AssertionResult refused(const std::string& text, int line,
                                        const std::string& cause) {
  return fails([&] { parse_scenario(text, "in.yaml"); }, "in.yaml:" + std::to_string(line), cause);
}

}  // namespace mcsim::test
