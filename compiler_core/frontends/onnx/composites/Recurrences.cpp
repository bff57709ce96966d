#include "compiler_core/frontends/onnx/composites/Expansion.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

struct Activation {
  StringRef op;
  /// Set, at first to its default, where the function has the parameter.
  std::optional<float> alpha{}, beta{};

  Expr operator()(const Expr &x, Expansion &e) const {
    if (op == "Affine")
      return x * *alpha + *beta;
    if (op == "ScaledTanh")
      return (x * *beta).apply("Tanh") * *alpha;
    SmallVector<NamedAttribute> attributes;
    if (alpha)
      attributes.push_back(e.floatAttr("alpha", *alpha));
    if (beta)
      attributes.push_back(e.floatAttr("beta", *beta));
    return x.apply(*OpName::find(op), {}, attributes);
  }
};

constexpr Activation knownActivations[] = {{"Affine", 1, 0},
                                           {"Elu", 1},
                                           {"HardSigmoid", 0.2F, 0.5F},
                                           {"LeakyRelu", 0.01F},
                                           {"Relu"},
                                           {"ScaledTanh", 1, 1},
                                           {"Sigmoid"},
                                           {"Softplus"},
                                           {"Softsign"},
                                           {"Tanh"},
                                           {"ThresholdedRelu", 1}};

/// Those of all directions. Each that has parameters takes the next of the listed ones.
SmallVector<Activation> activationsOf(ArrayRef<StringRef> defaults, int64_t directions,
                                      Expansion &e) {
  auto listed = [&](StringRef name) {
    auto list = e.composite->getAttrOfType<ArrayAttr>(name);
    return list ? list.getValue() : ArrayRef<Attribute>();
  };
  auto takeNext = [](std::optional<float> &parameter, ArrayRef<Attribute> &list) {
    if (parameter && !list.empty())
      parameter = static_cast<float>(cast<FloatAttr>(list.consume_front()).getValueAsDouble());
  };
  ArrayRef<Attribute> names = listed("activations"), alphas = listed("activation_alpha"),
                      betas = listed("activation_beta");
  size_t count = defaults.size() * directions;
  SmallVector<Activation> activations;
  if (!e.check(names.empty() || names.size() >= count, "it needs " + Twine(count) + " activations"))
    return {};
  for (size_t index = 0; index < count; ++index) {
    StringRef name = names.empty() ? defaults[index % defaults.size()]
                                   : cast<StringAttr>(names[index]).getValue();
    const auto *known = llvm::find_if(
        knownActivations, [&](const Activation &a) { return a.op.equals_insensitive(name); });
    if (!e.check(known != std::end(knownActivations), "unknown activation \"" + name + "\""))
      return {};
    Activation &activation = activations.emplace_back(*known);
    takeNext(activation.alpha, alphas);
    takeNext(activation.beta, betas);
  }
  return activations;
}

/// One direction of an RNN, GRU or LSTM. The inputs' share of the gates is one product for all
/// steps, so a step has only the product with the hidden state.
class Recurrence {
public:
  Recurrence(int64_t direction, ArrayRef<Activation> activations, Expansion &e)
      : e(e), direction(direction), activations(activations), hidden(e.input(2).size(2)),
        weights(parameter(2).transpose({1, 0})) {}

  /// The last states, then the hidden states of all steps. `x` is [steps, batch, features].
  Exprs run(const Expr &x, bool backward) {
    Size steps = x.size(0), width = weights.size(1);
    Expr inputs = matMul(x, parameter(1).transpose({1, 0}));
    Expr biases = e.input(3) ? parameter(3).reshape({2, width}) : x.like(0).expand({2, width});
    inputs = inputs + biases.at(0, 0);
    hiddenBias = biases.at(0, 1);
    // Sliced here, since inside the loop each step would do it again.
    for (int64_t index = 0; index < 3 && e.opType() == "GRU"; ++index)
      gateWeights.push_back(gate(weights, index));
    if (e.input(7))
      peepholes = parameter(7).unsqueeze(0);
    Exprs initial{initialState(5, x)};
    if (e.opType() == "LSTM")
      initial.push_back(initialState(6, x));

    Exprs results = e.loop(steps, initial, [&](Expr step, Exprs states) {
      Expr time = backward ? e.integer(steps - 1) - step : step;
      Exprs next = advance(inputs.gather(time, 0), states);
      Expr output = next.front();
      if (e.input(4)) {
        Expr running = time < e.input(4).cast(e.i64).reshape({x.size(1), 1});
        output = running.choose(output, 0);
        for (auto [state, old] : llvm::zip(next, states))
          state = running.choose(state, old);
      }
      if (e.wantsResult(0))
        next.push_back(output);
      return next;
    });
    if (backward && e.wantsResult(0))
      results.back() = results.back().reversed(0);
    return results;
  }

private:
  Expr parameter(unsigned index) { return e.input(index).at(0, direction).widened(); }

