#include "compiler_core/frontends/legacy/lmhlo/LmhloOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;

namespace stairwell::lmhlo {
namespace {

/// The upstream op that does the same to one float, integer or truth value.
struct Equivalents {
  StringRef forFloat;
  StringRef forInteger = "";
  StringRef forTruth = "";
};

StringRef equivalentOf(StringRef mnemonic, Type type) {
  static const llvm::StringMap<Equivalents> table = {
      {"abs", {"math.absf", "math.absi"}},
      {"add", {"arith.addf", "arith.addi", "arith.ori"}},
      {"and", {"", "arith.andi"}},
      {"ceil", {"math.ceil"}},
      {"cosine", {"math.cos"}},
      {"divide", {"arith.divf"}},
      {"exponential", {"math.exp"}},
      {"floor", {"math.floor"}},
      {"log", {"math.log"}},
      {"maximum", {"arith.maximumf", "arith.maxsi", "arith.ori"}},
      {"minimum", {"arith.minimumf", "arith.minsi", "arith.andi"}},
      {"multiply", {"arith.mulf", "arith.muli"}},
      {"negate", {"arith.negf"}},
      {"or", {"", "arith.ori"}},
      {"power", {"math.powf"}},
      {"remainder", {"arith.remf"}},
      {"rsqrt", {"math.rsqrt"}},
      {"select", {"arith.select", "arith.select"}},
      {"sine", {"math.sin"}},
      {"sqrt", {"math.sqrt"}},
      {"subtract", {"arith.subf", "arith.subi"}},
      {"tanh", {"math.tanh"}},
      {"xor", {"", "arith.xori"}}};
  Equivalents ops = table.lookup(mnemonic);
  if (isa<FloatType>(type))
    return ops.forFloat;
  return type.isInteger(1) && !ops.forTruth.empty() ? ops.forTruth : ops.forInteger;
}

Value integer(ImplicitLocOpBuilder &builder, Type type, int64_t value) {
  APInt bits = APInt(64, value, /*isSigned=*/true).sextOrTrunc(type.getIntOrFloatBitWidth());
  return arith::ConstantOp::create(builder, builder.getIntegerAttr(type, bits));
}

Value compare(ImplicitLocOpBuilder &builder, StringRef direction, Value lhs, Value rhs) {
  std::string name = direction.lower();
  if (isa<FloatType>(lhs.getType()))
    return arith::CmpFOp::create(
        builder, *arith::symbolizeCmpFPredicate((name == "ne" ? "u" : "o") + name), lhs, rhs);
  if (name != "eq" && name != "ne")
    name = (lhs.getType().isInteger(1) ? "u" : "s") + name;
  return arith::CmpIOp::create(builder, *arith::symbolizeCmpIPredicate(name), lhs, rhs);
}

/// The two divisors on which the processor can trap, 0 and -1, are answered without dividing.
Value divideIntegers(ImplicitLocOpBuilder &builder, Value lhs, Value rhs, bool remainder) {
  Type type = lhs.getType();
  Value zero = integer(builder, type, 0);
  Value minusOne = integer(builder, type, -1);
  Value byZero = compare(builder, "EQ", rhs, zero);
  Value byMinusOne = compare(builder, "EQ", rhs, minusOne);
  Value traps = arith::OrIOp::create(builder, byZero, byMinusOne);
  Value divisor = arith::SelectOp::create(builder, traps, integer(builder, type, 1), rhs);
  if (remainder)
    return arith::SelectOp::create(builder, byZero, lhs,
                                   arith::RemSIOp::create(builder, lhs, divisor));
  Value negated = arith::SubIOp::create(builder, zero, lhs);
  Value special = arith::SelectOp::create(builder, byZero, minusOne, negated);
  return arith::SelectOp::create(builder, traps, special,
                                 arith::DivSIOp::create(builder, lhs, divisor));
}

Value convert(ImplicitLocOpBuilder &builder, Value value, Type type) {
  Type from = value.getType();
  if (type.isInteger(1))
    return compare(builder, "NE", value,
                   arith::ConstantOp::create(builder, builder.getZeroAttr(from)));
  // No one op converts between floats of one width.
  if (isa<FloatType>(from) && isa<FloatType>(type) && from != type &&
      from.getIntOrFloatBitWidth() == type.getIntOrFloatBitWidth())
    value = arith::ExtFOp::create(builder, builder.getF32Type(), value);
  return convertScalarToDtype(builder, builder.getLoc(), value, type,
                              /*isUnsignedCast=*/from.isInteger(1));
}

Value buildScalar(ImplicitLocOpBuilder &builder, Operation *op, ValueRange inputs, Type type) {
  if (StringRef name = equivalentOf(op->getName().stripDialect(), type); !name.empty())
    return builder.OpBuilder::create(op->getLoc(), builder.getStringAttr(name), inputs, type)
        ->getResult(0);
  if (auto constant = dyn_cast<ConstantOp>(op))
    return arith::ConstantOp::create(
        builder, cast<TypedAttr>(constant.getValue().getSplatValue<Attribute>()));
  if (auto comparison = dyn_cast<CompareOp>(op))
    return compare(builder, comparison.getComparisonDirection(), inputs[0], inputs[1]);
  if (isa<DivideOp, RemainderOp>(op))
    return divideIntegers(builder, inputs[0], inputs[1], isa<RemainderOp>(op));
  if (isa<NegateOp>(op))
    return arith::SubIOp::create(builder, integer(builder, type, 0), inputs[0]);
  if (isa<NotOp>(op))
    return arith::XOrIOp::create(builder, inputs[0], integer(builder, type, -1));
  return isa<ConvertOp>(op) ? convert(builder, inputs[0], type) : inputs[0];
}

} // namespace

void buildElement(OpBuilder &builder, Operation *op, ValueRange indices) {
  ImplicitLocOpBuilder located(op->getLoc(), builder);
  SmallVector<Value> inputs;
  for (Value buffer : op->getOperands().drop_back())
    inputs.push_back(memref::LoadOp::create(located, buffer, indices));
  Value output = op->getOperands().back();
  Value element = buildScalar(located, op, inputs, getElementTypeOrSelf(output));
  memref::StoreOp::create(located, element, output, indices);
}

} // namespace stairwell::lmhlo
