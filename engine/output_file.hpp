#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace helixgrad {

/// The one way that helixgrad writes. Bytes go to a temporary file beside the target, which takes the target's name
/// on commit(): until then, and after any failure, an earlier file is intact. Opening proves the path writable.
/// "-" is standard output; it, pipes and devices are written directly.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail_with_errno() const;

  std::string name_;
  std::filesystem::path target_, temporary_;
  std::FILE* file_ = nullptr;
};

}  // namespace helixgrad
