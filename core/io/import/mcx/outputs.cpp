// MCX makes its Jacobians by replaying saved photons, or from the product of two fluences. Here
// each comes from a fresh run with a `jacobian` tally, which needs no earlier one.
#include "core/io/import/mcx/outputs.hpp"

#include <algorithm>

namespace mcsim::mcx {
namespace {

enum Tallies : unsigned { fluence = 1, absorption = 2, by_mua = 4, by_mus = 8 };

struct OutputType {
  char letter;
  std::string_view name;  ///< As pmcx and MCXLAB spell it.
  unsigned tallies;       ///< None if we lack the quantity.
  std::string_view note{};
};

constexpr std::string_view scatterings =
    "the mean number of scatterings in a voxel is its mus times 'jacobian' less 'jacobian_mus'";
constexpr std::string_view exact =
    "this gives the exact derivative of -ln(reading), where MCX's is that of the reading itself, "
    "from the product of two fluences";
constexpr std::string_view reduced =
    "this gives the exact derivative of -ln(reading), where MCX's is that of the reading itself, "
    "from the product of two fluences; divide 'jacobian_mus' by 1 - g for that by mus'";
constexpr std::string_view by_time = "a Jacobian that is weighted by the time of flight";
constexpr std::string_view by_diffusion = "a Jacobian of the diffusion coefficient";

constexpr auto output_types =
    std::to_array<OutputType>({{'x', "flux", fluence},
                               {'f', "fluence", fluence},
                               {'e', "energy", absorption},
                               {'l', "length", fluence},
                               {'j', "jacobian", by_mua},
                               {'j', "wl", by_mua},
                               {'p', "wp", by_mua | by_mus, scatterings},
                               {'p', "nscat", by_mua | by_mus, scatterings},
                               {'r', "rf", by_mua},
                               {'s', "rfmus", by_mua | by_mus},
                               {'a', "adjoint", by_mua, exact},
                               {'u', "adjoint_mus", by_mus, exact},
                               {'v', "adjoint_musp", by_mus, reduced},
                               {'q', "adjoint_mua_musp", by_mua | by_mus, reduced},
                               {'m', "wm", 0, "momentum transfer in each voxel"},
                               {'t', "wltof", 0, by_time},
                               {'b', "wptof", 0, by_time},
                               {'d', "adjoint_dcoeff", 0, by_diffusion},
                               {'w', "adjoint_mua_d", 0, by_diffusion}});

/// MCX itself reads only the first letter.
const OutputType& output_type(const Value& root) {
  const std::optional<Value> given = root.find_in("Session", "OutputType");
  if (!given) return output_types.front();
  const std::string word = given->word();
  auto found = std::ranges::find(output_types, word, &OutputType::name);
  if (found == output_types.end())
    found = std::ranges::find(output_types, word[0], &OutputType::letter);
  if (found == output_types.end())
    given->fail("'" + given->text() + "' is not one of MCX's outputs");
  if (found->tallies == 0)
    given->fail("the output '" + given->text() + "', " + std::string(found->note) +
                ", is not supported");
  return *found;
}

/// Returns whether there are any.
bool translate_all_detectors(const Value& root, const Domain& domain, Translation& translation) {
  const std::optional<Value> spheres = root.require("Optode").find("Detector");
  const std::vector<std::size_t> faces = detecting_faces(root);
  if (spheres) {
    translate_detectors(*spheres, first_corner(root), domain.voxel_size, translation);
  } else if (!faces.empty()) {
    translation.add(root.where(), "detectors:");
  }
  for (const std::size_t face : faces) {
    translation.add(root.find_in("Session", "BCFlags")->where(),
                    "  " + std::string(face_names[face]) + ": {face: " + face_names[face] + "}");
  }
  return spheres || !faces.empty();
}

/// The letter I asks for each detected photon's Stokes vector. MCX also takes the letters as bits.
void translate_saved_stokes(const Value& root, Translation& translation) {
  constexpr unsigned stokes_bit = 128;
  const std::optional<Value> mask = root.find_in("Session", "SaveDataMask");
  if (!mask || !root.flag_in("Session", "DoPartialPath", true)) return;
  if (mask->is_text() ? mask->word().find('i') != std::string::npos
                      : (mask->whole_number(0, 2 * stokes_bit - 1) & stokes_bit) != 0)
    translation.add(mask->where(), "records: true");
}

class TallyTranslator {
 public:
  TallyTranslator(const Value& root, const Gates& gates, Translation& translation)
      : root_(root), gates_(gates), translation_(translation), type_(output_type(root)) {
    const std::optional<Value> given = root.require("Optode").require("Source").find("Frequency");
    if (given && given->number() != 0)
      frequency_ = ", frequency: " + yaml_number(given->number() / 1e6);
  }

