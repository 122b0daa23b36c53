#include "core/io/meshes/surface_file.hpp"

#if MCSIM_HAS_ASSIMP
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#endif

#include "core/io/common/reading.hpp"
#include "core/io/meshes/tokens.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/key_rows.hpp"

namespace mcsim::mesh_io {
namespace {

constexpr std::string_view freesurfer_magic = "\xFF\xFF\xFE";

/// Both of FreeSurfer's forms have the two counts, the vertices and then the faces.
template <class Whole, class Real, class EndOfRow>
TriangleSoup read_counted(Tokens& tokens, Whole whole, Real real, EndOfRow end_of_row) {
  TriangleSoup soup;
  const std::size_t vertices = tokens.checked_count(whole(), 6);
  const std::size_t triangles = tokens.checked_count(whole(), 6);
  check_triangle_count(tokens.file(), triangles);
  require_memory(tokens.file(), sizeof(Point) * static_cast<double>(vertices));
  soup.vertices.resize(vertices);
  soup.triangles.resize(triangles);
  for (Point& vertex : soup.vertices) {
    vertex = {real(), real(), real()};
    end_of_row();
  }
  for (auto& corners : soup.triangles) {
    for (std::uint32_t& corner : corners) {
      const std::int64_t number = whole();
      if (number < 0 || number >= std::ssize(soup.vertices))
        tokens.fail("a face has the vertex " + std::to_string(number) + ", which does not exist");
      corner = static_cast<std::uint32_t>(number);
    }
    end_of_row();
  }
  return soup;
}

TriangleSoup read_freesurfer(Tokens& tokens) {
  tokens.line();  // The magic number, and who made it.
  if (tokens.rest().starts_with('\n')) tokens.skip(1);
  return read_counted(
      tokens, [&] { return tokens.binary<std::int32_t>(std::endian::big); },
      [&] { return double{tokens.binary<float>(std::endian::big)}; }, [] {});
}

/// Each row ends with a flag.
TriangleSoup read_freesurfer_text(Tokens& tokens) {
  return read_counted(
      tokens, [&] { return tokens.whole(); }, [&] { return tokens.number(); },
      [&] { tokens.line(); });
}

#if MCSIM_HAS_ASSIMP
/// Assimp is given the bytes, so that it opens none of the files that this one names.
TriangleSoup read_with_assimp(const Tokens& tokens, const std::string& format) {
  const std::string_view bytes = tokens.rest();
  constexpr std::size_t binary_facet_bytes = 50;
  if (format == "stl" && bytes.find('\0') != std::string_view::npos)
    check_triangle_count(tokens.file(), bytes.size() / binary_facet_bytes);
  Assimp::Importer importer;
  const aiScene* const scene = importer.ReadFileFromMemory(
      bytes.data(), bytes.size(), aiProcess_Triangulate | aiProcess_ValidateDataStructure,
      format.c_str());
  if (scene == nullptr)
    throw InputError(tokens.file(),
                     "it cannot be read as ." + format + ": " + importer.GetErrorString());
  TriangleSoup soup;
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    const auto first = static_cast<std::uint32_t>(soup.vertices.size());
    for (const aiVector3D& vertex : std::span(mesh->mVertices, mesh->mNumVertices))
      soup.vertices.push_back({vertex.x, vertex.y, vertex.z});
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      if (face.mNumIndices == 3)
        soup.triangles.push_back(
            {first + face.mIndices[0], first + face.mIndices[1], first + face.mIndices[2]});
    }
  }
  return soup;
}
#else
TriangleSoup read_with_assimp(const Tokens& tokens, const std::string& format) {
  throw InputError(tokens.file(),
                   "this build cannot read ." + format + "; install libassimp-dev and build again");
}
#endif

TriangleSoup read_triangles(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  Tokens tokens(file);
  if (tokens.rest().empty()) throw InputError(file.string(), "the file is empty");
  if (tokens.rest().starts_with(freesurfer_magic)) return read_freesurfer(tokens);
  if (extension == ".asc" || extension == ".srf") return read_freesurfer_text(tokens);
  if (extension == ".ply") return read_ply(tokens);
  if (extension != ".stl" && extension != ".obj" && extension != ".off") {
    throw InputError(
        file.string(),
        "a surface must be .stl, .obj, .ply or .off, or FreeSurfer's, in binary or as .asc");
  }
  return read_with_assimp(tokens, extension.substr(1));
}

}  // namespace

void check_triangle_count(const std::string& file, std::size_t count) {
  if (count > max_triangles)
    throw InputError(file, "it has more than " + std::to_string(max_triangles) + " triangles");
  constexpr double bytes_per_triangle = 300;
  if (const auto lack = lack_of_memory(bytes_per_triangle * static_cast<double>(count)))
    throw InputError(file, "this surface " + *lack);
}

std::shared_ptr<const ClosedSurface> read_surface(const std::filesystem::path& file) {
  TriangleSoup soup = read_triangles(file);
  check_triangle_count(file.string(), soup.triangles.size());
  for (const Point& vertex : soup.vertices) {
    if (!(length_of(vertex) <= keys::largest_magnitude))
      throw InputError(file.string(), "it has a vertex at " + place_text(vertex));
  }
  try {
    return std::make_shared<const ClosedSurface>(std::move(soup));
  } catch (const InputError& error) {
    throw InputError(file.string(), error.what());
  }
}

}  // namespace mcsim::mesh_io
