#include "compiler_core/kernel/codegen/expand_contractions/SeparateFunction.h"

#include "compiler_core/loops/ir/KrnlDialect.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace stairwell {

void moveToSeparateFunction(scf::ExecuteRegionOp holder, SymbolTable &symbols, StringRef suffix,
                            Value written) {
  auto builder = ImplicitLocOpBuilder::atBlockEnd(holder.getLoc(), &holder.getRegion().front());
  func::ReturnOp::create(builder);
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(holder.getRegion(), holder.getRegion(), captured);
  Block &body = holder.getRegion().front();
  builder.setInsertionPointToStart(&body);
  SmallVector<Value> arguments;
  for (Value value : captured) {
    bool isConstant = matchPattern(value, m_Constant());
    if (!isConstant)
      arguments.push_back(value);
    Value own = isConstant ? Value(builder.clone(*value.getDefiningOp())->getResult(0))
                           : body.addArgument(value.getType(), holder.getLoc());
    replaceAllUsesInRegionWith(value, own, holder.getRegion());
  }

  auto caller = holder->getParentOfType<FunctionOpInterface>();
  auto function =
      func::FuncOp::create(builder.getLoc(), (caller.getName() + suffix).str(),
                           builder.getFunctionType(ValueRange(arguments).getTypes(), {}));
  function.setPrivate();
  function.setNoInline(true);
  function->setAttr(krnl::kernelAttrName, builder.getUnitAttr());
  function.getBody().takeBody(holder.getRegion());
  for (auto [position, argument] : llvm::enumerate(arguments))
    if (isa<MemRefType>(argument.getType()))
      function.setArgAttr(position, krnl::accessAttrName,
                          builder.getStringAttr(argument == written ? "write" : "read"));
  symbols.insert(function, std::next(caller->getIterator()));

  builder.setInsertionPointAfter(holder);
  func::CallOp::create(builder, function, arguments);
  holder.erase();
}

} // namespace stairwell
