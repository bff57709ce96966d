#include "compiler_core/frontends/onnx/transforms/decompose/DecidingInputs.h"

#include "compiler_core/frontends/onnx/ir/Functions.h"
#include "compiler_core/frontends/onnx/ir/GraphBuilder.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/transforms/decompose/Decomposition.h"
#include "compiler_core/sizes/SizeFormula.h"

#include "mlir/IR/OwningOpRef.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace stairwell {
namespace {

/// The operand whose elements an op needs as constants.
std::optional<unsigned> decidingOperand(Operation *op) {
  return llvm::StringSwitch<std::optional<unsigned>>(op->getName().stripDialect())
      .Case("If", 0)
      .StartsWith("Reduce", 1)
      .Cases({"CumProd", "CumSum", "SequenceErase", "Squeeze", "Unsqueeze"}, 1)
      .Cases({"DFT", "SequenceInsert"}, 2)
      .Cases({"Pad", "Slice"}, 3)
      .Default(std::nullopt);
}

/// Follows what must be known back to the inputs: a value needs the values that it is computed
/// from, up to a Shape; a shape needs what its sizes are formulas of.
class Dependences {
public:
  explicit Dependences(onnx::Shapes &shapes) : shapes(shapes) {}

  void need(Value value, bool byValue) {
    SmallVector<std::pair<Value, bool>> pending{{value, byValue}};
    while (!pending.empty()) {
      auto [next, elements] = pending.pop_back_val();
      if (isKnown(next, elements) || !(elements ? values : sizes).insert(next).second)
        continue;
      Operation *source = next.getDefiningOp();
      if (!source)
        continue;
      if (!elements && shapes.hasRank(next)) {
        for (Size size : shapes.shapeOf(next))
          for (Value origin : writeFormulas(size).sources)
            pending.emplace_back(origin, size.dependsOnData());
        continue;
      }
      StringRef name = source->getName().stripDialect();
      elements &= name != "Shape" && name != "Size" && name != "Sizes";
      SetVector<Value> read(source->operand_begin(), source->operand_end());
      getUsedValuesDefinedAbove(source->getRegions(), read);
      for (Value operand : read)
        pending.emplace_back(operand, elements);
    }
  }

  DenseSet<Value> values, sizes;

private:
  bool isKnown(Value value, bool elements) {
    if (!elements)
      return shapes.hasRank(value) && constantsOf(shapes.shapeOf(value));
    std::optional<ArrayRef<Size>> contents = shapes.contentsOf(value);
    return contents && constantsOf(*contents);
  }

  onnx::Shapes &shapes;
};

bool lacksRank(Value value, onnx::Shapes &shapes) {
  return !onnx::isAbsent(value) && !shapes.hasRank(value);
}

bool isHeldBack(Operation *op, onnx::Shapes &shapes) {
  return llvm::any_of(op->getResults(), [&](Value result) { return lacksRank(result, shapes); });
}

} // namespace

SmallVector<DecidingInput> inputsHoldingBack(FunctionOpInterface function, onnx::Shapes &shapes) {
  Dependences needed(shapes);
  function->walk([&](Operation *op) {
    if (!isHeldBack(op, shapes))
      return;
    std::optional<unsigned> position = decidingOperand(op);
    if (position && *position < op->getNumOperands() &&
        !onnx::isAbsent(op->getOperand(*position))) {
      needed.need(op->getOperand(*position), true);
      // The lists that go with the axes may change between runs, but not in length.
      if (isa<onnx::SliceOp, onnx::PadOp>(op))
        for (Value list : op->getOperands().drop_front())
          if (!onnx::isAbsent(list))
            needed.need(list, false);
    } else if (llvm::none_of(op->getOperands(), [&](Value operand) {
                 return isa<TensorType>(operand.getType()) && lacksRank(operand, shapes);
               })) {
      // It waits for a size: the length of a shape, or whether an axis can be squeezed.
      for (Value operand : op->getOperands())
        needed.need(operand, false);
    }
  });
  SmallVector<DecidingInput> inputs;
  for (BlockArgument input : function.getArguments()) {
    // Large inputs are data, on which no compiled model should depend.
    std::optional<int64_t> count = product(shapes.shapeOf(input)).constant();
    bool small =
        count ? *count <= onnx::Shapes::largestContents : shapes.shapeOf(input).size() == 1;
    bool byValue = needed.values.contains(input) && small;
    if (byValue || needed.sizes.contains(input))
      inputs.push_back({input.getArgNumber(), byValue});
  }
  return inputs;
}

SmallVector<DecidingInput> decidingInputs(FunctionOpInterface function,
                                          ArrayRef<DecidingInput> bound) {
  auto couldDecide = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor &&
           (!tensor.hasStaticShape() || tensor.getNumElements() <= onnx::Shapes::largestContents);
  };
  if (llvm::none_of(function.getArgumentTypes(), couldDecide) ||
      llvm::any_of(function.getArgumentTypes(), llvm::IsaPred<UnrankedTensorType>) ||
      !llvm::is_contained(onnx::functionsIn(function->getParentOfType<ModuleOp>()), function))
    return {};
  // The pipeline will report any fault, at the stage that meets it.
  ScopedDiagnosticHandler silence(function.getContext(), [](Diagnostic &) { return success(); });
  OwningOpRef<Operation *> copy = function->clone();
  auto trial = cast<FunctionOpInterface>(*copy);
  onnx::Shapes shapes(trial);
  onnx::GraphBuilder graph(shapes, OpBuilder::atBlockBegin(&trial.front()), trial.getLoc());
  for (DecidingInput input : bound)
    if (auto value = trial.getArgAttrOfType<ElementsAttr>(input.index, givenValueAttrName))
      trial.getArgument(input.index).replaceAllUsesWith(graph.constant(value));
  if (failed(decomposeFunction(trial, shapes)))
    return {};
  return inputsHoldingBack(trial, shapes);
}

} // namespace stairwell
