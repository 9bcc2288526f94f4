#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <system_error>

#include <nlohmann/json.hpp>

#include <helixgrad/engine/tensor_file.hpp>

namespace helixgrad {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr std::size_t kLengthBytes = 8;
constexpr std::size_t kLargestHeader = std::size_t{16} << 20U;
constexpr int kDeepestHeader = 4;
constexpr std::string_view kChecksumKey = R"("crc32":")";
constexpr std::string_view kBlankChecksum = "00000000";

/// kCrcTables[n][b] is the CRC of byte b followed by n zero bytes, so that eight bytes take one step.
constexpr auto kCrcTables = [] {
  std::array<std::array<std::uint32_t, 256>, 8> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * 0xedb88320U);
      table[byte] = crc;
    }
  }
  return tables;
}();

/// zlib's CRC-32, which the library cannot call as it does not link zlib.
std::uint32_t crc32(std::string_view bytes, std::uint32_t crc) {
  crc = ~crc;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data(), 8);
    word ^= std::exchange(crc, 0);
    for (unsigned i = 0; i < 8; ++i) crc ^= kCrcTables[7 - i][(word >> (8 * i)) & 0xffU];
  }
  for (const unsigned char byte : bytes) crc = (crc >> 8U) ^ kCrcTables[0][(crc ^ byte) & 0xffU];
  return ~crc;
}

/// The checksum of a file whose own digits, at `digits`, are read as zeros.
std::string checksum(std::string_view bytes, std::size_t digits) {
  const std::uint32_t head = crc32(kBlankChecksum, crc32(bytes.substr(0, digits), 0));
  return text(std::hex, std::setw(8), std::setfill('0'), crc32(bytes.substr(digits + kBlankChecksum.size()), head));
}

std::size_t header_length(std::string_view bytes, const std::string& name) {
  std::uint64_t length = 0;
  if (bytes.size() > kLengthBytes) std::memcpy(&length, bytes.data(), kLengthBytes);
  if (length == 0 || length > kLargestHeader || bytes[kLengthBytes] != '{') fail(name, ": not a safetensors file");
  return length;
}

Tensor parse_tensor(const nlohmann::json& entry, std::string_view values, std::size_t& unclaimed) {
  if (entry.at("dtype") != "F32") fail("its type is ", entry.at("dtype").dump(), ", expected F32");
  Shape shape;
  for (const auto& length : entry.at("shape")) shape.push_back(length.get<Index>());
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
  if (begin > end || end - begin != shape.size() * sizeof(float)) fail("its offsets do not match its shape ", shape);
  if (end > values.size() || end - begin > unclaimed) fail("the file is truncated");
  unclaimed -= end - begin;
  Tensor tensor = Tensor::empty(shape);
  for (Index i = 0; i < tensor.size(); ++i) {
    float value = 0;
    std::memcpy(&value, &values[begin + i * sizeof value], sizeof value);
    tensor[i] = value;
  }
  return tensor;
}

}  // namespace

const Tensor& find_tensor(const NamedTensors& tensors, const std::string& name) {
  const auto found = tensors.find(name);
  if (found == tensors.end()) fail("tensor '", name, "' is missing");
  return found->second;
}

const Tensor& find_tensor(const NamedTensors& tensors, const std::string& name, const Shape& shape) {
  const Tensor& tensor = find_tensor(tensors, name);
  if (tensor.shape() != shape) fail("tensor '", name, "' has shape ", tensor.shape(), ", expected ", shape);
  return tensor;
}

NamedTensors tensors_under(const NamedTensors& tensors, const std::string& prefix) {
  NamedTensors found;
  for (auto entry = tensors.lower_bound(prefix); entry != tensors.end() && entry->first.starts_with(prefix); ++entry) {
    found[entry->first.substr(prefix.size())] = entry->second;
  }
  return found;
}

void add_tensors(NamedTensors& tensors, const std::string& prefix, const NamedTensors& added) {
  for (const auto& [name, tensor] : added) tensors[prefix + name] = tensor;
}

