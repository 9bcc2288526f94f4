#include <algorithm>

#include <helixgrad/models/rna/architecture.hpp>
#include <helixgrad/models/rna/compact.hpp>
#include <helixgrad/models/rna/dscga.hpp>

namespace helixgrad::rna {

const std::vector<Architecture>& known_architectures() {
  static const std::vector<Architecture> all{
      {.name = "compact",
       .trunk = Trunk::kCompact,
       .blocks = 1,
       .layers = 3,
       .growth = 16,
       .transition = 32,
       .gru_layers = 1,
       .gru_units = 32,
       .attention = 16,
       .head = 64},
      {.name = "compact-small",
       .trunk = Trunk::kCompact,
       .blocks = 1,
       .layers = 3,
       .growth = 16,
       .transition = 32,
       .cbam = false,
       .gru_layers = 1,
       .gru_units = 16,
       .attention = 16,
       .head = 64},
      {.name = "dscga"},
      {.name = "dscga-small", .growth = 16, .transition = 48, .gru_layers = 1, .gru_units = 64, .attention = 64},
      {.name = "dscga-paper",
       .blocks = 5,
       .norm_in_layers = true,
       .round_up = true,
       .reset_after = false,
       .summary = Summary::kSelfAttention},
      {.name = "rsc", .trunk = Trunk::kResNet, .gru_layers = 0},
      {.name = "rga", .trunk = Trunk::kResNet, .cbam = false},
      {.name = "dsc", .gru_layers = 0},
      {.name = "dga", .cbam = false},
  };
  return all;
}

Architecture architecture_named(const std::string& name) {
  const auto found = std::ranges::find(known_architectures(), name, &Architecture::name);
  if (found == known_architectures().end()) fail("there is no RNA architecture named '", name, "'");
  return *found;
}

std::unique_ptr<Network> build_network(const Architecture& a, ParameterSource source) {
  constexpr Index kMostLayers = 32, kWidest = 8192;
  check_width(a.window);
  const auto [narrowest, widest] = std::minmax({a.growth, a.transition, a.gru_units, a.attention, a.head});
  if (narrowest < 1 || widest > kWidest || std::min(a.blocks, a.layers) < 1 || a.gru_layers < 0 ||
      std::max({a.blocks, a.layers, a.gru_layers}) > kMostLayers || a.encoding.features() == 0) {
    fail("an architecture needs some features, 1 to ", kMostLayers, " blocks and layers, and widths from 1 to ",
         kWidest);
  }
  if (a.trunk == Trunk::kCompact) return std::make_unique<Compact>(a, std::move(source));
  return std::make_unique<Dscga>(a, std::move(source));
}

}  // namespace helixgrad::rna
