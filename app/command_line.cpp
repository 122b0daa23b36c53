// The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "app/commands/commands.hpp"
#include "app/text.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/io/yaml/spelling.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/parse_number.hpp"

namespace mcsim::app {
namespace {

struct Unit {
  std::string_view name;
  double seconds;
};
using Units = std::initializer_list<Unit>;

/// Numbers, each followed by one of `units`, in their order. With `all`, none may be left out.
std::optional<double> add_up(std::string_view text, Units units, bool all) {
  double seconds = 0;
  for (const auto& [name, size] : units) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    std::string_view rest = text;
    const std::optional<double> number = take_double(rest);
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    const bool is_prefix = name == "m" && (rest.starts_with("ms") || rest.starts_with("min"));
    if (number && *number >= 0 && rest.starts_with(name) && !is_prefix) {
      seconds += *number * size;
      text = rest.substr(name.size());
    } else if (all) {
      return std::nullopt;
    }
  }
  return text.empty() ? std::optional(seconds) : std::nullopt;
}

/// Seconds from "90", "11h50m", "1.5d" or "200ms", or from Slurm's "1-12:00:00", "12:00:00" or
/// "30:00". Throws InputError, in the name of `option`, unless that is a positive time.
double parse_duration(const std::string& option, const std::string& text) {
  const std::string lower = scenario_io::lower_case(text);
  for (const std::optional<double> seconds :
       {add_up(lower, {{"d", 86400}, {"h", 3600}, {"min", 60}, {"m", 60}, {"s", 1}, {"ms", 1e-3}},
               false),
        add_up(lower, {{"", 1}}, true), add_up(lower, {{":", 60}, {"", 1}}, true),
        add_up(lower, {{":", 3600}, {":", 60}, {"", 1}}, true),
        add_up(lower, {{"-", 86400}, {":", 3600}, {":", 60}, {"", 1}}, true)}) {
    if (seconds && *seconds > 0) return *seconds;
  }
  throw InputError(option,
                   "'" + text + "' is not a positive time, such as 90s, 10m, 11h50m or 11:50:00");
}

constexpr std::uint64_t max_threads = 4096;
constexpr std::uint64_t max_shards = 1'000'000;
constexpr std::uint64_t max_device = 1023;
constexpr std::uint64_t max_interleave = 65536;

using Take = std::function<void(const std::string&)>;

/// An option with one value. If it is repeated the last one counts, as a wrapper script expects.
CLI::Option* add_value(CLI::App& app, const std::string& names, const std::string& value_name,
                       const std::string& help, const Take& take) {
  return app.add_option_function<std::string>(names, take, help)
      ->type_name(value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

/// Exact to 64 bits, and written as in a scenario.
std::uint64_t whole_number(const std::string& option, const std::string& text,
                           std::uint64_t least = 0, std::uint64_t most = UINT64_MAX) {
  scenario_io::Node node;
  node.kind = scenario_io::Node::Kind::scalar;
  node.location.origin = option;
  node.key = option.substr(option.find_first_not_of('-'));
  node.text = text;
  return scenario_io::read_count(node, least, most);
}

/// `target` is an Enum or an optional one. The word `none`, if any, empties it.
template <class Enum, class Target>
void add_choice(CLI::App& app, const std::string& option, const std::string& help, Target& target,
                const std::string& none = "") {
  constexpr auto choices = words(Enum{});
  std::vector<std::string> all(choices.begin(), choices.end());
  if (!none.empty()) all.insert(all.begin(), none);
  add_value(app, option, join(all, "|"), help, [=, &target](const std::string& word) {
    const auto found = std::ranges::find(choices, word);
    if (found != choices.end()) {
      target = static_cast<Enum>(found - choices.begin());
    } else if (!none.empty() && word == none) {
      target = {};
    } else {
      throw InputError(option, "'" + word + "' is not one of " + join(all, ", "));
    }
  });
}

std::filesystem::path file_name(const std::string& where, const std::string& text) {
  if (text.empty()) throw InputError(where, "the file name is empty");
  return text;
}

void add_file(CLI::App& app, const std::string& help, std::filesystem::path& file) {
  const Take take = [&file](const std::string& text) { file = file_name("FILE", text); };
  app.add_option_function<std::string>("FILE", take, help)->type_name("")->required();
}

Override parse_setting(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw InputError("--set", "'" + setting + "' is not of the form key.path=value");
  }
  const std::string key_path = setting.substr(0, equals);
  return {key_path, setting.substr(equals + 1), "--set " + key_path};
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

std::vector<int> parse_devices(const std::string& list) {
  std::vector<int> devices;
  for (std::size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
    end = std::min(list.find(',', start), list.size());
    const std::string index = CLI::detail::trim_copy(list.substr(start, end - start));
    devices.push_back(static_cast<int>(whole_number("--devices", index, 0, max_device)));
  }
  return devices;
}

Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos)
    throw InputError("--shard", "'" + text + "' is not of the form I/N");
  const Shard shard{whole_number("--shard", text.substr(0, slash)),
                    whole_number("--shard", text.substr(slash + 1), 1, max_shards)};
  if (shard.index < shard.count) return shard;
  throw InputError("--shard", "shards are numbered from 0, so the last is " +
                                  std::to_string(shard.count - 1) + "/" +
                                  std::to_string(shard.count));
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
  add_choice<Backend>(app, "--backend", "Default: auto, a GPU if there is one", options.backend,
                      "auto");
  add_value(app, "--threads", "N", "CPU threads; default: one for each usable core",
            [&options](const std::string& text) {
              options.threads = static_cast<int>(whole_number("--threads", text, 1, max_threads));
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
              options.launch_size = whole_number("--launch-size", text, 1, max_histories);
            });
}

void add_options(CLI::App& app, RunCommand& run) {
  add_value(app, "-o,--output", "OUT.h5",
            "Default: the input's stem, in the current folder. For several runs, a folder",
            [&run](const std::string& text) { run.output = file_name("-o", text); });
  add_scenario_input(app, run.input);
  add_hardware_options(app, run.options);
  add_choice<MathMode>(app, "--math", "On a GPU: fast (default), or portable for the CPU's bits",
                       run.math);
  add_batch_options(app, run);
  app.add_flag("--force", run.force, "Replace an existing output instead of moving it to OUT.1.h5");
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
    trace.history = whole_number("--history", text, 0, max_histories - 1);
  })->required();
  add_value(app, "--source", "NAME", "Among named sources; default: the first",
            [&trace](const std::string& name) { trace.source = name; });
  add_value(app, "--point", "N", "Of a sweep, from 0, with its last key fastest; default: 0",
            [&trace](const std::string& text) { trace.point = whole_number("--point", text); });
}

