#include <nlohmann/json.hpp>

#include <helixgrad/models/store/bundled.hpp>
#include <helixgrad/tools/commands/inspect.hpp>
#include <helixgrad/tools/io/results.hpp>

namespace helixgrad::tools {
namespace {

void add_tensor(Json& json, const std::string& name, const Shape& shape, bool trainable) {
  json["parameters"] = json.value("parameters", Index{0}) + (trainable ? shape.size() : 0);
  json["tensors"].push_back(
      {{"name", name}, {"shape", std::vector(shape.begin(), shape.end())}, {"trainable", trainable}});
}

void add_layers(Json& json, const Parameters& parameters) {
  for (const Parameter& p : parameters.all()) add_tensor(json, p.name, p.variable.shape(), p.trainable());
}

/// Nested keys as indented lines. Each network's epochs are summed up in one.
std::string outline(const Json& json, const std::string& indent) {
  std::string lines;
  for (const auto& [key, value] : json.items()) {
    if (key == "members" && value.is_array()) {
      for (const Json& history : value)
        lines += text(indent, "network: kept epoch ", history["kept"], " of ", history["epochs"].size(), '\n');
    } else if (value.is_object()) {
      lines += text(indent, key, ":\n", outline(value, indent + "  "));
    } else if (key != "tensors" && !value.empty()) {
      lines += text(indent, key, ": ", value.is_string() ? value.get<std::string>() : value.dump(), '\n');
    }
  }
  return lines;
}

}  // namespace

void inspect(const Common& common) {
  check_outputs({common.out}, {common.model});
  const ModelFile file = open_model(common.model);
  Json json{{"kind", file.kind}};
  if (file.kind == "codon") {
    const codon::Model model = codon_model_from(file);
    if (const Network* network = model.classifier->network()) {
      add_layers(json, network->parameters());
    } else {
      for (const auto& [name, tensor] : model.classifier->tensors()) add_tensor(json, name, tensor.shape(), true);
    }
    if (model.pairs != nullptr) json["pair_parameters"] = model.pairs->network()->parameters().trainable_count();
  } else {
    const rna::Model model = rna_model_from(file);
    add_layers(json, model.members().front()->parameters());
    json["multiply_adds"] = model.multiply_adds_per_window();
  }
  json.update(Json::parse(file.description));
  if (common.json) return write_file(common.out, json_text(json));

  TextTable table{{"tensor", "shape", ""}};
  for (const Json& tensor : json["tensors"])
    table.push_back({tensor["name"], tensor["shape"].dump(), tensor["trainable"] ? "" : "(not trained)"});
  write_file(common.out, outline(json, "") + '\n' + aligned(table));
}

}  // namespace helixgrad::tools
