// The file of one thermal scattering law.
#include <algorithm>

#include "core/io/nuclear/data_file.hpp"
#include "core/io/nuclear/library.hpp"

namespace mcsim::nuclear {
namespace {

class ThermalReader {
 public:
  ThermalData read(hid_t top, const std::string& label) && {
    law_.nuclides = h5::get_padded_texts(top, "nuclides");
    law_.highest = in_.attribute(top, "energy_max") * kev_per_ev;
    expect(law_.highest > 1e-7 && law_.highest < 1, "its highest energy cannot be right");
    law_.temperature = in_.single(h5::open(top, "kTs"), label) / boltzmann;
    const h5::Handle data = h5::open(top, label);
    read_inelastic(h5::open(data, "inelastic"));
    if (h5::has_child(data, "elastic")) {
      const h5::Handle elastic = h5::open(data, "elastic");
      read_elastic_cross_section(elastic, "xs", true);
      read_elastic_angles(h5::open(elastic, "distribution"), true);
    }
    law_.checksum = in_.checksum();
    return std::move(law_);
  }

 private:
  /// The dataset has these `leading` lengths, and then a row of cosines.
  CosineRows read_cosines(hid_t dataset, const Extents& leading) {
    Extents shape = h5::shape_of(dataset);
    expect(shape.size() == leading.size() + 1 && shape.back() > 0 &&
               std::equal(leading.begin(), leading.end(), shape.begin()),
           "a table of cosines has the wrong shape");
    const std::vector<double> values = in_.numbers(dataset);
    return {shape.back(), {values.begin(), values.end()}};
  }

  void read_listed(hid_t group) {
    const h5::Handle dataset = h5::open(group, "energy_out");
    const Extents shape = h5::shape_of(dataset);
    law_.incident.assign(law_.inelastic.xs.begin(), law_.inelastic.xs.end());
    law_.is_skewed = in_.single(group, "skewed") != 0;
    expect(shape.size() == 2 && shape[0] == law_.incident.size() && shape[0] > 1 &&
               shape[1] > (law_.is_skewed ? 4U : 0U),
           "its outgoing energies have the wrong shape");
    for (const double energy : in_.numbers(dataset))
      law_.listed_energies.push_back(static_cast<float>(std::clamp(energy * kev_per_ev, 0.0, 1.0)));
    law_.cosines = read_cosines(h5::open(group, "mu_out"), shape);
  }

  void read_spectra(hid_t group) {
    TabulatedRows rows = in_.rows(group, "energy_out", 5, kev_per_ev);
    law_.spectra = std::move(rows.densities);
    for (const Densities::Row& row : law_.spectra.rows) law_.incident.push_back(row.incident);
    const Columns cosines = in_.columns(h5::open(group, "mu"), 1);
    const std::size_t length = law_.cosines.length = cosines.length / rows.columns.length;
    expect(length > 0 && cosines.length % rows.columns.length == 0 && law_.incident.front() > 0,
           "its outgoing energies do not all have as many cosines");
    law_.cosines.values.reserve(length * rows.sources.size());
    for (const std::size_t entry : rows.sources) {
      for (std::size_t place = 0; place < length; ++place)
        law_.cosines.values.push_back(static_cast<float>(cosines.at(0, entry * length + place)));
    }
  }

  void read_inelastic(hid_t group) {
    law_.inelastic = in_.function(group, "xs");
    const h5::Handle distribution = h5::open(group, "distribution");
    const std::string type = text_of(distribution, "type");
    if (type == "incoherent_inelastic_discrete") return read_listed(distribution);
    if (type != "incoherent_inelastic") throw h5::Error("the law '" + type + "' is not supported");
    read_spectra(distribution);
  }

  void read_elastic_cross_section(hid_t group, const std::string& name, bool may_be_sum) {
    const h5::Handle object = h5::open(group, name);
    const std::string type = text_of(object, "type");
    if (type == "Sum" && may_be_sum) {
      for (const char* part : {"func_1", "func_2"}) read_elastic_cross_section(object, part, false);
    } else if (type == "CoherentElastic") {
      const Columns table = in_.columns(object, 2);
      for (std::size_t edge = 0; edge < table.length; ++edge)
        law_.bragg.add(static_cast<float>(table.at(0, edge) * kev_per_ev),
                       std::clamp(table.at(1, edge) * kev_per_ev, 0.0, 1e6));
      expect(std::ranges::is_sorted(law_.bragg.xs) && law_.bragg.xs.front() > 0,
             "its Bragg edges do not rise");
    } else if (type == "IncoherentElastic") {
      const std::vector<double> both = in_.numbers(object);
      expect(both.size() == 2 && both[0] >= 0 && both[1] > 0,
             "its incoherent elastic scattering cannot be right");
      law_.bound_cross_section = both[0];
      law_.debye_waller = both[1] / kev_per_ev;
    } else {
      law_.incoherent = in_.function(group, name);
    }
  }

  void read_elastic_angles(hid_t group, bool may_be_mixed) {
    const std::string type = text_of(group, "type");
    if (type == "mixed_elastic" && may_be_mixed) {
      read_elastic_angles(h5::open(group, "incoherent"), false);
    } else if (type == "incoherent_elastic") {
      law_.debye_waller = std::max(in_.single(group, "debye_waller"), 1e-9) / kev_per_ev;
    } else if (type == "incoherent_elastic_discrete") {
      expect(law_.incoherent.xs.size() > 1, "its elastic cosines have no energies");
      law_.elastic_cosines = read_cosines(h5::open(group, "mu_out"), {law_.incoherent.xs.size()});
    } else if (type != "coherent_elastic") {
      throw h5::Error("the law '" + type + "' is not supported");
    }
  }

  DataReader in_;
  ThermalData law_;
};

}  // namespace

ThermalData read_thermal_file(const std::filesystem::path& file, const std::string& name,
                              const std::string& label) {
  ThermalData law =
      reading_data(file, name, [&](hid_t top) { return ThermalReader().read(top, label); });
  law.name = name;
  return law;
}

}  // namespace mcsim::nuclear
