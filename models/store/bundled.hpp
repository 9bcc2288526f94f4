// The models that are built into the library. docs/models.md has their cards.
#pragma once

#include <span>
#include <string_view>

#include <helixgrad/models/store/model_file.hpp>

namespace helixgrad {

inline constexpr const char* kDefaultRnaModel = "human";

struct BundledModel {
  std::string_view name, bytes;
};

std::span<const BundledModel> bundled_models();

ModelFile bundled_model(const std::string& name);

/// The file at that path if there is one, else the bundled model of that name.
ModelFile open_model(const std::string& path_or_name);

}  // namespace helixgrad
