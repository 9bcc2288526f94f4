#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace helixgrad::tools {

/// The options that most commands share.
struct Common {
  std::string out = "-";
  std::string model;
  std::optional<std::uint64_t> seed;
  bool json = false;
  bool resume = false;
};

}  // namespace helixgrad::tools
