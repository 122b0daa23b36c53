// Writes /probe, the optodes and channels of an fNIRS cap.
#include <numeric>

#include "core/io/hdf5/arrays.hpp"
#include "core/io/hdf5/groups/scenario_groups.hpp"
#include "core/scenario/probe.hpp"
#include "core/scenario/surface.hpp"

namespace mcsim {
namespace {

/// Named points: the sources, the detectors or the landmarks.
struct PointList {
  std::vector<std::string> names;
  std::vector<double> coordinates;

  void add(const std::string& name, const Point& point) {
    names.push_back(name);
    coordinates.insert(coordinates.end(), point.begin(), point.end());
  }
};

class ProbeGroup {
 public:
  ProbeGroup(hid_t group, std::string unit, h5::ChunkWriter& chunks)
      : writer_(group, chunks), unit_(std::move(unit)), xyz_(axis("xyz", {"x", "y", "z"})) {}

  /// `moved` may be empty.
  void write_points(const std::string& kind, const PointList& points,
                    const std::vector<double>& moved) const {
    const h5::Dimension own = axis(kind, points.names);
    h5::set_text(
        writer_.array(kind + "_positions", unit_, {&own, &xyz_}, h5::copy_from(points.coordinates)),
        "coordinates", kind + "_names xyz_names");
    if (moved.empty()) return;
    h5::set_text(writer_.array(kind + "_moved", unit_, {&own}, h5::copy_from(moved)), "coordinates",
                 kind + "_names");
  }

  void write_channels(const std::vector<OptodePair>& channels) const {
    const h5::Dimension channel = writer_.dimension("channel", channels.size());
    for (const auto& [name, member] : {std::pair("channel_source", &OptodePair::source),
                                       std::pair("channel_detector", &OptodePair::detector)}) {
      std::vector<int> places(channels.size());
      std::ranges::transform(channels, places.begin(), member);
      writer_.array(name, h5::dimensionless, {&channel}, h5::copy_from(places));
    }
  }

 private:
  [[nodiscard]] h5::Dimension axis(const std::string& name,
                                   const std::vector<std::string>& labels) const {
    std::vector<double> places(labels.size());
    std::iota(places.begin(), places.end(), 0.0);
    h5::Dimension dimension = writer_.coordinate(name, h5::dimensionless, places);
    writer_.texts(name + "_names", {&dimension}, labels);
    return dimension;
  }

  h5::ArrayWriter writer_;
  std::string unit_;
  h5::Dimension xyz_;
};

/// The optodes of an outline have not snapped to the scalp, so they take a stored result's places.
void read_stored_positions(const std::vector<IndexedFile>& files, PointList& sources,
                           PointList& detectors) {
  const auto read = [&](hid_t old) {
    if (!h5::has_child(old, "probe")) return false;
    sources.coordinates = h5::read_sized(old, "probe/source_positions", sources.coordinates.size());
    detectors.coordinates =
        h5::read_sized(old, "probe/detector_positions", detectors.coordinates.size());
    return true;
  };
  for (const IndexedFile& from : files) {
    if (from.file.read(read)) return;
  }
}

}  // namespace

void write_probe(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                 h5::ChunkWriter& chunks) {
  if (!has_channels(study)) return;
  const Probe& probe = *study.probe;
  PointList sources, detectors, landmarks;
  for (std::size_t place = 0; place < probe.sources.size(); ++place)
    sources.add(study.sources[place].name, probe.sources[place]);
  for (const Detector& detector : study.detectors) detectors.add(detector.name, detector.position);
  for (const auto& [name, position] : probe.landmarks) landmarks.add(name, position);
  if (!has_known_surface(study.geometry)) read_stored_positions(files, sources, detectors);
  const h5::Handle group = h5::create_nexus_group(root, "probe", "NXcollection");
  h5::set_numbers(group, "affine", probe.affine.matrix());
  const ProbeGroup writer(group, study.length_unit.name, chunks);
  writer.write_points("source", sources, probe.source_moved);
  writer.write_points("detector", detectors, probe.detector_moved);
  if (!landmarks.names.empty()) writer.write_points("landmark", landmarks, {});
  writer.write_channels(probe.channels);
}

}  // namespace mcsim
