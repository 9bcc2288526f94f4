// Damaged, absurd and unsupported files.
#include <helixgrad/formats/onnx/onnx.hpp>
#include <helixgrad/formats/onnx/writer.hpp>
#include <helixgrad/graph/interpreter.hpp>

#include "../tools/program.hpp"

namespace helixgrad::test {
namespace {

namespace onnx = formats::onnx;

/// A network from x to y.
struct Sketch {
  explicit Sketch(const onnx::Lengths& lengths = {1, 4}) {
    std::vector<onnx::Port::Dimension> shape;
    for (const Index length : lengths) shape.push_back({length, ""});
    model.graph.inputs.push_back({"x", onnx::kFloat32, shape});
    model.graph.outputs.push_back({"y", onnx::kFloat32, {}});
  }

  Sketch& node(const char* op, const onnx::Names& inputs, const char* output,
               const std::vector<onnx::Option>& options = {}) {
    onnx::NodeProto made{
        .name = text("to_", output), .op = op, .domain = "", .inputs = inputs, .outputs = {output}, .attributes = {}};
    for (const onnx::Option& option : options) made.attributes[option.name] = option.attribute;
    model.graph.nodes.push_back(made);
    return *this;
  }

  Sketch& integers(const char* name, const onnx::Integers& values) {
    model.graph.initializers.push_back({name, {std::ssize(values)}, onnx::Kind::kInteger, {}, values});
    return *this;
  }

  std::string bytes() const { return onnx::serialize_model(model); }

