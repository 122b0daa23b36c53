// What each command is asked to do. A command reports failure by throwing.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/backend/devices.hpp"
#include "core/io/scenario_file.hpp"
#include "core/results/sums.hpp"
#include "core/scenario/ten_twenty.hpp"
#include "mcsim/rng/engine.hpp"

namespace mcsim::app {

struct ScenarioInput {
  std::filesystem::path file;
  std::vector<Override> overrides;
};

struct RunCommand {
  ScenarioInput input;
  std::optional<std::filesystem::path> output;
  RunOptions options;
  /// In place of that of `options`, because its default depends on the run.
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
  std::optional<std::string> name;  ///< If empty, they are listed.
};

struct MaterialsCommand {
  std::string words;  ///< Only names that hold them all are listed.
};

/// One that the Python package does, and that this program can only point to.
struct PackageCommand {
  std::string name;
};

/// What the Python package starts to look at a geometry. It is not for users.
struct LocateCommand {
  ScenarioInput input;
  bool outline = false;  ///< The first line of its input is the text of a result's scenario.
};

struct SchemaCommand {
  bool markdown = false;
};

struct DevicesCommand {};

/// What a run starts in the background to get its kernel. It is not for users.
struct CompileKernelCommand {
  static constexpr char name[] = "compile-kernel";
};

struct RngCommand {
  std::string engine = Scenario().engine;
  rng::Position position;
  std::optional<std::uint64_t> count;
  std::size_t interleave = 1;
  std::optional<Backend> backend = Backend::cpu;  ///< If empty, a GPU if there is one.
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
void execute(const PackageCommand& command);
void execute(const LocateCommand& command);
void execute(const SchemaCommand& command);
void execute(const DevicesCommand& command);
void execute(const CompileKernelCommand& command);
void execute(const RngCommand& command);

using Command =
    std::variant<RunCommand, CheckCommand, PositionsCommand, TraceCommand, MergeCommand,
                 ConvertCommand, ShowCommand, ExampleCommand, SchemaCommand, DevicesCommand,
                 RngCommand, MaterialsCommand, PackageCommand, LocateCommand>;

/// Gives nothing once it has answered --help or --version. Throws InputError on bad usage.
std::optional<Command> parse_command_line(int argc, const char* const* argv);

}  // namespace mcsim::app
