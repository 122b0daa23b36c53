#include "core/backend/compiler/kernel_source.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "mcsim/rng/catalogue.hpp"

namespace mcsim {
namespace {

struct StreamType {
  std::string_view engine, header, type;
};

/// The vendors' libraries are not at hand at run time. Our own code gives the same words from the
/// same states, and their Philox engines are ours word for word.
constexpr std::array stream_types{
    StreamType{"xoshiro128pp", "xoshiro", "XoshiroStream<float>"},
    StreamType{"philox", "philox", "PhiloxStream<float>"},
    StreamType{"curand-philox", "philox", "PhiloxStream<float>"},
    StreamType{"rocrand-philox", "philox", "PhiloxStream<float>"},
    StreamType{"curand-xorwow", "curand_xorwow", "gpu::EngineStream<rng::CurandXorwow>"},
    StreamType{"rocrand-xorwow", "rocrand_xorwow", "gpu::EngineStream<rng::RocrandXorwow>"},
    StreamType{"curand-mrg32k3a", "curand_mrg32k3a", "gpu::EngineStream<rng::CurandMrg32k3a>"},
    StreamType{"rocrand-mrg32k3a", "rocrand_mrg32k3a", "gpu::EngineStream<rng::RocrandMrg32k3a>"},
};

/// Each known tally is code of its own, so past this many the kernel reads them at run time.
constexpr std::size_t most_known_tallies = 16;

/// The most threads in a block that leave each enough registers. Spills are dear, since they share
/// what cache the tallies leave.
int threads_for(std::string_view physics, std::string_view geometry, std::uint32_t features,
                bool has_large_engine, bool pools_points) {
  const auto has_any = [&](std::uint32_t wanted) { return (features & wanted) != 0; };
  const bool is_layers = geometry == Layers::type_name;
  const bool is_simple = is_layers || geometry == Voxels::type_name;
  const bool is_small = physics == Optical::type_name && is_simple && !has_large_engine &&
                        !has_any(feature::branching | feature::ledger | feature::birefringence);
  if (has_any(feature::cameras)) {
    if (!is_simple && has_any(feature::mueller)) return 512;
    if (!is_small || has_any(feature::polarisation)) return 640;
    return is_layers ? 896 : 768;
  }
  if (has_any(feature::mueller) || physics == ContinuousNeutron::type_name) return 640;
  if (!is_small || pools_points) return 768;
  return is_layers && !has_any(feature::polarisation) ? 1024 : 896;
}

/// Writes a type in the place of AnyTallies.
void write_known_tallies(std::ostream& out, const TallyLists& tallies) {
  out << "struct KnownTallies {\n  static constexpr bool are_known = true;\n"
      << "  static constexpr std::uint32_t count(EventKind kind) {\n";
  for (std::uint32_t kind = 0; kind < event_kinds; ++kind)
    out << "    if (kind == EventKind{" << kind << "}) return " << tallies[kind].size() << ";\n";
  out << "    return 0;\n  }\n"
      << "  static constexpr TallyForm form(EventKind kind, std::uint32_t number) {\n";
  for (std::uint32_t kind = 0; kind < event_kinds; ++kind) {
    for (std::size_t number = 0; number < tallies[kind].size(); ++number) {
      // Naming every member makes a new one an error here.
      const auto& [score, layout, filter_count, uneven, axes, quanta_per_weight, counts_particles,
                   is_bounded, is_framed, is_by_region, looks_up_media, encloses, estimators] =
          tallies[kind][number].form;
      const auto& [samples_collisions, is_of_collisions, takes_likely_ends, is_spread] = estimators;
      out << "    if (kind == EventKind{" << kind << "} && number == " << number << ") return {"
          << score << ", Layout{" << static_cast<int>(layout) << "}, " << filter_count << ", "
          << uneven << ", " << axes << "U, " << std::hexfloat << quanta_per_weight << "F, "
          << std::boolalpha << counts_particles << ", " << is_bounded << ", " << is_framed << ", "
          << is_by_region << ", " << looks_up_media << ", " << encloses << ", {"
          << samples_collisions << ", " << is_of_collisions << ", " << takes_likely_ends << ", "
          << is_spread << "}};\n";
    }
  }
  out << "    return {};\n  }\n};\n";
}

}  // namespace

std::optional<KernelSource> kernel_source(const AnyProblem& problem, const TallyLists& tallies,
                                          std::uint32_t features, MathMode math) {
  const auto [physics, geometry, engine] = std::visit(
      []<class Physics, class Geometry>(const Problem<Physics, Geometry>& one) {
        return std::tuple(Physics::type_name, Geometry::type_name, one.streams.engine);
      },
      problem);
  const auto* const stream =
      std::ranges::find(stream_types, rng::engines()[engine].name, &StreamType::engine);
  if (stream == stream_types.end()) return std::nullopt;

  const bool pools_points =
      std::ranges::any_of(tallies[static_cast<std::size_t>(EventKind::flight)],
                          [](const TallyView& tally) { return tally.form.may_pool_points(); });
  const int threads =
      threads_for(physics, geometry, features, stream->type.starts_with("gpu::"), pools_points);
  std::size_t tally_count = 0;
  for (const std::vector<TallyView>& list : tallies) tally_count += list.size();
  const bool knows_tallies = tally_count <= most_known_tallies;

  std::ostringstream out;
  out.imbue(std::locale::classic());
  std::visit(
      [&](const auto& any) {
        if constexpr (requires { any.geometry.forms_held; })
          out << "#define MCSIM_SOLID_FORMS " << any.geometry.forms_held << "U\n";
      },
      problem);
  out << "#include \"core/backend/gpu/engine_stream.hpp\"\n"
      << "#include \"core/backend/gpu/kernel.hpp\"\n"
      << "#include \"mcsim/rng/" << stream->header << ".hpp\"\nusing namespace mcsim;\n";
  if (knows_tallies) write_known_tallies(out, tallies);
  out << "using Exact = Description<Problem<" << physics << ", " << geometry << ">, "
      << (math == MathMode::fast ? "FastMath, " : "PortableMath, ") << stream->type << ", "
      << features << "U, " << features << "U, " << (knows_tallies ? "KnownTallies" : "AnyTallies")
      << ">;\nstatic_assert(sizeof(Track<float, Exact>) <= gpu::most_compiled_track_bytes);\n"
      << "extern \"C\" __global__ void __launch_bounds__(" << threads << ", 1)\n"
      << "transport(MCSIM_KERNEL_CONSTANT Exact::Problem problem,\n"
      << "          MCSIM_KERNEL_CONSTANT gpu::KernelArguments arguments) {\n"
      << "  gpu::run_block<Exact, " << threads << ">(problem, arguments);\n}\n";
  return KernelSource{out.str(), threads};
}

}  // namespace mcsim
