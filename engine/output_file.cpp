#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include <helixgrad/engine/error.hpp>
#include <helixgrad/engine/output_file.hpp>
#include <helixgrad/engine/system.hpp>

namespace helixgrad {

namespace fs = std::filesystem;

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (path == "-") {
    file_ = stdout;
  } else if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_ = std::fopen(path.c_str(), "wb");
  } else if (!path.empty()) {
    target_ = fs::exists(status) ? fs::canonical(path) : fs::path(path);  // through a link, not over it
    temporary_ = text(target_.string(), '.', std::hex, std::random_device()(), ".partial");
    file_ = std::fopen(temporary_.c_str(), "wbx");
    if (file_ != nullptr && fs::exists(status)) fs::permissions(temporary_, status.permissions(), ignored);
  }
  if (file_ == nullptr) fail_with_errno();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) static_cast<void>(std::fclose(file_));
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail_with_errno();
}

void OutputFile::commit() {
  if (temporary_.empty()) {
    if (std::fflush(file_) != 0) fail_with_errno();
    return;
  }
  if (!sync_to_disk(file_) || std::fclose(std::exchange(file_, nullptr)) != 0 ||
      std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail_with_errno();
  }
  temporary_.clear();
}

void OutputFile::fail_with_errno() const {
  const std::string cause = std::generic_category().message(errno);
  fail("cannot write ", name_, ": ", cause);
}

}  // namespace helixgrad
