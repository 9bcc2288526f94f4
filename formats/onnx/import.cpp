// Finds an ONNX network's batch and free lengths, and records the interpreter's run as a graph.
#include <algorithm>
#include <limits>

#include <helixgrad/formats/byte_source.hpp>
#include <helixgrad/formats/onnx/interpreter.hpp>
#include <helixgrad/formats/onnx/onnx.hpp>
#include <helixgrad/graph/record.hpp>

namespace helixgrad::formats {
namespace onnx {
namespace {

using Dimension = Port::Dimension;

constexpr Index kLargestInput = Index{1} << 24;

/// The batch size that shape arithmetic sees when the file's is free.
constexpr Index kNominalRows = 3;

/// Free lengths are tried at these. Each can be halved a few times, and none is a usual width.
constexpr Index kTrialLengths[] = {96, 24, 384, 1536, 12};

/// The inputs, with a name for every free axis.
std::vector<Port> sized_inputs(std::vector<Port> inputs, const OnnxOptions& options) {
  std::set<std::string> free;
  for (Port& input : inputs) {
    if (input.data_type == 0 || !input.shape) fail("input '", input.name, "' is not a tensor of known rank");
    if (input.shape->size() > Shape::kMaxRank) fail("input '", input.name, "' has over ", Shape::kMaxRank, " axes");
    for (std::size_t axis = 0; axis < input.shape->size(); ++axis) {
      Dimension& dimension = (*input.shape)[axis];
      if (dimension.length == 0) fail("input '", input.name, "' is empty");
      if (dimension.length < 0 && dimension.name.empty()) dimension.name = text(input.name, '.', axis);
      if (dimension.length < 0) free.insert(dimension.name);
      if (dimension.length < 0 && options.sizes.contains(dimension.name))
        dimension.length = options.sizes.at(dimension.name);
      if (dimension.length > 0) dimension.name.clear();
    }
  }
  for (const auto& [name, length] : options.sizes) {
    if (!free.contains(name) || length < 1) fail("no input has a free axis '", name, "' to give the length ", length);
  }
  return inputs;
}

/// The axes of an input that could be the batch, likeliest first, where -1 is none.
std::vector<int> batch_candidates(const std::vector<Dimension>& shape, const Dimension& batch) {
  std::vector<int> axes;
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    if (shape[axis].length != batch.length || shape[axis].name != batch.name) continue;
    if (batch.length < 0) return {axis};
    if (axis < 2) axes.push_back(axis);
  }
  if (batch.length < 0 && !shape.empty() && shape[0].length < 0) axes.push_back(0);  // under another name
  axes.push_back(-1);
  return axes;
}

/// The ways that the batch could lie in the inputs. It is first or, as PyTorch's recurrent layers and Transformers
/// have it by default, second. Inputs of one shape have it alike.
std::vector<Batching> batchings_of(const std::vector<Port>& inputs) {
  constexpr std::size_t kMostWays = 8;
  const auto alike = [](const Port& a, const Port& b) {
    return std::ranges::equal(*a.shape, *b.shape,
                              [](auto& x, auto& y) { return x.length == y.length && x.name == y.name; });
  };
  const std::vector<Dimension>& first = *inputs[0].shape;
  std::vector<Batching> all;
  for (int lead = 0; lead < (first.size() >= 3 ? 2 : std::min<Index>(1, std::ssize(first))); ++lead) {
    std::vector<Batching> ways{
        {.axes = {lead}, .exported = first[lead].length < 0 ? kNominalRows : first[lead].length}};
    for (auto input = inputs.begin() + 1; input != inputs.end(); ++input) {
      const auto twin = std::find_if(inputs.begin(), input, [&](const Port& other) { return alike(other, *input); });
      std::vector<Batching> longer;
      for (const Batching& way : ways) {
        const std::vector<int> axes =
            twin != input ? std::vector{way.axes[twin - inputs.begin()]} : batch_candidates(*input->shape, first[lead]);
        for (const int axis : axes) longer.emplace_back(way).axes.push_back(axis);
      }
      longer.resize(std::min(longer.size(), kMostWays));
      ways = std::move(longer);
    }
    all.insert(all.end(), ways.begin(), ways.end());
  }
  return all;
}

bool same_results(const Variable& a, const Variable& b) {
  return graph::agree(a.value().reshaped({a.value().size()}), b.value().reshaped({b.value().size()}), 1e-3F);
}

graph::Port::Type port_type(std::int64_t data_type) {
  using Type = graph::Port::Type;
  const Kind kind = data_type == 0 ? Kind::kFloat : kind_of(data_type);
  return kind == Kind::kFloat ? Type::kFloat : kind == Kind::kInteger ? Type::kInteger : Type::kBoolean;
}

class Import {
 public:
  Import(const ModelProto& model, const OnnxOptions& options)
      : model_(model),
        interpreter_(model),
        inputs_(sized_inputs(interpreter_.inputs(), options)),
        limits_(options.limits) {
    limits_.most_work = std::min(limits_.most_work, graph::limits_for(model.stored_values).most_work);
  }