  onnx::ModelProto model{.opset = 17, .graph = {}};
};

/// The program's message, under a cap of one second's work and 300 MB.
std::string refusal_of(const std::string& bytes, const Folder& folder = {}) {
  folder.write("net/in.onnx", bytes);
  const Result result = folder.shell(
      text(kSanitized ? "" : "ulimit -v 300000 -t 1; ", "helixgrad import net/in.onnx --out m --threads 1"));
  CHECK(result.status == 1);
  CHECK(!folder.has("m"));
  return result.err;
}

/// A protobuf field of under 128 bytes.
std::string field(int number, const std::string& bytes) {
  return std::string{static_cast<char>(8 * number + 2), static_cast<char>(bytes.size())} + bytes;
}

/// y = x + w, where w's four floats are in another file.
std::string with_external_data(const std::string& location, const std::string& offset = "0") {
  const auto entry = [](const char* key, const std::string& value) {
    return field(13, field(1, key) + field(2, value));
  };
  const std::string tensor =
      "\x08\x04\x10\x01\x70\x01" + field(8, "w") + entry("location", location) + entry("offset", offset);
  const std::string port = field(2, field(1, "\x08\x01" + field(2, field(1, "\x08\x04"))));
  const std::string node = field(1, "x") + field(1, "w") + field(2, "y") + field(4, "Add");
  return field(7, field(1, node) + field(5, tensor) + field(11, field(1, "x") + port) + field(12, field(1, "y"))) +
         field(8, "\x10\x11");
}

}  // namespace

TEST_CASE("import names each op and attribute that it lacks, with its node") {
  const std::string lacking = refusal_of(Sketch().node("Det", {"x"}, "a").node("Atan", {"a"}, "y").bytes());
  CHECK_CONTAINS(lacking, "in.onnx: helixgrad lacks the op of node 'to_a' (Det), node 'to_y' (Atan)");
  CHECK_CONTAINS(refusal_of(Sketch().node("Relu", {"x"}, "y", {{"beta", 1}}).bytes()),
                 "node 'to_y' (Relu): helixgrad does not support its attribute beta");
  CHECK_CONTAINS(refusal_of(Sketch().node("Gelu", {"x"}, "y", {{"approximate", "fast"}}).bytes()),
                 "its approximate is fast");
}

TEST_CASE("import refuses an unsound graph") {
  CHECK_CONTAINS(refusal_of(Sketch().node("Add", {"x", "y"}, "a").node("Relu", {"a"}, "y").bytes()), "cycle");
  CHECK_CONTAINS(refusal_of(Sketch().node("Add", {"x", "y"}, "y").bytes()), "cycle");
  CHECK_CONTAINS(refusal_of(Sketch().node("Relu", {"x"}, "y").node("Tanh", {"x"}, "y").bytes()), "made twice");
  CHECK_CONTAINS(refusal_of(Sketch().bytes()), "no node makes output 'y'");
  CHECK_CONTAINS(refusal_of(Sketch().node("Conv", {"x"}, "y").bytes()), "lacks input 2");
  const std::string whole = Sketch().node("Relu", {"x"}, "y").bytes();
  for (const std::string& bytes : {std::string(), std::string(">a\nACGT\n"), whole.substr(0, whole.size() / 2)}) {
    CHECK_CONTAINS(refusal_of(bytes), "not an ONNX file");
  }
}

TEST_CASE("import refuses absurd sizes at once") {
  constexpr Index kHuge = Index{1} << 31;
  CHECK_CONTAINS(refusal_of(Sketch({1, kHuge, kHuge}).node("Relu", {"x"}, "y").bytes()), "input 'x' is too large");
  CHECK_CONTAINS(refusal_of(Sketch().integers("s", {kHuge, 1, 4}).node("Expand", {"x", "s"}, "y").bytes()), "limit");
  CHECK_CONTAINS(refusal_of(Sketch().integers("s", {kHuge, kHuge}).node("Tile", {"x", "s"}, "y").bytes()), "(Tile)");
  CHECK_CONTAINS(refusal_of(Sketch().integers("s", {0, 0, 0, kHuge}).node("Pad", {"x", "s"}, "y").bytes()), "(Pad)");
  const onnx::Option window("kernel_shape", onnx::Integers{1000, 1000});
  CHECK_CONTAINS(refusal_of(Sketch({1, 1, 2000, 2000}).node("MaxPool", {"x"}, "y", {window}).bytes()), "(MaxPool)");
  Sketch busy({1, 1 << 17});
  onnx::Names sums;
  for (int i = 0; i < 5000; ++i) busy.node("ReduceSum", {"x", "one"}, sums.emplace_back(text("sum", i)).c_str());
  CHECK_CONTAINS(refusal_of(busy.integers("one", {1}).node("Sum", sums, "y").bytes()), "out of all proportion");
  Sketch filled;
  filled.integers("s", {kHuge, 4}).node("ConstantOfShape", {"s"}, "c").node("Add", {"x", "c"}, "y");
  CHECK_CONTAINS(refusal_of(filled.bytes()), "limit");
  Sketch boastful = Sketch().integers("w", {1}).node("Add", {"x", "w"}, "y");
  boastful.model.graph.initializers[0].lengths = {kHuge, 4};
  CHECK_CONTAINS(refusal_of(boastful.bytes()), "tensor 'w': it has 8 bytes");
}

TEST_CASE("the caller's limit on a tensor holds for the trial's inputs too") {
  const formats::OnnxOptions options{.limits = {.largest_block = 1 << 18}};
  formats::Notes notes;
  // ReduceMax makes no large tensor of its own, so only the input can pass the limit.
  const auto import = [&](Index width) {
    Sketch network({1, width});
    network.node("ReduceMax", {"x"}, "y", {onnx::Option("axes", onnx::Integers{1})});
    return formats::parse_onnx(network.bytes(), ".", notes, options);
  };
  CHECK(import(1 << 10).inputs.size() == 1);
  CHECK_THROWS_WITH(import(1 << 20), doctest::Contains("passes the limit of 262144"));
}

TEST_CASE("external data is read from the network's folder, and from nowhere else") {
  const Folder folder;
  folder.write("net/w", std::string(16, '\0'));
  folder.write("w", std::string(16, '\0'));
  std::filesystem::create_symlink("../w", folder.path / "net/link");
  for (const char* location : {"../w", "a/../../w", "link", "/w"}) {
    CHECK_CONTAINS(refusal_of(with_external_data(location), folder), "lies outside the network's folder");
  }
  CHECK_CONTAINS(refusal_of(with_external_data("w", "1"), folder), "does not hold its 16 bytes at offset 1");
  CHECK_CONTAINS(refusal_of(with_external_data("gone"), folder), "cannot read its data");
  folder.write("net/in.onnx", with_external_data("w"));
  CHECK_CONTAINS(folder.error("import net/in.onnx --out net/w"), "is an input");
  folder.output("import net/in.onnx --out m");
  CHECK(folder.has("m"));
}

TEST_CASE("import does shape arithmetic exactly, far past what a float holds") {
  constexpr std::int64_t kLarge = (std::int64_t{1} << 62) + 1;
  Sketch sketch;
  sketch.integers("a", {kLarge + 2}).integers("b", {kLarge}).integers("one", {1});
  sketch.node("Concat", {"a", "b"}, "both", {{"axis", 0}}).node("Gather", {"both", "one"}, "second");
  sketch.node("Sub", {"a", "second"}, "two").node("Slice", {"x", "two", "a", "one"}, "y");
  formats::Notes notes;
  const graph::Graph graph = formats::parse_onnx(sketch.bytes(), ".", notes);
  CHECK(same_bytes(graph::Interpreter(graph)({Tensor({1, 4}, {5, 6, 7, 8})})[0].value(), Tensor({1, 2}, {7, 8})));
}

}  // namespace helixgrad::test