void add_options(CLI::App& app, MergeCommand& merge) {
  const auto take_files = [&merge](const std::vector<std::string>& names) {
    for (const std::string& name : names) merge.files.push_back(file_name("FILES", name));
  };
  app.add_option_function<std::vector<std::string>>("FILES", take_files,
                                                    "Shards, merges or checkpoints of one scenario")
      ->type_name("")
      ->required();
  add_value(app, "-o,--output", "OUT.h5", "The joined result", [&merge](const std::string& text) {
    merge.output = file_name("-o", text);
  })->required();
  app.add_flag("--force", merge.force,
               "Replace an existing output instead of moving it to OUT.1.h5");
}

void add_options(CLI::App& app, ConvertCommand& convert) {
  add_file(app, "An input of MCML (.mci), MCX or MMC (.json), or OpenMC (.xml or a folder)",
           convert.file);
  add_value(app, "-o,--output", "OUT.yaml",
            "Default: the input's stem, in the current folder. For several runs, a folder",
            [&convert](const std::string& text) { convert.output = file_name("-o", text); });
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

void add_options(CLI::App& app, PackageCommand& package) {
  package.name = app.get_name();
  app.group("Commands of the Python package")->prefix_command()->set_help_flag();
}

void add_options(CLI::App& app, LocateCommand& locate) {
  add_scenario_input(app, locate.input);
  app.add_flag("--outline", locate.outline);
  app.group("");
}

void add_options(CLI::App& app, SchemaCommand& schema) {
  app.add_flag("--markdown", schema.markdown, "Print the reference of all keys instead");
}

void add_options(CLI::App& /*app*/, DevicesCommand& /*devices*/) {}

void add_options(CLI::App& app, RngCommand& rng) {
  const auto add_number = [&app](const std::string& option, const std::string& value_name,
                                 const std::string& help, auto& target) {
    add_value(app, option, value_name, help,
              [option, &target](const std::string& text) { target = whole_number(option, text); });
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
              rng.interleave = whole_number("--interleave", text, 1, max_interleave);
            });
  add_choice<Backend>(app, "--backend", "Default: cpu", rng.backend, "auto");
  app.add_flag("--raw", rng.raw, "Write each word as four bytes, the lowest first");
  app.add_flag("--list", rng.list, "Name the engines, and say what each guarantees");
}

