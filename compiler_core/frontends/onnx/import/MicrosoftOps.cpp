#include "compiler_core/frontends/onnx/import/MicrosoftOps.h"

#include "compiler_core/frontends/onnx/import/MicrosoftOps.h"
#include "compiler_core/frontends/onnx/import/Opsets.h"
#include "compiler_core/frontends/onnx/import/PendingOp.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"
#include "compiler_core/frontends/onnx/ir/OpName.h"
#include <llvm/ADT/StringSwitch.h>

using namespace mlir;

namespace stairwell {

namespace {

bool isStandardToo(StringRef opType) {
  return llvm::is_contained({"DequantizeLinear", "Gelu", "QuantizeLinear"}, opType);
}

bool knows(StringRef opType, int64_t, MLIRContext *) {
  return isStandardToo(opType) || onnx::OpName::find(("microsoft." + opType).str());
}

Type resultElementType(const PendingOp &op, unsigned index) {
  StringRef name = op.type();
  if (name == "EmbedLayerNormalization" && index == 1)
    return op.builder.getI32Type();
  if (name.starts_with("Skip") && (index == 1 || index == 2))
    return op.builder.getF32Type();
  Value like = op.operand(
      llvm::StringSwitch<unsigned>(name)
          .Cases({"QLinearConcat", "QLinearWhere"}, 1)
          .Cases({"EmbedLayerNormalization", "GatherBlockQuantized", "MatMulIntegerToFloat"}, 2)
          .Case("QGemm", op.operand(8) ? 8 : 1)
          .Default(0));
  return like ? onnx::innermostType(like.getType()) : op.builder.getF32Type();
}

FailureOr<PendingOp::Values> build(OpBuilder &builder, OperationState &state, int64_t) {
  if (isStandardToo(state.name.stripDialect()))
    return buildFromOpset(builder, state, newestOpset);
  PendingOp op(builder, state, newestOpset);
  for (auto [index, type] : llvm::enumerate(state.types))
    if (op.hasResult(index))
      type = UnrankedTensorType::get(resultElementType(op, index));
  op.rename(("microsoft." + op.type()).str());

  // Each release of ONNX Runtime appends optional inputs and outputs.
  const onnx::Signature known = *onnx::signatureOf(state.name);
  if (!state.name.hasTrait<OpTrait::AtLeastNOperands<2>::Impl>())
    for (; state.operands.size() > known.operands; state.operands.pop_back())
      if (op.operand(state.operands.size() - 1))
        return op.fail() << "input " << state.operands.size() << " of " << op.type()
                         << " is not supported";
  for (; state.types.size() > known.results; state.types.pop_back())
    if (op.hasResult(state.types.size() - 1))
      return op.fail() << "output " << state.types.size() << " of " << op.type()
                       << " is not supported";
  return op.finish();
}

} // namespace

const Domain &microsoftDomain() {
  static constexpr Domain domain{knows, build};
  return domain;
}

} // namespace stairwell