  graph::Graph run(Notes& notes) {
    const std::vector<Batching> batchings = batchings_of(inputs_);
    const std::set<std::string> lengths = free_lengths(batchings.empty() ? Batching{} : batchings[0]);
    std::string first_failure;
    for (const Index length : kTrialLengths) {
      length_ = length;
      try {
        return at_this_length(batchings, notes);
      } catch (const Stopped&) {
        throw;
      } catch (const Error& error) {
        if (lengths.empty() || error.what() == first_failure) throw;  // then the length is not the cause
        if (first_failure.empty()) first_failure = error.what();
      }
    }
    fail("with '", *lengths.begin(), "' at the trial length ", kTrialLengths[0], ": ", first_failure,
         ". If it must have one length, give that: --size ", *lengths.begin(), "=LENGTH");
  }

 private:
  graph::Graph at_this_length(const std::vector<Batching>& batchings, Notes& notes) {
    std::string obstacle = "its first input has no axis";
    for (Batching batching : batchings) {
      batching.sizes_vary = !free_lengths(batching).empty();
      try {
        check(batching);
      } catch (const Stopped&) {
        throw;
      } catch (const Error& error) {
        if (batching.axes == batchings[0].axes) obstacle = error.what();
        if (dynamic_cast<const RowsMix*>(&error) == nullptr) break;
        continue;
      }
      return recorded(batching, examples(batching, 2));
    }

    // The shapes are taken as they come. If the file's batch is free, its own shape arithmetic serves any size.
    Batching named = batchings.empty() ? Batching{} : batchings[0];
    const bool fixed = named.axes.empty() || batch_dimension(named).length > 0;
    if (fixed) named = {};
    const Batching as_given{.exported = fixed ? 1 : kNominalRows, .sizes_vary = !fixed || !free_lengths(named).empty()};
    const std::vector<graph::Example> given = examples(named, kNominalRows);
    trial(given, as_given);
    graph::Graph graph = recorded(as_given, given);
    if (fixed) notes.loss("the batch size stays as it was exported: ", obstacle);
    if (!fixed && !graph.rows_apart) notes.remark("a batch runs as a whole: ", obstacle);
    return graph;
  }

  const Dimension& batch_dimension(const Batching& batching) const { return (*inputs_[0].shape)[batching.axes[0]]; }

  static bool is_batch(const Batching& batching, std::size_t input, std::size_t axis) {
    return !batching.axes.empty() && batching.axes[input] == static_cast<int>(axis);
  }

  std::set<std::string> free_lengths(const Batching& batching) const {
    std::set<std::string> names;
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      for (std::size_t axis = 0; axis < inputs_[input].shape->size(); ++axis) {
        const Dimension& dimension = (*inputs_[input].shape)[axis];
        if (dimension.length < 0 && !is_batch(batching, input, axis)) names.insert(dimension.name);
      }
    }
    return names;
  }

  /// Random inputs. Integers are 0 or 1, which serve as tokens and as masks.
  std::vector<graph::Example> examples(const Batching& batching, Index rows) const {
    Meter limits = limits_;
    const Scoped metered(context.meter, &limits);
    std::vector<graph::Example> all;
    Random random(1);
    Index total = 0;
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      graph::Example example{.name = inputs_[input].name, .value = {}};
      Shape shape;
      for (const Dimension& dimension : *inputs_[input].shape) {
        const bool batch = is_batch(batching, input, shape.rank());
        const Index length = batch ? rows : dimension.length < 0 ? length_ : dimension.length;
        if (length > (kLargestInput - total) / shape.size()) {
          fail("input '", example.name, "' is too large: a few rows of the inputs may have ", kLargestInput, " values");
        }
        example.axes.push_back(batch ? graph::kBatch : dimension.name == graph::kBatch ? "length" : dimension.name);
        shape.push_back(length);
      }
      total += shape.size();
      const bool whole = kind_of(inputs_[input].data_type) != Kind::kFloat;
      example.value = Tensor::empty(shape);
      for (Real& value : example.value)
        value = whole ? static_cast<Real>(random.below(2)) : static_cast<Real>(random.uniform());
      all.push_back(std::move(example));
    }
    return all;
  }

