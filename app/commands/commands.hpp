// What each command is asked to do. A command reports failure by throwing.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/commands/input.hpp"
#include "core/backend/devices.hpp"
#include "core/results/sums.hpp"
#include "core/scenario/ten_twenty.hpp"
#include "mcsim/rng/engine.hpp"

namespace mcsim::app {

struct RunCommand {
  ScenarioInput input;
  std::optional<std::filesystem::path> output;
  RunOptions options;
  /// This stands in for `options.math`, whose default depends on the result that is resumed.
  std::optional<MathMode> math;
  std::optional<Shard> shard;
  double time_limit_seconds = infinity;
  double checkpoint_seconds = 600;
  bool resume = false;
  bool force = false;
  bool quiet = false;
  bool no_mpi = false;
};

struct CheckCommand {
  ScenarioInput input;
};

struct PositionsCommand {
  ScenarioInput input;
  ScalpSystem system = ScalpSystem::ten_ten;
};

struct TraceCommand {
  ScenarioInput input;
  std::uint64_t history = 0;
  std::uint64_t point = 0;
  std::optional<std::string> source;
};

struct MergeCommand {
  std::vector<std::filesystem::path> files;
  std::filesystem::path output;
  bool force = false;
};

struct ConvertCommand {
  std::filesystem::path file;
  std::optional<std::filesystem::path> output;
  bool force = false;
};

struct ShowCommand {
  std::filesystem::path file;
  bool json = false;
  bool scenario = false;
};

struct ExampleCommand {
  std::optional<std::string> name;  ///< Without one, the examples are listed.
};

struct MaterialsCommand {
  std::string words;  ///< Only names that hold them all are listed.
};

/// The Python package starts this to look at a geometry. It is not for users.
struct LocateCommand {
  ScenarioInput input;
  bool outline = false;  ///< The first line of its input is the text of a result's scenario.
};

struct SchemaCommand {
  bool markdown = false;
};

struct DevicesCommand {};

/// A run starts this in the background to get its kernel. It is not for users.
struct CompileKernelCommand {
  static constexpr char name[] = "compile-kernel";
};

struct RngCommand {
  std::string engine = Scenario().engine;
  rng::Position position;
  std::optional<std::uint64_t> count;
  std::size_t interleave = 1;
  std::optional<Backend> backend = Backend::cpu;  ///< Nothing means a GPU if there is one.
  bool raw = false;
  bool list = false;
};

void execute(const RunCommand& command);
void execute(const CheckCommand& command);
void execute(const PositionsCommand& command);
void execute(const TraceCommand& command);
void execute(const MergeCommand& command);
void execute(const ConvertCommand& command);
void execute(const ShowCommand& command);
void execute(const ExampleCommand& command);
void execute(const MaterialsCommand& command);
void execute(const LocateCommand& command);
void execute(const SchemaCommand& command);
void execute(const DevicesCommand& command);
void execute(const CompileKernelCommand& command);
void execute(const RngCommand& command);

}  // namespace mcsim::app