template <class Kind>
void add_command(CLI::App& app, const std::string& name, const std::string& help,
                 std::optional<Command>& chosen) {
  const auto command = std::make_shared<Kind>();
  CLI::App& subcommand = *app.add_subcommand(name, help);
  add_options(subcommand, *command);
  subcommand.callback([command, &chosen] { chosen = *command; });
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

}  // namespace

void execute(const PackageCommand& command) {
  throw InputError("mcsim " + command.name,
                   "this command is part of mcsim's Python package, and this is the program alone. "
                   "In the source folder, run 'scripts/install' to add the package to the program "
                   "that you have built, or 'pip install .' to build both. Then use the mcsim "
                   "command that it installs");
}

std::optional<Command> parse_command_line(int argc, const char* const* argv) {
  CLI::App app("Monte Carlo transport on GPUs and CPUs.", "mcsim");
  app.set_version_flag("--version", "mcsim " MCSIM_VERSION);
  app.require_subcommand(0, 1);
  std::optional<Command> chosen;
  add_command<RunCommand>(app, "run", "Run a scenario and write its result", chosen);
  add_command<CheckCommand>(app, "check", "Validate a scenario and print it with every default",
                            chosen);
  add_command<PositionsCommand>(app, "positions", "Print a table of the 10-10 positions on a head",
                                chosen);
  add_command<TraceCommand>(app, "trace", "Print the events of one history", chosen);
  add_command<MergeCommand>(app, "merge", "Join shards into one result", chosen);
  add_command<ConvertCommand>(app, "convert",
                              "Rewrite an MCML, MCX, MMC or OpenMC input as a scenario", chosen);
  add_command<ShowCommand>(app, "show", "Print a result's summary and list its tallies", chosen);
  add_command<ExampleCommand>(app, "example", "Print a scenario to start from", chosen);
  add_command<MaterialsCommand>(app, "materials",
                                "List the materials and gamma sources that are built in", chosen);
  add_command<SchemaCommand>(app, "schema", "Print the JSON Schema of scenarios, for editors",
                             chosen);
  add_command<DevicesCommand>(app, "devices", "List the back ends and the devices found", chosen);
  add_command<RngCommand>(app, "rng", "Print an engine's random words", chosen);
  for (const auto& [name, help] : package_commands)
    add_command<PackageCommand>(app, name, help, chosen);
  add_command<LocateCommand>(app, "locate", "", chosen);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const auto commands = app.get_subcommands();
    const std::string program = commands.empty() ? "mcsim" : "mcsim " + commands[0]->get_name();
    throw InputError(program, std::string(error.what()) + "; see '" + program + " --help'");
  }
  if (!chosen) throw InputError("mcsim: a command is needed\n\n" + app.help());
  return chosen;
}

}  // namespace mcsim::app
