#include "core/data/xray/atom.hpp"
#include "core/data/xray_data.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim {
namespace {

[[noreturn]] void refuse_xrays() {
  throw InputError(
      "this build has no X-ray data; install libxrl-dev and python-fisx-common (from conda-forge: "
      "xraylib and fisx) and build again");
}

}  // namespace

bool has_xray_data() { return false; }
XrayProperties element_material(int /*z*/) { refuse_xrays(); }
XrayProperties compound_of_formula(const std::string& /*formula*/) { refuse_xrays(); }
std::vector<std::string> nist_names() { refuse_xrays(); }
XrayProperties nist_material(const std::string& /*exact_name*/) { refuse_xrays(); }

std::string_view xcom_text() { refuse_xrays(); }
double atomic_weight(int /*z*/) { refuse_xrays(); }
AtomicFactors atomic_factors(int /*z*/, double /*transfer*/) { refuse_xrays(); }
std::vector<ElectronShell> electron_shells(int /*z*/) { refuse_xrays(); }
std::vector<double> shell_edges(int /*z*/) { refuse_xrays(); }
std::vector<EmissionLine> emission_lines(int /*z*/, std::size_t /*deepest_open*/,
                                         double /*energy*/) {
  refuse_xrays();
}

}  // namespace mcsim
