#include "core/io/hdf5/run_header.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/io/common/reading.hpp"
#include "core/io/hdf5/parts.hpp"
#include "core/io/hdf5/table.hpp"

namespace mcsim {
namespace {

h5::Table part_table() { return {"state", "part", {h5::column("part_checksum")}}; }

template <class T>
T get_number_or(hid_t object, const std::string& name, T otherwise) {
  return h5::has_attribute(object, name) ? h5::get_number<T>(object, name) : otherwise;
}

Provenance read_provenance(hid_t root) {
  Provenance run{.format_version = h5::get_number<int>(root, "format_version"),
                 .stream_version = h5::get_number<int>(root, "stream_version"),
                 .mcsim_version = h5::get_text(root, "mcsim_version"),
                 .histories = h5::get_number<std::uint64_t>(root, "histories"),
                 .complete = h5::get_number<int>(root, "complete") != 0,
                 .seed = h5::get_number<std::uint64_t>(root, "seed"),
                 .engine = h5::get_text(root, "engine"),
                 .math = h5::get_text(root, "math"),
                 .backend = h5::get_text(root, "backend"),
                 .device = h5::get_text(root, "device"),
                 .transport_seconds = h5::get_number<double>(root, "transport_seconds")};
  if (h5::has_attribute(root, "converged")) {
    run.converged = h5::get_number<int>(root, "converged") != 0;
  }
  run.physics_version = get_number_or(root, "physics_version", 1);
  run.oldest_stream_version = get_number_or(root, "oldest_stream_version", run.stream_version);
  run.search_seconds = get_number_or(root, "search_seconds", 0.0);
  run.lost_records = get_number_or<std::uint64_t>(root, "lost_records", 0);
  // Files without the attribute are from before there were compiled kernels.
  constexpr auto kinds = words(KernelKind{});
  const std::string kernel =
      h5::has_attribute(root, "kernel") ? h5::get_text(root, "kernel") : "general";
  const auto* const kind = std::ranges::find(kinds, kernel);
  if (kind == kinds.end()) throw h5::Error("its attribute `kernel` names no kind of kernel");
  run.kernel = run.histories > 0 ? static_cast<KernelKind>(kind - kinds.begin()) : KernelKind::none;
  return run;
}

void write_provenance(hid_t root, const Provenance& run) {
  write_versions(root);
  h5::set_number(root, "stream_version", run.stream_version);
  if (run.oldest_stream_version != run.stream_version)
    h5::set_number(root, "oldest_stream_version", run.oldest_stream_version);
  h5::set_number(root, "physics_version", run.physics_version);
  if (run.lost_records > 0) h5::set_number(root, "lost_records", run.lost_records);
  h5::set_number(root, "histories", run.histories);
  h5::set_number(root, "complete", run.complete ? 1 : 0);
  if (run.converged) h5::set_number(root, "converged", *run.converged ? 1 : 0);
  h5::set_number(root, "seed", run.seed);
  h5::set_text(root, "engine", run.engine);
  h5::set_text(root, "math", run.math);
  // A checkpoint from before the first launch has run none, which readers need not tell apart.
  h5::set_text(root, "kernel", std::string(word_for(std::max(run.kernel, KernelKind::general))));
  h5::set_text(root, "backend", run.backend);
  h5::set_text(root, "device", run.device);
  h5::set_number(root, "transport_seconds", run.transport_seconds);
  if (run.search_seconds > 0) h5::set_number(root, "search_seconds", run.search_seconds);
}

// An empty list is left out, since not every reader takes an attribute without elements.
void set_list(hid_t object, const std::string& name, const std::vector<std::string>& texts) {
  if (!texts.empty()) h5::set_texts(object, name, texts);
}

std::vector<std::string> get_list(hid_t object, const std::string& name) {
  return h5::has_attribute(object, name) ? h5::get_texts(object, name) : std::vector<std::string>{};
}

PartList read_part_list(hid_t root, hid_t state) {
  if (!h5::has_attribute(state, "parts")) return {};
  const std::string folder = h5::get_text(state, "parts");
  // The folder will be removed one day, so it must not be just any.
  if (!folder.ends_with(parts_ending) || folder.find('/') != std::string::npos) {
    throw h5::Error("/state names no folder of parts beside the file");
  }
  const h5::Rows rows = h5::read_rows(root, part_table());
  return {folder, {rows.cells(0), rows.cells(0) + rows.size()}};
}

/// Returns the memory that the edges, centres and sizes of a case's bins take.
double axis_bytes(const Scenario& study) {
  std::uint64_t bins = study.detector_times.count;
  for (const Tally& tally : study.tallies) {
    for (const Axis& axis : tally.axes) bins += axis.count;
  }
  return 3 * sizeof(double) * static_cast<double>(bins);
}

Provenance versions_of_this_program() {
  Provenance run;
  run.stream_version = run.oldest_stream_version = stream_version;
  run.physics_version = physics_version;
  return run;
}

}  // namespace

void RunHeader::add_effort(const RunHeader& later) {
  std::set<std::string> kinds(arithmetic.begin(), arithmetic.end());
  kinds.insert(later.arithmetic.begin(), later.arithmetic.end());
  arithmetic.assign(kinds.begin(), kinds.end());
  provenance.stream_version = std::max(provenance.stream_version, later.provenance.stream_version);
  provenance.oldest_stream_version =
      std::min(provenance.oldest_stream_version, later.provenance.oldest_stream_version);
  provenance.physics_version =
      std::max(provenance.physics_version, later.provenance.physics_version);
  provenance.lost_records += later.provenance.lost_records;
  const bool is_mixed =
      kinds.size() > 1 || provenance.oldest_stream_version != provenance.stream_version;
  provenance.math = is_mixed ? "mixed" : later.provenance.math;
  provenance.kernel = provenance.kernel | later.provenance.kernel;
  provenance.backend = later.provenance.backend;
  provenance.device = later.provenance.device;
  provenance.transport_seconds += later.provenance.transport_seconds;
  provenance.search_seconds += later.provenance.search_seconds;
}

void RunHeader::add_effort(const Effort& effort) {
  RunHeader later;
  later.provenance = versions_of_this_program();
  later.arithmetic = effort.hardware.arithmetic;
  later.provenance.math = word_for(effort.hardware.math);
  later.provenance.kernel = effort.hardware.kernel;
  later.provenance.backend = word_for(effort.hardware.backend);
  later.provenance.device = effort.hardware.device;
  later.provenance.transport_seconds = effort.transport_seconds;
  later.provenance.search_seconds = effort.search_seconds;
  add_effort(later);
}

RunHeader header_of(const Scenario& study) {
  RunHeader header;
  header.provenance = versions_of_this_program();
  header.provenance.seed = study.seed;
  header.provenance.engine = study.engine;
  header.identity = identity_of(study);
  header.batch_size = study.batch_size;
  return header;
}

void write_versions(hid_t root) {
  h5::set_number(root, "format_version", format_version);
  h5::set_text(root, "mcsim_version", MCSIM_VERSION);
}

void write_header(hid_t root, hid_t state, const RunHeader& header, h5::ChunkWriter& chunks) {
  write_provenance(root, header.provenance);
  h5::set_text(root, "NX_class", "NXroot");
  h5::ArrayWriter(root, chunks).texts("scenario", {}, std::array{header.identity.text});

  h5::set_number(state, "batch_size", header.batch_size);
  h5::set_number(state, "records", header.records);
  set_list(state, "arithmetic", header.arithmetic);
  std::vector<std::string> keys, checksums;
  for (const auto& [key, checksum] : header.identity.checksums) {
    keys.push_back(key);
    checksums.push_back(checksum);
  }
  set_list(state, "checksum_keys", keys);
  set_list(state, "checksums", checksums);

  if (header.parts.checksums.empty()) return;
  h5::set_text(state, "parts", header.parts.folder);
  h5::TableWriter parts(state, part_table(), chunks);
  for (const std::uint64_t checksum : header.parts.checksums) parts.add(checksum);
  parts.finish();
}

RunHeader read_header(hid_t root) {
  if (!h5::has_child(root, "scenario")) throw h5::Error("it is only a part of a checkpoint");
  const h5::Handle state = h5::open(root, "state");
  RunHeader header;
  header.provenance = read_provenance(root);
  header.identity.has_only_omnidirectional = header.provenance.physics_version == 1;
  header.identity.text = h5::only(h5::read_texts(h5::open(root, "scenario")));
  header.batch_size = h5::get_number<std::uint64_t>(state, "batch_size");
  if (const Provenance& run = header.provenance; run.format_version == 1) {
    // It does not name the architecture, so fast arithmetic matches only that of the same device.
    header.arithmetic = {run.math == "portable" ? run.math : run.math + " " + run.device};
    return header;
  }
  header.records = h5::get_number<std::uint64_t>(state, "records");
  header.arithmetic = get_list(state, "arithmetic");
  const std::vector<std::string> keys = get_list(state, "checksum_keys");
  const std::vector<std::string> checksums = get_list(state, "checksums");
  if (keys.size() != checksums.size()) throw h5::Error("/state lacks a checksum");
  for (std::size_t index = 0; index < keys.size(); ++index) {
    header.identity.checksums[keys[index]] = checksums[index];
  }
  header.parts = read_part_list(root, state);
  return header;
}

RunHeader read_comparable_header(const SavedFile& file) {
  RunHeader header = file.read(read_header);
  if (file.format() == 1)
    header.identity.text = scenario_text(outline_of(file, header.identity.text));
  // X-rays had no Doppler broadening before this version, and so no key that says so.
  constexpr int first_with_doppler = 7;
  if (header.provenance.stream_version < first_with_doppler &&
      header.identity.text.starts_with("particle: xray\n") && !lacks_doppler(header.identity.text))
    header.identity.text += "doppler: false\n";
  return header;
}

Scenario outline_of(const SavedFile& file, const std::string& text) {
  try {
    Scenario study = parse_outline(text);
    require_memory("its scenario", axis_bytes(study));
    return study;
  } catch (const InputError& error) {
    throw file.damage(error.what());
  }
}

}  // namespace mcsim