  Expr initialState(unsigned index, const Expr &x) {
    Shape shape{x.size(1), hidden};
    if (!e.input(index))
      return x.like(0).expand(shape);
    return e.input(index).at(e.flag("layout") ? 1 : 0, direction).widened().reshape(shape);
  }

  Expr gate(const Expr &all, int64_t index) {
    return all.slice(-1, hidden * index, hidden * (index + 1));
  }

  Expr activate(unsigned index, const Expr &x) {
    std::optional<double> limit = e.optionalReal("clip");
    return activations[index](limit ? x.apply("Clip", {-*limit, *limit}) : x, e);
  }

  Exprs advance(const Expr &inputs, const Exprs &states) {
    if (e.opType() == "GRU")
      return {advanceGru(inputs, states[0])};
    Expr gates = matMul(states[0], weights) + hiddenBias + inputs;
    return e.opType() == "RNN" ? Exprs{activate(0, gates)} : advanceLstm(gates, states[1]);
  }

  /// The gates are update, reset and candidate.
  Expr advanceGru(const Expr &inputs, const Expr &state) {
    auto recurrent = [&](const Expr &from, int64_t index) {
      return matMul(from, gateWeights[index]) + gate(hiddenBias, index);
    };
    Expr update = activate(0, gate(inputs, 0) + recurrent(state, 0));
    Expr reset = activate(0, gate(inputs, 1) + recurrent(state, 1));
    Expr recalled =
        e.flag("linear_before_reset") ? reset * recurrent(state, 2) : recurrent(reset * state, 2);
    return (1 - update) * activate(1, gate(inputs, 2) + recalled) + update * state;
  }

  /// The gates are input, output, forget and candidate.
  Exprs advanceLstm(const Expr &gates, const Expr &cell) {
    auto opened = [&](int64_t index, const Expr &seen) {
      return activate(0, peepholes ? gate(gates, index) + gate(peepholes, index) * seen
                                   : gate(gates, index));
    };
    Expr input = opened(0, cell);
    Expr forget = e.flag("input_forget") ? 1 - input : opened(2, cell);
    Expr next = forget * cell + input * activate(1, gate(gates, 3));
    return {opened(1, next) * activations[2](next, e), next};
  }

  Expansion &e;
  int64_t direction;
  ArrayRef<Activation> activations;
  Size hidden;
  Expr weights, hiddenBias, peepholes;
  Exprs gateWeights;
};