  std::vector<Variable> trial(const std::vector<graph::Example>& given, const Batching& batching) {
    Meter limits = limits_;
    const Scoped metered(context.meter, &limits);
    std::vector<Variable> inputs;
    inputs.reserve(given.size());
    for (const graph::Example& example : given) inputs.emplace_back(example.value);
    return interpreter_.run(inputs, batching);
  }

  /// Fails unless following the batch gives what the file does when its shapes are taken as they come: at the exported
  /// size, or for a free batch at another than the nominal one.
  void check(const Batching& batching) {
    std::vector<graph::Example> given = examples(batching, 2);
    std::vector<Variable> followed = trial(given, batching);
    if (batch_dimension(batching).length > 0 && batching.exported != 2) {
      // A large exported batch costs too much to try. Its constants were still checked to be the same for every row.
      constexpr Index kAffordable = Index{1} << 24;
      if (batching.exported > kNominalRows &&
          std::max(interpreter_.held(), given[0].value.size()) > kAffordable / batching.exported)
        return;
      given = examples(batching, batching.exported);
      followed = trial(given, batching);
    }
    if (!std::ranges::equal(followed, trial(given, {.exported = kNominalRows}), same_results)) {
      throw RowsMix("its results depend on the batch's size");
    }
  }

  graph::Graph recorded(const Batching& batching, const std::vector<graph::Example>& given) {
    graph::Recording recording{.inputs = given, .outputs = {}, .parameters = interpreter_.parameters()};
    recording.limits.most_work = 3 * limits_.most_work;  // its passes have up to five rows, where the trial had two
    for (const Port& output : model_.graph.outputs) recording.outputs.push_back(output.name);
    graph::Graph graph =
        graph::record([&](std::span<const Variable> x) { return interpreter_.run(x, batching); }, recording);
    for (std::size_t i = 0; i < given.size(); ++i) {
      graph.inputs[i].type = port_type(inputs_[i].data_type);
      if (graph.inputs[i].axes == given[i].axes) continue;
      fail("helixgrad cannot follow every free axis of input '", given[i].name, "', only ",
           graph.inputs[i].shape_text());
    }
    for (std::size_t i = 0; i < graph.outputs.size(); ++i)
      graph.outputs[i].type = port_type(model_.graph.outputs[i].data_type);
    return graph;
  }

  const ModelProto& model_;
  Interpreter interpreter_;
  std::vector<Port> inputs_;
  Meter limits_;
  Index length_ = 0;  ///< of every free axis but the batch
};

std::string whole_file(ByteSource& source) {
  constexpr std::size_t kPiece = 1 << 20, kLargest = std::numeric_limits<int>::max();
  std::string bytes;
  for (std::size_t got = kPiece; got == kPiece && bytes.size() <= kLargest;) {
    const std::size_t have = bytes.size();
    bytes.resize(have + kPiece);
    got = source.read({&bytes[have], kPiece});
    bytes.resize(have + got);
    if (bytes.empty() || bytes[0] == '\0') break;  // no protobuf starts so
  }
  return bytes;
}

}  // namespace
}  // namespace onnx

graph::Graph parse_onnx(std::string_view bytes, const std::filesystem::path& folder, Notes& notes,
                        const OnnxOptions& options) {
  const NoGradient no_gradient;
  const Scoped exact(context.precision, Precision::kFloat32);
  const onnx::ModelProto model = onnx::parse_model(bytes, folder);
  if (options.data_files != nullptr) *options.data_files = model.data_files;
  return onnx::Import(model, options).run(notes);
}

graph::Graph read_onnx(const std::string& path, Notes& notes, const OnnxOptions& options) {
  ByteSource source(path);
  const std::string bytes = onnx::whole_file(source);
  try {
    return parse_onnx(bytes, std::filesystem::absolute(path).parent_path(), notes, options);
  } catch (const Stopped&) {
    throw;
  } catch (const Error& error) {
    fail(source.name(), ": ", error.what());
  }
}

}  // namespace helixgrad::formats
