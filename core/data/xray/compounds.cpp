#include <memory>

#include "core/data/xray/xraylib.hpp"
#include "core/data/xray_data.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim {
namespace {

template <class Compound>
XrayProperties mixture_of(const Compound& compound, const std::string& name, double density) {
  double sum = 0;
  for (int i = 0; i < compound.nElements; ++i) sum += compound.massFractions[i];
  if (!(sum > 0)) throw InputError("'" + name + "' holds no atoms");

  XrayProperties mixture{density, {}};
  for (int i = 0; i < compound.nElements; ++i) {
    if (compound.Elements[i] > heaviest_element)
      throw InputError("'" + name + "' holds an element beyond " +
                       element_symbol(heaviest_element) + ", where the data end");
    mixture.mass_fractions[compound.Elements[i]] += compound.massFractions[i] / sum;
  }
  return mixture;
}

}  // namespace

bool has_xray_data() { return true; }

XrayProperties element_material(int z) { return {ElementDensity(z, nullptr), {{z, 1.0}}}; }

XrayProperties compound_of_formula(const std::string& formula) {
  XraylibError error;
  const std::unique_ptr<compoundData, void (*)(compoundData*)> compound(
      CompoundParser(formula.c_str(), error.out()), FreeCompoundData);
  if (!compound) {
    const std::string prefix = "Invalid chemical formula: ";
    std::string cause = error.message();
    if (cause.starts_with(prefix)) cause.erase(0, prefix.size());
    throw InputError("'" + formula + "' is not a chemical formula: " + cause);
  }
  return mixture_of(*compound, formula, 0);
}

std::vector<std::string> nist_names() {
  int count = 0;
  char** list = GetCompoundDataNISTList(&count, nullptr);
  if (list == nullptr) throw std::bad_alloc();
  std::vector<std::string> names(list, list + count);
  for (int i = 0; i < count; ++i) xrlFree(list[i]);
  xrlFree(static_cast<void*>(list));
  return names;
}

XrayProperties nist_material(const std::string& exact_name) {
  const std::unique_ptr<compoundDataNIST, void (*)(compoundDataNIST*)> compound(
      GetCompoundDataNISTByName(exact_name.c_str(), nullptr), FreeCompoundDataNIST);
  if (!compound) throw InputError("NIST lists no material named '" + exact_name + "'");
  return mixture_of(*compound, exact_name, compound->density);
}

}  // namespace mcsim
