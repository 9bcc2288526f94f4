# Writes OUTPUT, a C++ source that holds the bytes of every model file in FOLDER.
file(GLOB files ${FOLDER}/*.safetensors)
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  file(SIZE ${file} size)
  file(READ ${file} digits HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${digits}")
  string(APPEND entries "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include <helixgrad/models/store/bundled.hpp>

std::span<const helixgrad::BundledModel> helixgrad::bundled_models() {
  static constexpr BundledModel kModels[] = {
${entries}  };
  return kModels;
}
")
