// The table of a scenario's keys: a section for each kind of map, with a row for each of its keys.
// To add a key, give the section's struct a member and the section a row; see Key.
#pragma once

#include <array>

#include "core/scenario/key_rows.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::keys {

// The comment beside a section names the struct that its keys bind. A section with no comment binds
// none, because its reader turns the values into something else.

// In keys.cpp.
const Section& scenario();        // Scenario
const Section& random_numbers();  // Scenario
const Section& units();           // Scenario
const Section& until();           // Until
const Section& eigenvalue();      // Eigenvalue
const Section& splitting();       // Splitting
const Section& sweep_range();

/// A list of values, one value, or a range as a sweep has it. The list is its first form.
Type series(Type item, std::uint64_t most);
Type wavelength();

inline constexpr auto length_names = std::to_array<std::string_view>({"nm", "um", "mm", "cm", "m"});

/// The range of weights and counts of particles, which can be far larger than any length.
inline constexpr Range any_scale{0, 1e100};

// In keys_tallies.cpp.
const Section& tally();              // Tally
const Section& bins();               // Tally
const Section& axis(AxisKind kind);  // Axis; only for a kind that has edges
const Section& near_pairs();

/// Whether a tally of this score can have this axis.
bool suits(AxisKind kind, Score score);
/// Whether this score can be estimated `at` points.
bool has_points(Score score);

// In keys_instruments.cpp.
const Section& response();      // Response
const Section& panel();         // Panel
const Section& scintillator();  // Sheet
const Section& grid();          // AntiScatterGrid
const Section& broadening();    // Broadening
const Section& camera();        // Camera
const Section& linear_polarisation();

/// The forms of a Stokes vector.
std::vector<Type> stokes_forms();
/// The name of one of the scenario's materials, or of a built-in one.
Type matter_name();

// In keys_probe.cpp.
const Section& detector();  // Detector
const Section& probe();

Type landmarks();
/// A point, or the name of one on a head.
Type place();

// In keys_materials.cpp.
const Section& material(Particle particle);  // Material

/// The type of the key `materials`.
Type materials();
/// A coefficient of absorption or scattering, or a macroscopic cross section.
Type coefficient();

// In keys_optics.cpp.
const Section& optical_material();      // Material
const Section& optical_spectrum();      // OpticalSpectrum
const Section& fluorophore();           // Fluorophore
const Section& emission_wavelengths();  // Axis
const Section& emission_spectrum();
const Section& emission();

/// A number, which is its first form, or a spectrum of such numbers.
Type or_spectrum(Type number);
Type refractive_index();
Type spheres_per_volume();

// In keys_phase.cpp.
const Section& phase();  // Phase
const Section& sphere_sizes();
const Section& sphere_index();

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
/// A row for each shape, of which a solid or a source has one, and for `rotate` and `translate`.
std::vector<Key> shape_rows(const Section* operands = &operand());

Type material_name();
Type material_or_null();
Type length_or_zero();
Type positive_length();

// In keys_cells.cpp.
const Section& surface();  // csg::Surface
const Section& cell();     // csg::Cell

// In keys_sources.cpp.
const Section& source();  // Source

/// The key `snap`, which sources and detectors share.
Key snap_row();

// In keys_source_forms.cpp.
const Section& stripes();     // Stripes
const Section& spread();      // AngularSpread
const Section& source_map();  // SourceMap

/// The rows of `source()` that shape its spot and its directions.
std::vector<Key> source_form_rows();

// In keys_emission.cpp.
const Section& spectrum();  // Spectrum
const Section& tube();      // Tube
const Section& bowtie();    // Bowtie
const Section& orbit();     // Orbit
const Section& watt();

}  // namespace mcsim::keys
