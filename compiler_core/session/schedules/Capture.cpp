#include "compiler_core/session/schedules/Capture.h"

#include "compiler_core/backend/jit/PrintedText.h"
#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/session/schedules/LoneKernel.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/tensors/RequestedInputs.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace stairwell {
namespace {

/// A graph can return only tensors.
Value asTensor(Value value, OpBuilder &outside) {
  if (isa<TensorType>(value.getType()))
    return value;
  kernel::FormulaBuilder holder(value.getLoc());
  holder.addResult(value.getType().isIndex()
                       ? arith::IndexCastOp::create(holder, holder.getI64Type(), value)
                       : value,
                   {});
  return holder.finish(outside, "Scalar").getResult(0);
}

llvm::Expected<std::vector<records::Tensor>> runToTheEnd(LoneKernel::Version &model,
                                                         const records::Inputs &inputs) {
  if (llvm::Error error =
          model.run(LoneKernel::stepsFrom("choose-schedules", workLeftIn(*model.module))))
    return error;
  auto code = Executable::compile(*model.module);
  auto given = code ? resolveInputs((*code)->signature(), inputs) : code.takeError();
  const PrintedText dropped;
  return given ? (*code)->run(*given) : given.takeError();
}

} // namespace

llvm::Expected<std::vector<CapturedInputs>> captureInputsOf(ArrayRef<kernel::FormulaOp> formulas,
                                                            ModuleOp model,
                                                            const records::Inputs &inputs) {
  if (llvm::Error error = checkWeightsPresent(model))
    return error;
  std::vector<CapturedInputs> captured(formulas.size());
  const std::vector<std::string> functions = entryFunctions(model);
  auto original = functions.empty() ? nullptr : model.lookupSymbol<func::FuncOp>(functions.front());
  if (!original || !original.getBody().hasOneBlock() ||
      !SymbolTable::symbolKnownUseEmpty(original, model))
    return captured;
  IRMapping copies;
  LoneKernel::Version copy(cast<ModuleOp>(model->clone(copies)));
  auto entry = copy.module->lookupSymbol<func::FuncOp>(original.getName());
  Operation *exit = entry.front().getTerminator();
  OpBuilder builder(exit);
  DenseMap<Value, unsigned> positions;
  for (kernel::FormulaOp formula : formulas)
    for (Value input :
         formula->getParentOp() == original ? LoneKernel::inputsOf(formula) : SmallVector<Value>())
      if (const unsigned position = exit->getNumOperands();
          positions.try_emplace(input, position).second) {
        exit->insertOperands(position, asTensor(copies.lookup(input), builder));
        (void)entry.insertResult(position, exit->getOperand(position).getType(), {});
      }

  auto outputs = runToTheEnd(copy, inputs);
  if (!outputs)
    return outputs.takeError();
  for (auto [formula, tensors] : llvm::zip(formulas, captured))
    if (formula->getParentOp() == original) {
      tensors.emplace();
      for (Value input : LoneKernel::inputsOf(formula))
        tensors->push_back((*outputs)[positions[input]]);
    }
  return captured;
}

} // namespace stairwell
