# Writes OUTPUT, a source that holds the text of every header that NVRTC may need.
#
#   cmake -DROOT=. -DHEADERS=a.hpp,b.hpp -DOUTPUT=embedded_headers.cpp -P embed_headers.cmake
string(REPLACE "," ";" headers "${HEADERS}")
set(rows "")
foreach(header IN LISTS headers)
  file(READ ${ROOT}/${header} text)
  string(REGEX REPLACE "^rng/include/" "" name ${header})
  string(APPEND rows "{\"${name}\", R\"header(${text})header\"},\n")
endforeach()
foreach(name IN ITEMS concepts cstddef cstdint stdexcept string string_view type_traits utility)
  string(APPEND rows "{\"${name}\", \"#include \\\"core/backend/compiler/standard_library.hpp\\\"\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"core/backend/compiler/nvrtc.hpp\"

std::span<const mcsim::EmbeddedHeader> mcsim::embedded_headers() {
  static constexpr EmbeddedHeader all[] = {\n${rows}};
  return all;
}
")
