#include "core/io/hdf5/groups/records.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace mcsim {
namespace {

using h5::column;
using Uint64 = std::uint64_t;

/// The places of the columns in `record_table`.
struct At {
  static constexpr std::size_t history = 0, detector = 1, weight = 2, time = 3, position = 4,
                               direction = 7, paths = 10;
  /// Only light has the two columns from here on. OptionalColumns follow them.
  static constexpr std::size_t scatterings = 11;
};

std::size_t scattering_columns(const Scenario& study) {
  return record_width(study) / study.materials.size() - 1;
}

/// The places of the columns that only some runs have.
struct OptionalColumns {
  explicit OptionalColumns(const Scenario& study)
      : of_case(At::scatterings + scattering_columns(study)) {
    if (is_polarised(study)) stokes = std::exchange(of_case, of_case + 3);
    if (is_fluorescent(study)) band = of_case++;
  }

  std::optional<std::size_t> stokes, band;
  std::size_t of_case;  ///< The source and the point, which come last.
};

void put_record(const Record& record, const OptionalColumns& optional, h5::Rows& rows, Uint64 row) {
  rows.cells(At::history)[row] = record.history;
  rows.cells<std::uint32_t>(At::detector)[row] = record.detector;
  rows.cells<float>(At::weight)[row] = record.weight;
  rows.cells<float>(At::time)[row] = record.time;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    rows.cells<float>(At::position + axis)[row] = record.position[axis];
    rows.cells<float>(At::direction + axis)[row] = record.direction[axis];
    if (optional.stokes) rows.cells<float>(*optional.stokes + axis)[row] = record.stokes[axis];
  }
  if (optional.band) rows.cells<std::uint32_t>(*optional.band)[row] = record.band;
}

Record record_in(const h5::Rows& rows, Uint64 row, const OptionalColumns& optional) {
  const auto number = [&](std::size_t at) { return rows.cells<float>(at)[row]; };
  const auto vector = [&](std::size_t at) {
    return std::array{number(at), number(at + 1), number(at + 2)};
  };
  Record record{.history = rows.cells(At::history)[row],
                .detector = rows.cells<std::uint32_t>(At::detector)[row],
                .weight = number(At::weight),
                .time = number(At::time),
                .position = vector(At::position),
                .direction = vector(At::direction)};
  if (optional.stokes) record.stokes = vector(*optional.stokes);
  if (optional.band) record.band = rows.cells<std::uint32_t>(*optional.band)[row];
  return record;
}

h5::Table segment_table() {
  return {"state",
          "segment",
          {column("segment_case"), column("segment_first"), column("segment_end"),
           column("segment_records")}};
}

bool follows(const RecordSegment& last, Uint64 case_number, HistoryRange range) {
  return std::tie(case_number, range.first) >= std::tie(last.case_number, last.range.end);
}

Uint64 end_row(const std::vector<RecordSegment>& segments) {
  return segments.empty() ? 0 : segments.back().rows.first + segments.back().rows.count;
}

}  // namespace

h5::Table record_table(const Scenario& study) {
  const std::string& length = study.length_unit.name;
  h5::Table table{
      "records",
      "record",
      {column("history"), column<std::uint32_t>("detector"), column<float>("weight"),
       column<float>("time", "ns"), column<float>("x", length), column<float>("y", length),
       column<float>("z", length), column<float>("direction_x"), column<float>("direction_y"),
       column<float>("direction_z"), column<float>("paths", length, study.materials.size())}};
  for (std::size_t number = 0; number < scattering_columns(study); ++number) {
    table.columns.push_back(column<float>(number == 0 ? "collisions" : "momentum_transfer",
                                          h5::dimensionless, study.materials.size()));
    table.columns.back().may_be_absent = true;  // Format 2 had neither.
  }
  const OptionalColumns optional(study);
  for (const char* const name : {"stokes_q", "stokes_u", "stokes_v"}) {
    if (optional.stokes) table.columns.push_back(column<float>(name));
  }
  if (optional.band) table.columns.push_back(column<std::uint32_t>("band"));
  if (!study.sources.empty()) table.columns.push_back(column<std::uint32_t>("source"));
  if (study.sweep) table.columns.push_back(column<std::uint32_t>("point"));
  return table;
}

std::vector<RecordSegment> read_segments(const SavedFile& file, const Scenario& study) {
  if (!study.records) return {};
  return file.read([&](hid_t root) {
    const h5::Rows rows = h5::read_rows(root, segment_table());
    const Uint64 records = h5::count_rows(root, record_table(study));
    const auto misfit = [] { return h5::Error("/state does not fit /records"); };
    std::vector<RecordSegment> segments;
    for (Uint64 row = 0; row < rows.size(); ++row) {
      const RecordSegment segment{rows.cells(0)[row],
                                  {rows.cells(1)[row], rows.cells(2)[row]},
                                  {end_row(segments), rows.cells(3)[row]}};
      if (segment.case_number >= case_count(study) || segment.range.first >= segment.range.end ||
          segment.rows.count > records - segment.rows.first ||
          (row > 0 && !follows(segments.back(), segment.case_number, segment.range))) {
        throw misfit();
      }
      segments.push_back(segment);
    }
    if (end_row(segments) != records) throw misfit();
    return segments;
  });
}

