// The table of a scenario's keys: a section for each kind of map, with a row for each of its keys.
// To add a key, give the section's struct a member and the section a row; see Key.
#pragma once

#include <array>

#include "core/scenario/key_rows.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::keys {

// Each comment names the struct that the section's keys bind.

// In keys.cpp.
const Section& scenario();        // Scenario
const Section& random_numbers();  // Scenario
const Section& units();           // Scenario
const Section& until();           // Until
const Section& eigenvalue();      // Eigenvalue
const Section& splitting();       // Splitting
const Section& sweep_range();     // None, since the resolved text lists the values

inline constexpr auto length_names = std::to_array<std::string_view>({"nm", "um", "mm", "cm", "m"});

// In keys_tallies.cpp.
const Section& tally();              // Tally
const Section& bins();               // Tally
const Section& axis(AxisKind kind);  // Axis; not for an axis of materials or groups
const Section& near_pairs();         // None, since the resolved text lists the pairs

// In keys_instruments.cpp.
const Section& response();             // Response
const Section& panel();                // Panel
const Section& scintillator();         // Sheet
const Section& grid();                 // AntiScatterGrid
const Section& broadening();           // Broadening
const Section& camera();               // Camera
const Section& linear_polarisation();  // None, since the resolved text has the Stokes vector
/// The forms of a Stokes vector.
std::vector<Type> stokes_forms();

/// One of the scenario's materials, or one that is known by name.
Type matter_name();

/// Whether a tally of this score can have this axis.
bool suits(AxisKind kind, Score score);
/// Whether it can be estimated `at` points.
bool has_points(Score score);

/// A list of values, or a range of them as a sweep has it. Its first form is the list.
Type series(Type item, std::uint64_t most);
Type wavelength();
const Section& optical_spectrum();

// In keys_probe.cpp.
const Section& probe();  // None, since the resolved text lists the optodes
Type landmarks();
/// A point, or the name of one on a head.
Type place();

// In keys_materials.cpp.
const Section& material(Particle particle);  // Material
const Section& phase();                      // Phase
const Section& sphere_sizes();               // None, as for the next
const Section& sphere_index();
const Section& fluorophore();           // Fluorophore
const Section& emission_spectrum();     // Fluorophore
const Section& emission();              // None
const Section& emission_wavelengths();  // Axis

/// The type of the key `materials`.
Type materials();

// In keys_geometry.cpp.
const Section& geometry();     // Geometry
const Section& layer();        // Layer
const Section& boundaries();   // Geometry
const Section& voxels();       // VoxelGrid
const Section& tetrahedra();   // TetrahedralMesh
const Section& regions();      // Regions
const Section& calibration();  // VoxelGrid
const Section& maps();         // PropertyMaps
const Section& voxel_cuts();   // VoxelGrid

/// The keys of `boundaries`, by axis and then low or high.
inline constexpr auto face_names =
    std::to_array<std::string_view>({"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"});

// In keys_solids.cpp.
const Section& solid();     // Solid
const Section& operand();   // Operand
const Section& lattice();   // Lattice
const Section& rotation();  // Rotation
const Section& box();       // Box

/// A kind of shape that has keys of its own, by its index in Shape. The section's name is its key.
const Section& shape(std::size_t index);
/// The keys of a Combination, by its operation.
inline constexpr auto operation_names =
    std::to_array<std::string_view>({"union", "intersection", "difference"});
/// The rows of all shapes, of which a solid or a source has one, and of `rotate` and `translate`.
std::vector<Key> shape_rows(const Section* operands = &operand());

Type material_name();
Type material_or_null();
Type positive_length();

// In keys_cells.cpp.
const Section& surface();  // csg::Surface
const Section& cell();     // csg::Cell

// In keys_sources.cpp.
const Section& source();    // Source
const Section& spectrum();  // Spectrum
const Section& watt();      // None, since the resolved text has it as it was given
const Section& tube();      // Tube
const Section& bowtie();    // Bowtie
const Section& orbit();     // Orbit
const Section& detector();  // Detector

/// Counts of particles can be far larger than any length.
inline constexpr Range any_scale{0, 1e100};

}  // namespace mcsim::keys