Exprs recurrentLayer(Expansion &e, int64_t gates, ArrayRef<StringRef> defaultActivations) {
  Expr x = e.input(0), r = e.input(2);
  StringRef way = e.choice("direction", {"forward", "reverse", "bidirectional"});
  int64_t directions = way == "bidirectional" ? 2 : 1;
  SmallVector<Activation> activations = activationsOf(defaultActivations, directions, e);
  bool batchFirst = e.flag("layout");
  Size batch = x.size(batchFirst ? 0 : 1),
       hidden = e.optionalInt("hidden_size") ? Size(e.intOf("hidden_size")) : r.size(2);
  Shape state = batchFirst ? Shape{batch, directions, hidden} : Shape{directions, batch, hidden};
  if (!e.checkRank(x, "X", 3, 3) ||
      !e.requireShape(e.input(1), "W", {directions, gates * hidden, x.size(2)}) ||
      !e.requireShape(r, "R", {directions, gates * hidden, hidden}) ||
      !e.requireShape(e.input(3), "B", {directions, 2 * gates * hidden}) ||
      !e.requireShape(e.input(4), "sequence_lens", batch) ||
      !e.requireShape(e.input(5), "initial_h", state) ||
      !e.requireShape(e.input(6), "initial_c", state) ||
      !e.requireShape(e.input(7), "P", {directions, 3 * hidden}) ||
      !e.check(e.optionalReal("clip").value_or(1) > 0, "clip must be positive"))
    return {};
  Expr steps = (batchFirst ? x.moveAxis(1, 0) : x).widened();
  if (Expr lengths = e.input(4))
    e.requireEach((lengths >= 0) & (lengths <= steps.size(0)),
                  "a sequence's length is out of range");
  SmallVector<Exprs> runs;
  for (int64_t direction = 0; direction < directions; ++direction) {
    ArrayRef<Activation> own =
        ArrayRef(activations).drop_front(direction * defaultActivations.size());
    runs.push_back(Recurrence(direction, own, e).run(steps, direction == 1 || way == "reverse"));
  }
  // The directions go along a new axis, in front of the batch or after it.
  auto joined = [&](size_t index, int64_t axis) {
    Expr both = runs[0][index].unsqueeze(axis);
    if (directions == 2)
      both = both.concat(runs[1][index].unsqueeze(axis), axis);
    return (batchFirst ? both.moveAxis(axis + 1, 0) : both).cast(x.type());
  };
  Exprs results{e.wantsResult(0) ? joined(runs[0].size() - 1, 1) : Expr()};
  for (unsigned index : {1, 2})
    results.push_back(e.wantsResult(index) ? joined(index - 1, 0) : Expr());
  return results;
}

/// A Loop around a copy of the body.
Exprs scan(Expansion &e) {
  size_t inputCount = e.intOf("num_scan_inputs");
  size_t stateCount = e.composite->getNumOperands() - inputCount;
  size_t outputCount = e.composite->getNumResults() - stateCount;
  auto inputAxes = integersAttribute(e.composite, "scan_input_axes", inputCount);
  auto readsBackward = integersAttribute(e.composite, "scan_input_directions", inputCount);
  auto outputAxes = integersAttribute(e.composite, "scan_output_axes", outputCount);
  auto writesBackward = integersAttribute(e.composite, "scan_output_directions", outputCount);
  if (!e.check(inputAxes.size() == inputCount && readsBackward.size() == inputCount &&
                   outputAxes.size() == outputCount && writesBackward.size() == outputCount,
               "it needs one axis and one direction for each scanned tensor"))
    return {};
  Exprs states;
  for (size_t index = 0; index < stateCount; ++index)
    states.push_back(e.input(index));
  Size steps = e.input(stateCount).size(inputAxes.front());
  for (auto [index, axis] : llvm::enumerate(inputAxes)) {
    Expr input = e.input(stateCount + index);
    if (!e.require(isEqual(input.size(e.axisIn(axis, input.rank())), steps),
                   "the scanned inputs differ in length"))
      return {};
  }

  Block &body = e.composite->getRegion(0).front();
  Exprs results = e.loop(steps, states, [&](Expr step, Exprs arguments) {
    for (auto [index, axis, backward] : llvm::enumerate(inputAxes, readsBackward))
      arguments.push_back(e.input(stateCount + index).gather(backward ? -1 - step : step, axis));
    IRMapping mapping;
    for (auto [argument, value] : llvm::zip(body.getArguments(), arguments))
      mapping.map(Value(argument), Value(value));
    for (Operation &op : body.without_terminator())
      e.builder.clone(op, mapping);
    return llvm::map_to_vector<2>(body.back().getOperands(), [&](Value value) {
      return Expr(e, mapping.lookupOrDefault(value));
    });
  });
  for (auto [index, axis, backward] : llvm::enumerate(outputAxes, writesBackward)) {
    Expr &output = results[stateCount + index];
    if (e.shapes.hasRank(output))
      output = (backward ? output.reversed(0) : output).moveAxis(0, e.axisIn(axis, output.rank()));
  }
  return results;
}

} // namespace

void defineRecurrences(DefinitionTable &table) {
  table["GRU"] = [](Expansion &e) { return recurrentLayer(e, 3, {"Sigmoid", "Tanh"}); };
  table["LSTM"] = [](Expansion &e) { return recurrentLayer(e, 4, {"Sigmoid", "Tanh", "Tanh"}); };
  table["RNN"] = [](Expansion &e) { return recurrentLayer(e, 1, {"Tanh"}); };
  table["Scan"] = scan;
}

} // namespace stairwell::onnx
