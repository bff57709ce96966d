#include "compiler_core/frontends/onnx/ir/ControlOps.h"
#include "compiler_core/frontends/onnx/ir/Functions.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"
#include "compiler_core/frontends/onnx/transforms/decompose/DecidingInputs.h"
#include "compiler_core/frontends/onnx/transforms/decompose/Decomposition.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/Pass/Pass.h"

#include <map>

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_ONNXDECOMPOSE
#define GEN_PASS_DEF_ONNXDECOMPOSE
#include "compiler_core/frontends/onnx/transforms/decompose/Pass.h.inc"

namespace {

bool isOnnx(Operation *op) { return op->getName().getDialectNamespace() == "onnx"; }

std::string describeInput(FunctionOpInterface function, unsigned index) {
  return "input '" + onnx::inputName(function, index) + "'";
}

/// Everything in a function that cannot be compiled: each op or type once, with a place that has
/// it.
class Unsupported {
public:
  explicit Unsupported(FunctionOpInterface function) {
    for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
      if (isa<onnx::SeqType, onnx::OptType>(type))
        note("a sequence or optional as an input", describeInput(function, index), function);
      noteElementType(type, describeInput(function, index), function);
    }
    function->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isOnnx(op))
        visit(op);
    });
    if (llvm::any_of(function.getResultTypes(),
                     llvm::IsaPred<onnx::SeqType, onnx::OptType, NoneType>))
      note("a sequence or optional as an output", "the graph", function);
  }

  LogicalResult report() const {
    if (found.empty())
      return success();
    InFlightDiagnostic error =
        emitError(first->getLoc(), "the model uses what Stairwell does not support:");
    for (const auto &[what, places] : found) {
      error << "\n  " << what << ", in " << places.example;
      if (places.count > 1)
        error << " and " << places.count - 1 << " more";
    }
    return error;
  }

private:
  struct Places {
    std::string example;
    int count = 0;
  };

  void note(const std::string &what, const std::string &where, Operation *op) {
    if (Places &places = found[what]; places.count++ == 0)
      places.example = where;
    first = first ? first : op;
  }

  void noteElementType(Type type, const std::string &where, Operation *op) {
    if (auto tensor = dyn_cast<TensorType>(type);
        tensor && !onnx::isComputable(tensor.getElementType()))
      note(llvm::formatv("the element type {0}", tensor.getElementType()), where, op);
  }

  void visit(Operation *op) {
    auto custom = dyn_cast<onnx::CustomOp>(op);
    // A constant of an unsupported type has no op of its own, and is best found by its reader.
    bool isConstant = custom && custom.getFunctionName() == "Constant" && !op->use_empty() &&
                      !onnx::isComputable(onnx::innermostType(op->getResult(0).getType()));
    auto where = [&] {
      SmallVector<StringRef> names = nodeNames((isConstant ? *op->user_begin() : op)->getLoc());
      return names.empty() ? "an unnamed node" : ("node '" + names.front() + "'").str();
    };
    for (Type type : op->getResultTypes())
      if (!onnx::isComputable(onnx::innermostType(type)))
        noteElementType(type, where(), op);
    if (custom && !isConstant) {
      StringRef domain = custom.getDomainName();
      std::string what = (domain + (domain.empty() ? "" : ".") + custom.getFunctionName()).str();
      if (auto opset = op->getAttrOfType<IntegerAttr>("onnx.opset"))
        what += " of opset " + std::to_string(opset.getValue().getSExtValue());
      note(what, where(), op);
    } else if (!op->isRegistered()) {
      note(op->getName().stripDialect().str(), where(), op);
    }
  }

  std::map<std::string, Places> found;
  Operation *first = nullptr;
};

/// Explains the first op that is left without a rank, or that still makes a sequence.
LogicalResult checkFinished(FunctionOpInterface function, onnx::Shapes &shapes) {
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isa<UnrankedTensorType>(type))
      return emitError(function.getLoc())
             << describeInput(function, index)
             << " has no rank; give it a tensor with --input, or a shape with --shape";
  Operation *unranked = nullptr;
  Operation *sequence = nullptr;
  function->walk([&](Operation *op) {
    for (Value result : op->getResults()) {
      bool lacksRank = isa<TensorType>(result.getType()) && !shapes.hasRank(result);
      unranked = !unranked && isOnnx(op) && lacksRank ? op : unranked;
      sequence = !sequence && isa<onnx::SeqType>(result.getType()) ? op : sequence;
    }
  });
  if (!unranked && !sequence)
    return success();
  SmallVector<DecidingInput> deciding = inputsHoldingBack(function, shapes);
  if (sequence && (!unranked || (deciding.empty() && llvm::any_of(unranked->getOperandTypes(),
                                                                  llvm::IsaPred<onnx::SeqType>))))
    return onnx::emitNodeError(sequence)
           << "this use of a sequence is not supported; the rank of its tensors, and outside a "
              "Loop "
              "the places where it is edited, must be known before it runs";
  InFlightDiagnostic error = onnx::emitNodeError(unranked);
  error << "its axes or the rank of its result are not known until it runs";
  for (DecidingInput input : deciding)
    error << "; give the " << (input.byValue ? "value of " : "shape of ")
          << describeInput(function, input.index)
          << (input.byValue ? " with --input" : " with --shape");
  return error;
}

struct OnnxDecomposePass : impl::OnnxDecomposeBase<OnnxDecomposePass> {
  void runOnOperation() override {
    for (FunctionOpInterface function : onnx::functionsIn(getOperation())) {
      onnx::Shapes shapes(function);
      if (failed(Unsupported(function).report()) || failed(decomposeFunction(function, shapes)) ||
          failed(checkFinished(function, shapes)))
        return signalPassFailure();
    }
  }
};

} // namespace
} // namespace stairwell
