#include "core/io/hdf5/state/chains.hpp"

#include <cmath>

namespace mcsim {
namespace {

h5::Table chain_table() {
  return {"state", "chain", {h5::column("chain_generations"), h5::column("chain_sites")}};
}
h5::Table generation_table() {
  return {"state",
          "generation",
          {h5::column<double>("generation_k"), h5::column<double>("generation_entropy", "bit")}};
}
h5::Table site_table(const std::string& length = h5::dimensionless) {
  return {"state",
          "site",
          {h5::column<float>("site_x", length), h5::column<float>("site_y", length),
           h5::column<float>("site_z", length), h5::column<std::uint32_t>("site_medium"),
           h5::column<float>("site_neutrons")}};
}

bool is_possible_site(const FissionSite<float>& site, std::size_t parents) {
  return std::isfinite(site.point.x) && std::isfinite(site.point.y) &&
         std::isfinite(site.point.z) && site.parent < parents && std::isfinite(site.neutrons);
}

}  // namespace

ChainWriter::ChainWriter(hid_t group, const Scenario& study, h5::ChunkWriter& chunks)
    : chains_(group, chain_table(), chunks),
      generations_(group, generation_table(), chunks),
      sites_(group, site_table(study.length_unit.name), chunks) {}

void ChainWriter::add(const FissionChain& chain) {
  chains_.add(std::uint64_t{chain.k.size()}, std::uint64_t{chain.sites.size()});
  for (std::size_t index = 0; index < chain.k.size(); ++index) {
    generations_.add(chain.k[index], chain.entropy.at(index));
  }
  sites_.append(chain.sites.size(),
                [&](std::uint64_t first, std::uint64_t count, h5::Rows& rows, std::uint64_t at) {
                  for (const auto& site : std::span(chain.sites).subspan(first, count)) {
                    rows.cells<float>(0)[at] = site.point.x;
                    rows.cells<float>(1)[at] = site.point.y;
                    rows.cells<float>(2)[at] = site.point.z;
                    rows.cells<std::uint32_t>(3)[at] = site.parent;
                    rows.cells<float>(4)[at] = site.neutrons;
                    ++at;
                  }
                });
}

void ChainWriter::finish() {
  for (auto* table : {&chains_, &generations_, &sites_}) table->finish();
}

bool has_chains(hid_t root) { return h5::has_child(h5::open(root, "state"), "chain"); }

std::vector<SavedChain> read_saved_chains(hid_t root, std::uint64_t cases) {
  if (h5::count_rows(root, chain_table()) != cases) {
    throw h5::Error("/state does not have a fission chain for each case");
  }
  const h5::Rows chains = h5::read_rows(root, chain_table());
  RowCursor generations(h5::count_rows(root, generation_table()));
  RowCursor sites(h5::count_rows(root, site_table()));
  std::vector<SavedChain> all(cases);
  for (std::uint64_t row = 0; row < cases; ++row) {
    all[row] = {generations.take(chains.cells(0)[row]), sites.take(chains.cells(1)[row])};
  }
  generations.check_exhausted();
  sites.check_exhausted();
  return all;
}

ChainReader::ChainReader(const SavedFile& file, const Scenario& study)
    : file_(file),
      parents_(is_continuous(study) || !study.geometry.regions.names.empty()
                   ? std::numeric_limits<std::size_t>::max()
                   : study.materials.size()),
      generations_(file, generation_table()),
      sites_(file, site_table()) {}

FissionChain ChainReader::read(const SavedChain& saved) {
  FissionChain chain;
  const auto take_generations = [&](const h5::Rows& rows, std::uint64_t first,
                                    std::uint64_t count) {
    for (std::uint64_t row = first; row < first + count; ++row) {
      chain.k.push_back(rows.cells<double>(0)[row]);
      chain.entropy.push_back(rows.cells<double>(1)[row]);
      if (!std::isfinite(chain.k.back()) || !std::isfinite(chain.entropy.back())) {
        throw file_.damage("/state has a generation whose k or entropy is not finite");
      }
    }
  };
  const auto take_sites = [&](const h5::Rows& rows, std::uint64_t first, std::uint64_t count) {
    for (std::uint64_t row = first; row < first + count; ++row) {
      chain.sites.push_back(
          {{rows.cells<float>(0)[row], rows.cells<float>(1)[row], rows.cells<float>(2)[row]},
           rows.cells<std::uint32_t>(3)[row],
           rows.cells<float>(4)[row]});
      if (!is_possible_site(chain.sites.back(), parents_)) {
        throw file_.damage("/state has a fission site that is not finite, or in no material");
      }
    }
  };
  generations_.read(saved.generations.first, saved.generations.count, take_generations);
  chain.sites.reserve(saved.sites.count);
  sites_.read(saved.sites.first, saved.sites.count, take_sites);
  return chain;
}

}  // namespace mcsim