RecordBlock read_block(h5::TableReader& table, const RecordSegment& segment,
                       const Scenario& study) {
  RecordBlock block{segment.case_number, segment.range, {}, {}};
  const std::size_t materials = study.materials.size();
  const OptionalColumns optional(study);
  const std::size_t further = scattering_columns(study);
  const auto take = [&](const h5::Rows& rows, Uint64 first, Uint64 count) {
    for (Uint64 row = first; row < first + count; ++row) {
      block.records.push_back(record_in(rows, row, optional));
      for (std::size_t own = 0; own < further; ++own) {
        const float* cells = rows.cells<float>(At::scatterings + own) + row * materials;
        block.scatterings.insert(block.scatterings.end(), cells, cells + materials);
      }
    }
    const float* paths = rows.cells<float>(At::paths) + first * materials;
    block.paths.insert(block.paths.end(), paths, paths + count * materials);
  };
  table.read(segment.rows.first, segment.rows.count, take);
  return block;
}

RecordWriter::RecordWriter(hid_t root, hid_t state, const Scenario& study, h5::ChunkWriter& chunks)
    : state_(state),
      study_(study),
      chunks_(chunks),
      group_(h5::create_nexus_group(root, "records", "NXcollection")),
      table_(group_, record_table(study), chunks) {}

void RecordWriter::add(const RecordBlock& block) {
  const std::size_t materials = study_.materials.size();
  if (block.paths.size() != block.records.size() * materials) {
    throw std::logic_error("a block of records lacks a path for each material");
  }
  const std::size_t further = scattering_columns(study_);
  const bool has_scatterings = block.scatterings.size() == further * block.paths.size();
  const OptionalColumns optional(study_);
  note(block.case_number, block.range, block.records.size());
  std::vector<std::uint32_t> of_case;
  if (!study_.sources.empty()) of_case.push_back(block.case_number % source_count(study_));
  if (study_.sweep) of_case.push_back(block.case_number / source_count(study_));

  table_.append(block.records.size(), [&](Uint64 first, Uint64 count, h5::Rows& rows, Uint64 at) {
    for (Uint64 row = at; row < at + count; ++row) {
      put_record(block.records[first + row - at], optional, rows, row);
      for (std::size_t cell = 0; cell < further * materials; ++cell) {
        rows.cells<float>(At::scatterings + cell / materials)[row * materials + cell % materials] =
            has_scatterings ? block.scatterings[(first + row - at) * further * materials + cell]
                            : std::numeric_limits<float>::quiet_NaN();
      }
    }
    std::copy_n(block.paths.data() + first * materials, count * materials,
                rows.cells<float>(At::paths) + at * materials);
    for (std::size_t index = 0; index < of_case.size(); ++index) {
      std::fill_n(rows.cells<std::uint32_t>(optional.of_case + index) + at, count, of_case[index]);
    }
  });
}

void RecordWriter::add(h5::TableReader& table, const RecordSegment& segment) {
  note(segment.case_number, segment.range, segment.rows.count);
  table.read(
      segment.rows.first, segment.rows.count,
      [&](const h5::Rows& rows, Uint64 first, Uint64 count) { table_.append(rows, first, count); });
}

std::vector<RecordSegment> RecordWriter::finish() {
  const h5::ArrayWriter writer(group_, chunks_);
  std::vector<double> numbers;
  std::vector<std::string> names;
  for (const Material& material : study_.materials) {
    numbers.push_back(static_cast<double>(names.size()));
    names.push_back(material.name);
  }
  const h5::Dimension material = writer.coordinate("material", h5::dimensionless, numbers);
  writer.texts("material_names", {&material}, names);
  const std::vector<h5::Handle> datasets = table_.finish(&material);
  for (std::size_t own = At::paths; own < At::scatterings + scattering_columns(study_); ++own)
    h5::set_text(datasets[own], "coordinates", "material_names");

  h5::TableWriter index(state_, segment_table(), chunks_);
  for (const auto& [case_number, range, rows] : segments_) {
    index.add(case_number, range.first, range.end, rows.count);
  }
  index.finish();
  return std::move(segments_);
}

/// Neighbours become one segment, so that the file does not show how the work was split.
void RecordWriter::note(Uint64 case_number, HistoryRange range, Uint64 rows) {
  if (!segments_.empty()) {
    RecordSegment& last = segments_.back();
    if (!follows(last, case_number, range)) throw std::logic_error("a history was recorded twice");
    if (last.case_number == case_number && last.range.end == range.first) {
      last.range.end = range.end;
      last.rows.count += rows;
      return;
    }
  }
  segments_.push_back({case_number, range, {end_row(segments_), rows}});
}

void RecordBuffer::add(RecordBlock block) {
  if (block.range.size() == 0) return;
  record_bytes_ += block.records.size() * sizeof(Record) +
                   (block.paths.size() + block.scatterings.size()) * sizeof(float);
  const std::pair key(block.case_number, block.range.first);
  const auto [added, is_new] = blocks_.try_emplace(key, std::move(block));
  if (!is_new) throw std::logic_error("a history was recorded twice");
  absorb_next(added);
  if (added != blocks_.begin()) absorb_next(std::prev(added));
}

std::uint64_t RecordBuffer::bytes() const {
  return record_bytes_ + blocks_.size() * sizeof(Blocks::value_type);
}

void RecordBuffer::absorb_next(Blocks::iterator block) {
  RecordBlock& first = block->second;
  const auto next = blocks_.find({first.case_number, first.range.end});
  if (next == blocks_.end()) return;
  const RecordBlock& second = next->second;
  first.range.end = second.range.end;
  first.records.insert(first.records.end(), second.records.begin(), second.records.end());
  first.paths.insert(first.paths.end(), second.paths.begin(), second.paths.end());
  first.scatterings.insert(first.scatterings.end(), second.scatterings.begin(),
                           second.scatterings.end());
  blocks_.erase(next);
}

}  // namespace mcsim
