#include <charconv>

#include <helixgrad/engine/output_file.hpp>
#include <helixgrad/models/store/model_file.hpp>

namespace helixgrad {
namespace {

ModelFile checked(TensorFile file, const std::string& name) {
  if (file.metadata["format"] != "helixgrad") fail(name, ": a safetensors file, but not a helixgrad model");
  const std::string& written = file.metadata["version"];
  int version = 0;
  std::from_chars(written.data(), written.data() + written.size(), version);
  if (version > kFormatVersion) {
    fail(name, ": its format version is ", version, ", and this helixgrad reads up to ", kFormatVersion,
         ": upgrade helixgrad");
  }
  if (version < 1 || !file.metadata.contains("crc32")) fail(name, ": the file is damaged (no version or no checksum)");
  return {name, file.metadata["kind"], file.metadata["description"], std::move(file.tensors)};
}

}  // namespace

ModelFile read_model_file(const std::string& path) { return checked(read_tensor_file(path), path); }

ModelFile parse_model_file(std::string_view bytes, const std::string& name) {
  return checked(parse_tensor_file(bytes, name), name);
}

std::string serialize(const ModelFile& file) {
  return serialize(TensorFile{file.tensors,
                              {{"format", "helixgrad"},
                               {"version", text(kFormatVersion)},
                               {"kind", file.kind},
                               {"description", file.description}}});
}

void write_model_file(const ModelFile& file, const std::string& path) {
  OutputFile output(path);
  output.write(serialize(file));
  output.commit();
}

}  // namespace helixgrad
