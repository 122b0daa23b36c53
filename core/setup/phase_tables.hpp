// The tables from which kernels draw the scattering angles of light.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/setup/views.hpp"

namespace mcsim {

/// Gathers the tabulated phase functions of all materials and bands, and keeps each only once. A
/// table is an alias table over the steps of the angle, so a kernel draws from it with one uniform.
class PhaseTables {
 public:
  /// Polarised light also needs the scattering matrix at each step.
  explicit PhaseTables(bool with_matrices) : with_matrices_(with_matrices) {}

  /// Returns OpticalMedium::g_or_table, or nothing for Henyey and Greenstein's function, which
  /// needs no table.
  std::optional<float> add(const Phase& phase);

  /// Copies the tables to the store, and points `optical` at them.
  void keep(Optical& optical, TableStore& store) const;

 private:
  void tabulate(const Phase& phase);

  bool with_matrices_;
  std::map<const void*, std::size_t> numbers_;
  std::vector<PhaseSlot> slots_;
  std::vector<float> densities_, f44_;
  std::vector<MatrixEntry<float>> entries_;
};

}  // namespace mcsim