  void translate(bool has_detectors, bool is_polarised) {
    const std::optional<Value> seed = root_.find_in("Session", "RNGSeed");
    const bool is_replay = seed && seed->is_text();
    const bool is_rf = type_.letter == 'r' || type_.letter == 's';
    if (is_rf && frequency_.empty()) place().fail("this output needs a Frequency in Optode.Source");
    // A replay ignores the frequency unless its output is one of the two that have it.
    if (!is_rf && !is_adjoint(root_) && (is_replay || type_.tallies >= by_mua)) frequency_.clear();
    unsigned tallies = type_.tallies;
    // Without saved photons, MCX takes any frequency to ask for the complex fluence.
    if (!frequency_.empty() && !is_replay && (type_.letter == 'r' || tallies < by_mua))
      tallies = fluence | (has_detectors ? tallies & by_mua : 0);
    if (root_.flag_in("Session", "DoSaveVolume", true)) add_volumes(tallies, has_detectors);
    if (root_.flag_in("Session", "DoSaveRef", false)) add("escape", "escape", bins("t"));
    if (has_detectors && !frequency_.empty())
      add("reading", "reading", "{" + frequency_.substr(2) + "}");
    if (has_detectors && is_polarised) add("stokes", "reading, basis: xy", "{stokes: all}");
    if (is_replay) {
      seed->warn("this file of photons is not read: all are simulated afresh" +
                 std::string(tallies < by_mua ? ", and the undetected ones count too" : ""));
    }
  }

 private:
  [[nodiscard]] Value place() const {
    return root_.find_in("Session", "OutputType").value_or(root_.require("Forward"));
  }

  /// `gated` names the axis that the gates are on, if any is.
  [[nodiscard]] std::string bins(const std::string& gated) const {
    const std::string more =
        frequency_ +
        (gates_.is_whole_time || gated.empty() ? "" : ", " + gated + ": " + gates_.bins);
    return more.empty() ? "voxels" : "{voxels: all" + more + "}";
  }

  void add(const std::string& name, const std::string& score, const std::string& axes) {
    const std::string where = root_.require("Forward").where();
    if (!std::exchange(has_any_, true)) translation_.add(where, "tallies:");
    translation_.add(where, "  " + name + ": {score: " + score + ", bins: " + axes + "}");
  }

  void add_volumes(unsigned tallies, bool has_detectors) {
    if (tallies >= by_mua && !has_detectors) place().fail("a Jacobian needs at least one detector");
    if (!type_.note.empty()) place().warn(std::string(type_.note));
    if ((tallies & fluence) != 0) add("fluence", "fluence", bins("t"));
    if ((tallies & absorption) != 0) add("absorption", "absorption", bins("t"));
    // An adjoint output sums over the gates, and a modulated reading is one of all times.
    const std::string arrival = is_adjoint(root_) || !frequency_.empty() ? "" : "arrival";
    if ((tallies & by_mua) != 0) add("jacobian", "jacobian", bins(arrival));
    if ((tallies & by_mus) != 0) add("jacobian_mus", "jacobian, of: mus", bins(arrival));
  }

  const Value& root_;
  const Gates& gates_;
  Translation& translation_;
  const OutputType& type_;
  std::string frequency_;  ///< Empty, or a comma and its entry in `bins`.
  bool has_any_ = false;
};

}  // namespace

bool is_adjoint(const Value& root) { return output_type(root).name.starts_with("adjoint"); }

void translate_outputs(const Value& root, const Domain& domain, const Gates& gates,
                       Translation& translation) {
  const bool has_detectors = translate_all_detectors(root, domain, translation);
  if (has_detectors)
    translation.add(root.require("Forward").where(), "detector_times: " + gates.bins);
  if (has_detectors && domain.is_polarised()) translate_saved_stokes(root, translation);
  TallyTranslator(root, gates, translation).translate(has_detectors, domain.is_polarised());
}

}  // namespace mcsim::mcx
