#include "compiler_core/memory/pooling/SizeEvaluator.h"

#include "compiler_core/loops/ir/BufferAccess.h"
#include "compiler_core/memory/pooling/Pools.h"
#include "compiler_core/support/ir/SizeNames.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace stairwell::pooling {
namespace {

/// Far above any real buffer, and low enough that sums of such sizes cannot overflow.
constexpr int64_t mostBytes = int64_t{1} << 46;

std::string nameOfSize(func::FuncOp function, unsigned argument, int64_t axis) {
  const auto names = sizeNames(function.getArgAttrOfType<StringAttr>(argument, "onnx.dim_params"));
  if (names.contains(axis))
    return names.at(axis).str();
  if (auto name = function.getArgAttrOfType<StringAttr>(argument, "onnx.name"))
    return llvm::formatv("{0}[{1}]", name.getValue(), axis);
  return llvm::formatv("arg{0}[{1}]", argument, axis);
}

} // namespace

SizeEvaluator::SizeEvaluator(func::FuncOp function, const SizeChoice &choice) {
  std::optional<BlockArgument> pool;
  for (BlockArgument argument : function.getArguments()) {
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (function.getArgAttr(argument.getArgNumber(), krnl::poolAttrName)) {
      pool = argument;
      continue;
    }
    for (int64_t axis = 0; type && axis < type.getRank(); ++axis) {
      if (!type.isDynamicDim(axis))
        continue;
      const std::string name = nameOfSize(function, argument.getArgNumber(), axis);
      auto size = llvm::find_if(named, [&](const auto &each) { return each.first == name; });
      if (size == named.end()) {
        const int64_t usual = axis == 0 && type.getRank() > 1 ? choice.leading : choice.inner;
        size = named.emplace(size, name,
                             choice.byName.contains(name) ? choice.byName.at(name) : usual);
      }
      const size_t position = argument.getArgNumber();
      const bool isGiven =
          position < choice.shapes.size() && axis < std::ssize(choice.shapes[position]);
      argumentSizes[{argument, axis}] = isGiven ? choice.shapes[position][axis] : size->second;
    }
  }

  auto symbol = function->getAttrOfType<FlatSymbolRefAttr>(krnl::poolSizeAttrName);
  auto sizer =
      symbol ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(function, symbol) : nullptr;
  if (!pool || !sizer || sizer.isExternal() || sizer.getNumResults() != 1)
    return;
  bind(sizer, function.getArguments(), *this);
  if (auto exit = dyn_cast<func::ReturnOp>(sizer.front().getTerminator()))
    if (std::optional<int64_t> bytes = valueOf(exit.getOperand(0)))
      argumentSizes[{*pool, 0}] = *bytes;
}

SizeEvaluator::SizeEvaluator(func::FuncOp callee, ValueRange operands, SizeEvaluator &caller) {
  bind(callee, operands, caller);
}

void SizeEvaluator::bind(func::FuncOp callee, ValueRange operands, SizeEvaluator &caller) {
  for (auto [argument, operand] : llvm::zip(callee.getArguments(), operands)) {
    auto type = dyn_cast<MemRefType>(operand.getType());
    if (!type)
      values.try_emplace(argument, caller.evaluate(operand));
    for (int64_t axis = 0; type && axis < type.getRank(); ++axis)
      if (std::optional<int64_t> size = caller.sizeOf(operand, axis))
        argumentSizes[{argument, axis}] = *size;
  }
}

SizeEvaluator SizeEvaluator::assuming(Value counter, int64_t value) const {
  SizeEvaluator copy = *this;
  copy.values[counter] = IntegerAttr::get(counter.getType(), value);
  return copy;
}

std::optional<int64_t> SizeEvaluator::valueOf(Value value) {
  if (auto number = dyn_cast_or_null<IntegerAttr>(evaluate(value)))
    return number.getValue().trySExtValue();
  return std::nullopt;
}

std::optional<int64_t> SizeEvaluator::sizeOf(Value buffer, int64_t axis) {
  if (auto found = argumentSizes.find({buffer, axis}); found != argumentSizes.end())
    return found->second;
  OpFoldResult size = krnl::definedSize(buffer, axis);
  if (!size)
    return std::nullopt;
  return isa<Value>(size) ? valueOf(cast<Value>(size)) : getConstantIntValue(size);
}

std::optional<int64_t> SizeEvaluator::bytesOf(Value buffer) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  std::optional<int64_t> bytes = type ? elementBytes(type) : std::nullopt;
  for (int64_t axis = 0; bytes && axis < type.getRank(); ++axis) {
    const std::optional<int64_t> size = sizeOf(buffer, axis);
    if (!size || *size < 0 || llvm::MulOverflow(*bytes, *size, *bytes) || *bytes > mostBytes)
      return std::nullopt;
  }
  return bytes;
}

Attribute SizeEvaluator::evaluate(Value value) {
  if (auto found = values.find(value); found != values.end())
    return found->second;
  Operation *op = value.getDefiningOp();
  const bool isArithmetic =
      op && op->getNumResults() == 1 && op->getNumRegions() == 0 && isMemoryEffectFree(op);
  Attribute result = isArithmetic ? fold(op) : nullptr;
  return values[value] = result;
}

Attribute SizeEvaluator::fold(Operation *op) {
  if (auto dim = dyn_cast<memref::DimOp>(op)) {
    const std::optional<int64_t> size =
        sizeOf(dim.getSource(), valueOf(dim.getIndex()).value_or(-1));
    return size ? IntegerAttr::get(dim.getType(), *size) : nullptr;
  }
  SmallVector<Attribute> operands;
  for (Value operand : op->getOperands())
    if (!operands.emplace_back(evaluate(operand)))
      return nullptr;
  // Folders may change the op that they are called on.
  OwningOpRef<Operation *> copy = op->clone();
  SmallVector<OpFoldResult> results;
  if (failed(copy->fold(operands, results)) || results.empty())
    return nullptr;
  return isa<Value>(results[0]) ? evaluate(cast<Value>(results[0])) : cast<Attribute>(results[0]);
}

} // namespace stairwell::pooling
