// This is the only file that includes CLI11, which is slow to compile.
#include "app/command_line.hpp"

#include <CLI/CLI.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "app/commands/commands.hpp"
#include "app/option_values.hpp"
#include "app/text.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::app {
namespace {

constexpr std::uint64_t max_threads = 4096;
constexpr std::uint64_t max_interleave = 65536;

using Take = std::function<void(const std::string&)>;

/// An option with one value. If it is repeated the last one counts, as a wrapper script expects.
CLI::Option* add_value(CLI::App& app, const std::string& names, const std::string& value_name,
                       const std::string& help, const Take& take) {
  return app.add_option_function<std::string>(names, take, help)
      ->type_name(value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

/// An option whose value is one of `choices`. `take` gets its place among them.
void add_word(CLI::App& app, const std::string& option, const std::string& help,
              const std::vector<std::string>& choices,
              const std::function<void(std::size_t)>& take) {
  add_value(app, option, join(choices, "|"), help, [=](const std::string& word) {
    for (std::size_t place = 0; place < choices.size(); ++place) {
      if (choices[place] == word) return take(place);
    }
    throw InputError(option, "'" + word + "' is not one of " + join(choices, ", "));
  });
}

std::vector<std::string> as_strings(std::span<const std::string_view> names) {
  return {names.begin(), names.end()};
}

/// `target` is an Enum or an optional one.
template <class Enum, class Target>
void add_choice(CLI::App& app, const std::string& option, const std::string& help, Target& target) {
  add_word(app, option, help, as_strings(words(Enum{})),
           [&target](std::size_t place) { target = static_cast<Enum>(place); });
}

/// The word `auto` leaves the back end open.
void add_backend(CLI::App& app, const std::string& help, std::optional<Backend>& backend) {
  std::vector<std::string> choices = as_strings(words(Backend{}));
  choices.insert(choices.begin(), "auto");
  add_word(app, "--backend", help, choices, [&backend](std::size_t place) {
    backend = place == 0 ? std::nullopt : std::optional(static_cast<Backend>(place - 1));
  });
}

void add_output(CLI::App& app, const std::string& value_name,
                std::optional<std::filesystem::path>& output) {
  add_value(app, "-o,--output", value_name,
            "Default: the input's stem, in the current folder. For several runs, a folder",
            [&output](const std::string& text) { output = parse_file_name("-o", text); });
}

void add_force(CLI::App& app, bool& force) {
  app.add_flag("--force", force, "Replace an existing output instead of moving it to OUT.1.h5");
}

void add_file(CLI::App& app, const std::string& help, std::filesystem::path& file) {
  const Take take = [&file](const std::string& text) { file = parse_file_name("FILE", text); };
  app.add_option_function<std::string>("FILE", take, help)->type_name("")->required();
}

void add_scenario_input(CLI::App& app, ScenarioInput& input) {
  add_file(app,
           "A scenario (.yaml), or an input of MCML (.mci), MCX or MMC (.json), or OpenMC (.xml or "
           "a folder)",
           input.file);
  // CLI11 calls back in the order of declaration, so the options below win over --set.
  const auto take_settings = [&input](const CLI::results_t& settings) {
    for (const std::string& setting : settings) input.overrides.push_back(parse_setting(setting));
    return true;
  };
  app.add_option("--set", take_settings, "Change a value of the scenario; may be repeated")
      ->type_name("KEY.PATH=VALUE")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);

  const auto sets = [&input](const char* key_path, const char* option) -> Take {
    return [=, &input](const std::string& value) {
      input.overrides.push_back({key_path, value, option});
    };
  };
  add_value(app, "-n,--histories", "COUNT", "Histories to run, such as 1e7",
            sets("histories", "-n"));
  add_value(app, "--seed", "SEED", "A whole number, or 'random'", sets("rng.seed", "--seed"));
  add_value(app, "--rng", "ENGINE", "The random number engine", sets("rng.engine", "--rng"));
}

void add_batch_options(CLI::App& app, RunCommand& run) {
  app.add_flag("--resume", run.resume, "Go on from the output if it exists, and else start it");
  add_value(app, "--time-limit", "TIME", "Stop with a checkpoint before this, such as 11h50m",
            [&run](const std::string& text) {
              run.time_limit_seconds = parse_duration("--time-limit", text);
            });
  add_value(app, "--checkpoint-every", "TIME", "Default: 10m", [&run](const std::string& text) {
    run.checkpoint_seconds = parse_duration("--checkpoint-every", text);
  });
  add_value(app, "--shard", "I/N", "Run part I, from 0, of N; 'mcsim merge' joins them",
            [&run](const std::string& text) { run.shard = parse_shard(text); });
  app.add_flag("--no-mpi", run.no_mpi, "Run alone, even as one of the ranks of mpirun or srun")
      ->envname("MCSIM_NO_MPI");
}

void add_hardware_options(CLI::App& app, RunOptions& options) {
  add_backend(app, "Default: auto, a GPU if there is one", options.backend);
  add_value(app, "--threads", "N", "CPU threads; default: one for each usable core",
            [&options](const std::string& text) {
              options.threads = static_cast<int>(parse_count("--threads", text, 1, max_threads));
            });
  add_value(app, "--devices", "0,1,...|all",
            "GPUs, as 'mcsim devices' numbers them; default: the first, or all that a scheduler "
            "has allotted",
            [&options](const std::string& text) {
              options.all_devices = text == "all";
              if (!options.all_devices) options.devices = parse_devices(text);
            });
  add_choice<InstructionSet>(app, "--isa", "CPU instruction set; default: the widest",
                             options.instruction_set);
  add_choice<KernelPolicy>(app, "--kernel",
                           "On a GPU; default: auto, a general one until its own is compiled",
                           options.kernel);
  options.compiler_helper = {"/proc/self/exe", CompileKernelCommand::name};
  add_value(app, "--launch-size", "COUNT",
            "Histories handed out at a time; default: set by the rate",
            [&options](const std::string& text) {
              options.launch_size = parse_count("--launch-size", text, 1, max_histories);
            });
}

void add_options(CLI::App& app, RunCommand& run) {
  add_output(app, "OUT.h5", run.output);
  add_scenario_input(app, run.input);
  add_hardware_options(app, run.options);
  add_choice<MathMode>(app, "--math", "On a GPU: fast (default), or portable for the CPU's bits",
                       run.math);
  add_batch_options(app, run);
  add_force(app, run.force);
  app.add_flag("-q,--quiet", run.quiet, "No progress or notes; only the summary and warnings");
}

void add_options(CLI::App& app, CheckCommand& check) { add_scenario_input(app, check.input); }

void add_options(CLI::App& app, PositionsCommand& positions) {
  add_scenario_input(app, positions.input);
  add_choice<ScalpSystem>(app, "--system", "Default: 10-10", positions.system);
}

void add_options(CLI::App& app, TraceCommand& trace) {
  add_scenario_input(app, trace.input);
  app.get_option("FILE")->description("Any input of 'mcsim run', or a result (.h5)");
  add_value(app, "--history", "N", "Its number, from 0", [&trace](const std::string& text) {
    trace.history = parse_count("--history", text, 0, max_histories - 1);
  })->required();
  add_value(app, "--source", "NAME", "Among named sources; default: the first",
            [&trace](const std::string& name) { trace.source = name; });
  add_value(app, "--point", "N", "Of a sweep, from 0, with its last key fastest; default: 0",
            [&trace](const std::string& text) { trace.point = parse_count("--point", text); });
}

void add_options(CLI::App& app, MergeCommand& merge) {
  const auto take_files = [&merge](const std::vector<std::string>& names) {
    for (const std::string& name : names) merge.files.push_back(parse_file_name("FILES", name));
  };
  app.add_option_function<std::vector<std::string>>("FILES", take_files,
                                                    "Shards, merges or checkpoints of one scenario")
      ->type_name("")
      ->required();
  add_value(app, "-o,--output", "OUT.h5", "The joined result", [&merge](const std::string& text) {
    merge.output = parse_file_name("-o", text);
  })->required();
  add_force(app, merge.force);
}

void add_options(CLI::App& app, ConvertCommand& convert) {
  add_file(app, "An input of MCML (.mci), MCX or MMC (.json), or OpenMC (.xml or a folder)",
           convert.file);
  add_output(app, "OUT.yaml", convert.output);
  app.add_flag("--force", convert.force, "Replace existing files");
}

void add_options(CLI::App& app, ShowCommand& show) {
  add_file(app, "A result of 'mcsim run'", show.file);
  CLI::Option* json = app.add_flag("--json", show.json, "Print JSON, for scripts");
  app.add_flag("--scenario", show.scenario, "Print only the scenario that it ran")->excludes(json);
}

void add_options(CLI::App& app, ExampleCommand& example) {
  add_value(app, "NAME", "", "Without one, they are listed",
            [&example](const std::string& name) { example.name = name; });
}

void add_options(CLI::App& app, MaterialsCommand& materials) {
  const auto take = [&materials](const std::vector<std::string>& words) {
    materials.words = join(words, " ");
  };
  app.add_option_function<std::vector<std::string>>("WORD", take, "List only names that hold it")
      ->type_name("");
}

void add_options(CLI::App& app, LocateCommand& locate) {
  add_scenario_input(app, locate.input);
  app.add_flag("--outline", locate.outline);
}

void add_options(CLI::App& app, SchemaCommand& schema) {
  app.add_flag("--markdown", schema.markdown, "Print the reference of all keys instead");
}

void add_options(CLI::App& /*app*/, DevicesCommand& /*devices*/) {}

void add_options(CLI::App& /*app*/, CompileKernelCommand& /*compile*/) {}

void add_options(CLI::App& app, RngCommand& rng) {
  const auto add_number = [&app](const std::string& option, const std::string& value_name,
                                 const std::string& help, auto& target) {
    add_value(app, option, value_name, help,
              [option, &target](const std::string& text) { target = parse_count(option, text); });
  };
  add_value(app, "--engine", "ENGINE", "Default: " + rng.engine,
            [&rng](const std::string& name) { rng.engine = name; });
  add_number("--seed", "SEED", "Used as it is, where a run hashes it; default: 0",
             rng.position.seed);
  add_number("--subsequence", "INDEX", "The stream; default: 0", rng.position.subsequence);
  add_number("--offset", "COUNT", "Words to skip in the stream; default: 0", rng.position.offset);
  add_number("--count", "COUNT", "Words to print; default: 10, or no end with --raw", rng.count);
  add_value(app, "--interleave", "K", "Take a word in turn from K neighbouring subsequences",
            [&rng](const std::string& text) {
              rng.interleave = parse_count("--interleave", text, 1, max_interleave);
            });
  add_backend(app, "Default: cpu", rng.backend);
  app.add_flag("--raw", rng.raw, "Write each word as four bytes, the lowest first");
  app.add_flag("--list", rng.list, "Name the engines, and say what each guarantees");
}

/// The options are read into `command`, which runs once all the arguments have been accepted. A
/// command with no help is hidden.
template <class Command>
void add_command(CLI::App& app, const std::string& name, const std::string& help,
                 Command& command) {
  CLI::App& subcommand = *app.add_subcommand(name, help);
  if (help.empty()) subcommand.group("");
  add_options(subcommand, command);
  subcommand.callback([&command] { execute(command); });
}

/// python/mcsim/commands/__init__.py has the same list.
constexpr std::pair<const char*, const char*> package_commands[]{
    {"view", "Draw a scenario before it runs, and print its volumes and masses"},
    {"plot", "Draw a result's tallies"},
    {"report", "Write a result as one HTML page"},
    {"export", "Write tallies as CSV, NIfTI, VTKHDF, SNIRF or MATLAB files"},
    {"compare", "Say whether two results agree within their errors"},
    {"fit", "Fit keys of a scenario to a measurement"},
    {"mesh", "Convert tetrahedra to a file that scenarios can name"}};

/// The program lists such a command in its help, but can only say how to install it.
void add_package_command(CLI::App& app, const std::string& name, const std::string& help) {
  CLI::App& subcommand = *app.add_subcommand(name, help);
  subcommand.group("Commands of the Python package")->prefix_command()->set_help_flag();
  subcommand.callback([name] {
    throw InputError("mcsim " + name,
                     "this command is part of mcsim's Python package, and this is the program "
                     "alone. In the source folder, run 'scripts/install' to add the package to the "
                     "program that you have built, or 'pip install .' to build both. Then use the "
                     "mcsim command that it installs");
  });
}

struct AllCommands {
  RunCommand run;
  CheckCommand check;
  PositionsCommand positions;
  TraceCommand trace;
  MergeCommand merge;
  ConvertCommand convert;
  ShowCommand show;
  ExampleCommand example;
  MaterialsCommand materials;
  SchemaCommand schema;
  DevicesCommand devices;
  RngCommand rng;
  LocateCommand locate;
  CompileKernelCommand compile_kernel;
};

void add_commands(CLI::App& app, AllCommands& all) {
  add_command(app, "run", "Run a scenario and write its result", all.run);
  add_command(app, "check", "Validate a scenario and print it with every default", all.check);
  add_command(app, "positions", "Print a table of the 10-10 positions on a head", all.positions);
  add_command(app, "trace", "Print the events of one history", all.trace);
  add_command(app, "merge", "Join shards into one result", all.merge);
  add_command(app, "convert", "Rewrite an MCML, MCX, MMC or OpenMC input as a scenario",
              all.convert);
  add_command(app, "show", "Print a result's summary and list its tallies", all.show);
  add_command(app, "example", "Print a scenario to start from", all.example);
  add_command(app, "materials", "List the materials and gamma sources that are built in",
              all.materials);
  add_command(app, "schema", "Print the JSON Schema of scenarios, for editors", all.schema);
  add_command(app, "devices", "List the back ends and the devices found", all.devices);
  add_command(app, "rng", "Print an engine's random words", all.rng);
  for (const auto& [name, help] : package_commands) add_package_command(app, name, help);
  add_command(app, "locate", "", all.locate);
  add_command(app, CompileKernelCommand::name, "", all.compile_kernel);
}

}  // namespace

void execute_command_line(int argc, const char* const* argv) {
  CLI::App app("Monte Carlo transport on GPUs and CPUs.", "mcsim");
  app.set_version_flag("--version", "mcsim " MCSIM_VERSION);
  app.require_subcommand(0, 1);
  AllCommands commands;
  add_commands(app, commands);
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty())
      throw InputError("mcsim: a command is needed\n\n" + app.help());
  } catch (const CLI::Success& request) {
    app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    const std::string program = chosen.empty() ? "mcsim" : "mcsim " + chosen[0]->get_name();
    throw InputError(program, std::string(error.what()) + "; see '" + program + " --help'");
  }
}

}  // namespace mcsim::app
