#include <algorithm>

#include <nlohmann/json.hpp>

#include <helixgrad/models/classifiers/ae_prbfn.hpp>
#include <helixgrad/models/store/model_file.hpp>
#include <helixgrad/tools/commands/codon.hpp>

namespace helixgrad::tools {
namespace {

using codon::kCodons;

std::string explanation_text(const Json& json) {
  TextTable table{{"codon", "amino_acid", "gamma"}};
  std::string top;
  for (const Json& species : json["species"]) {
    const std::string name = species["name"];
    table[0].insert(table[0].end(), {"a:" + name, "E:" + name});
    top += name + ':';
    for (const Json& codon : species["top"]) top += ' ' + codon.get<std::string>();
    top += '\n';
  }
  for (std::size_t i = 0; i < kCodons; ++i) {
    table.push_back({json["codons"][i], json["amino_acids"][i], fixed(json["gamma"][i], 4)});
    for (const Json& species : json["species"])
      table.back().insert(table.back().end(), {fixed(species["attention"][i], 4), fixed(species["embedding"][i], 4)});
  }
  return aligned(table) + (top.empty() ? "" : "\nCodons with the most attention\n" + top);
}

}  // namespace

Json codon_explanation(const codon::Model& model, Index top) {
  const auto* network = dynamic_cast<const AePrbfn*>(model.classifier->network());
  if (network == nullptr)
    fail("a model of architecture '", model.settings.name, "' has no attention or gamma to explain");
  const auto code = codon::GeneticCode::numbered(model.genetic_code);
  const auto values = [](std::span<const Real> row) { return std::vector<Real>(row.begin(), row.end()); };
  Json json;
  for (Index codon = 0; codon < kCodons; ++codon) {
    json["codons"].push_back(codon::name_of(codon));
    json["amino_acids"].push_back(std::string(1, code.amino_acids[codon]));
  }
  json["gamma"] = values(network->gamma().row(0));
  json["species"] = Json::array();
  if (!network->has_attention()) return json;
  const Tensor gates = network->gates().value();
  for (Index label = 0; label < gates.rows(); ++label) {
    std::vector<Index> order = all_rows(kCodons);
    std::ranges::stable_sort(order, std::greater{}, [&](Index codon) { return gates.row(label)[codon]; });
    json["species"].push_back({{"name", model.species[label]},
                               {"attention", values(gates.row(label))},
                               {"embedding", values(network->embedding().value().row(label))}});
    for (Index rank = 0; rank < top; ++rank) json["species"].back()["top"].push_back(codon::name_of(order[rank]));
  }
  return json;
}

void codon_explain(const Common& common, const CodonArguments& arguments) {
  check_outputs({common.out}, {common.model});
  const Json json = codon_explanation(codon_model_from(read_model_file(common.model)), arguments.top);
  write_file(common.out, common.json ? json_text(json) : explanation_text(json));
}

}  // namespace helixgrad::tools