std::string serialize(const TensorFile& file) {
  nlohmann::json header{{"__metadata__", file.metadata}};
  header["__metadata__"]["crc32"] = kBlankChecksum;
  std::size_t size = 0;
  for (const auto& [name, tensor] : file.tensors) {
    const std::size_t begin = std::exchange(size, size + tensor.size() * sizeof(float));
    const std::vector<Index> shape(tensor.shape().begin(), tensor.shape().end());
    header[name] = {{"dtype", "F32"}, {"shape", shape}, {"data_offsets", {begin, size}}};
  }
  std::string json = header.dump();
  json.append(-json.size() % kLengthBytes, ' ');  // aligns the values
  if (json.size() > kLargestHeader) fail("the tensor file's header would pass its limit of 16 MiB");

  const auto length = std::bit_cast<std::array<char, kLengthBytes>>(std::uint64_t{json.size()});
  std::string bytes = std::string(length.begin(), length.end()) + json;
  std::size_t position = bytes.size();
  bytes.resize(position + size);
  for (const auto& [name, tensor] : file.tensors) {
    for (const Real value : tensor) {
      const auto single = static_cast<float>(value);
      std::memcpy(&bytes[std::exchange(position, position + sizeof single)], &single, sizeof single);
    }
  }
  const std::size_t digits = bytes.find(kChecksumKey) + kChecksumKey.size();
  return std::move(bytes.replace(digits, kBlankChecksum.size(), checksum(bytes, digits)));
}

TensorFile parse_tensor_file(std::string_view bytes, const std::string& name) {
  const std::size_t length = header_length(bytes, name);
  if (length > bytes.size() - kLengthBytes) fail(name, ": the file is truncated");
  const std::string_view json = bytes.substr(kLengthBytes, length), values = bytes.substr(kLengthBytes + length);
  TensorFile file;
  std::size_t unclaimed = values.size();
  std::string place = "damaged header";
  try {
    const auto header = nlohmann::json::parse(json, [](int depth, auto /*event*/, auto& /*value*/) {
      if (depth > kDeepestHeader) fail("it is nested too deeply");
      return true;
    });
    for (const auto& [key, entry] : header.items()) {
      place = text("entry '", key, "'");
      if (key == "__metadata__") {
        entry.get_to(file.metadata);
      } else {
        file.tensors[key] = parse_tensor(entry, values, unclaimed);
      }
    }
  } catch (const nlohmann::json::exception& error) {
    fail(name, ": ", place, ": ", error.what());
  } catch (const Error& error) {
    fail(name, ": ", place, ": ", error.what());
  }
  if (unclaimed > 0) fail(name, ": ", unclaimed, " bytes belong to no tensor");
  if (const auto stored = file.metadata.find("crc32"); stored != file.metadata.end()) {
    const std::size_t key = json.find(std::string(kChecksumKey) + stored->second);
    if (key == std::string_view::npos || stored->second.size() != kBlankChecksum.size() ||
        checksum(bytes, kLengthBytes + key + kChecksumKey.size()) != stored->second) {
      fail(name, ": the file is damaged (its checksum does not match)");
    }
  }
  return file;
}

TensorFile read_tensor_file(const std::string& path) {
  std::ifstream stream(path, std::ios::binary);
  std::string bytes;
  // Each read doubles the last, and the first shows a foreign file before it has cost anything.
  for (std::size_t wanted = 65536; stream; wanted = bytes.size()) {
    const std::size_t size = bytes.size();
    bytes.resize(size + wanted);
    bytes.resize(size + stream.read(&bytes[size], static_cast<std::streamsize>(wanted)).gcount());
    if (!stream.bad()) header_length(bytes, path);
  }
  if (!stream.eof()) fail("cannot read ", path, ": ", std::generic_category().message(errno));
  return parse_tensor_file(bytes, path);
}

}  // namespace helixgrad
