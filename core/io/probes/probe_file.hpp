// The optodes, channels, wavelengths and landmarks of an fNIRS probe, from SNIRF or BIDS files.
// The readers throw InputError, as "FILE: cause" or "FILE:LINE: cause".
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/scenario/probe.hpp"

namespace mcsim::probe_io {

struct Optode {
  std::string name;               ///< As the file has it. It may be empty, or not be unique.
  std::optional<Point> position;  ///< In the file's own frame and unit.
};

/// A probe as its files give it.
struct ProbeFile {
  std::vector<Optode> sources, detectors;
  bool is_2d = false;                ///< The positions are those of a flat layout, with z = 0.
  std::vector<OptodePair> channels;  ///< A pair may be there for each wavelength.
  std::vector<double> wavelengths;   ///< These too may be repeated.
  std::vector<Landmark> landmarks;   ///< In the frame and unit of the optodes.
  std::string unit;                  ///< As it is written; empty if it is not.
  std::vector<std::string> doubts;   ///< These become warnings.
};

/// The length in mm of a unit as files spell it, or nothing.
std::optional<double> millimetres_in(std::string_view unit);

/// Goes by the file's first bytes or its extension.
bool is_snirf(const std::filesystem::path& file);
ProbeFile read_snirf(const std::filesystem::path& file);

/// The files of a BIDS recording. Any may be empty.
struct BidsFiles {
  std::filesystem::path optodes, channels, coordsystem;
};

/// Takes `file`, which is one of them or their folder, as the one that its name says.
void assign_bids_file(const std::filesystem::path& file, BidsFiles& files);

/// Looks beside the files that are given for those that are not. Channels are looked for only if
/// they are `wanted`.
ProbeFile read_bids(BidsFiles files, bool wants_channels);

/// Each of these replaces what `probe` has.
void read_bids_channels(const std::filesystem::path& file, ProbeFile& probe);
void read_bids_coordinates(const std::filesystem::path& file, ProbeFile& probe);

}  // namespace mcsim::probe_io
