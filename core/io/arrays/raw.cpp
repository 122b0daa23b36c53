#include <bit>

#include "core/io/arrays/compressed.hpp"
#include "core/io/arrays/formats.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {
namespace {

struct ForeignFormat {
  std::vector<std::string_view> extensions;
  std::string_view signature;  ///< Empty if there is none.
  std::size_t signature_at;
  std::string name_and_remedy;
};

/// The first that fits is named.
std::vector<ForeignFormat> foreign_formats() {
  const std::string unread = ", which mcsim does not read; ";
  const std::string by_itk = unread + "convert it to NIfTI, as with 3D Slicer or SimpleITK";
  const std::string by_numpy = unread + "save the array as .npy";
  return {
      {{},
       "MATLAB 7.3",
       0,
       "a MATLAB 7.3 file; name its variable with 'dataset', and give 'order: zyx'"},
      {{".mat"},
       "MATLAB 5.0",
       0,
       "a MATLAB file from before version 7.3" + unread +
           "save it with -v7.3, and give 'dataset' and 'order: zyx'"},
      {{".nrrd", ".nhdr"}, "NRRD000", 0, "an NRRD file" + by_itk},
      {{".dicom"}, "DICM", 128, "a DICOM file; name the folder that holds its series"},
      {{".mnc", ".mnc.gz"}, "", 0, "a MINC file" + unread + "convert it to NIfTI, as with mnc2nii"},
      {{".tif", ".tiff"}, {"II*\0", 4}, 0, "a TIFF file" + by_itk},
      {{".vtk", ".vti"}, "# vtk", 0, "a VTK file" + by_itk},
      {{".brik", ".brik.gz", ".head"},
       "",
       0,
       "an AFNI file" + unread + "convert it with 3dAFNItoNIFTI"},
      {{".jnii", ".bnii"}, "", 0, "a JNIfTI file" + unread + "save it as NIfTI"},
      {{".npz"}, "", 0, "a NumPy archive" + by_numpy},
      {{".png", ".jpg", ".jpeg"}, "", 0, "a picture, not a volume; save the stack as .npy"},
      {{".zip"}, "", 0, "a zip archive; unpack it"},
      {{}, "\x89HDF", 0, "an HDF5 file; name its array with 'dataset'"},
      {{}, "\x93NUMPY", 0, "a NumPy file; let its name end in .npy"},
      {{}, {"n+1\0", 4}, 344, "a NIfTI file; let its name end in .nii or .nii.gz"},
      {{".img.gz"}, "", 0, "half of a pair, and its .hdr file is missing or damaged"},
      {{".zraw"}, "", 0, "the compressed values of a MetaImage; name its .mhd file"},
      {{".gz"}, "", 0, "gzipped, which a raw volume cannot be; unpack it"}};
}

void refuse_foreign_format(const std::filesystem::path& file) {
  const std::string start = leading_bytes(file, 348);
  const auto is_named = [&](std::string_view extension) { return has_extension(file, extension); };
  for (const auto& [extensions, signature, signature_at, name_and_remedy] : foreign_formats()) {
    const bool has_signature = !signature.empty() && start.size() > signature_at &&
                               start.compare(signature_at, signature.size(), signature) == 0;
    if (has_signature || std::ranges::any_of(extensions, is_named))
      throw InputError(file.string(), "it is " + name_and_remedy);
  }
}

void doubt_if_beside_a_header(const std::filesystem::path& file, std::vector<Doubt>& doubts) {
  for (const char* extension : {".mhd", ".hdr", ".nhdr"}) {
    const auto header = std::filesystem::path(file).replace_extension(extension);
    if (std::error_code error; !std::filesystem::exists(header, error)) continue;
    const bool is_read = has_extension(header, ".mhd") || pair_header(file);
    doubts.push_back({"it was read as raw, without the spacing in " + header.filename().string() +
                          (is_read ? "; name that file, with no 'type', or" : ";") +
                          " give 'spacing'",
                      "spacing"});
    return;
  }
}

}  // namespace

Volume open_raw(const VolumeFile& file, const std::optional<GridShape>& shape) {
  Volume volume;
  StoredArray& array = volume.array;
  if (shape) array.sizes.assign(shape->begin(), shape->end());
  array.type = file.type.value_or(ElementType::uint8);
  if (!shape || array.bytes() != static_cast<double>(size_of_file(file.path)))
    refuse_foreign_format(file.path);
  if (!shape) {
    throw InputError(
        file.path.string(),
        "a raw volume needs 'shape' (the other formats end in .nii, .nii.gz, .hdr, "
        ".mgz, .mgh, .mha, .mhd, .npy, .h5, .hdf5 or .json, or are a folder of DICOM)");
  }
  array.bytes_swapped = std::endian::native == std::endian::big;
  array.next_bytes = file_stream(file.path, 0, array);
  doubt_if_beside_a_header(file.path, volume.doubts);
  return volume;
}

}  // namespace mcsim::volume_io
