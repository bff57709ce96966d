#include "compiler_core/frontends/onnx/ir/Scalars.h"

#include "compiler_core/frontends/onnx/ir/Number.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/OpName.h"
#include "compiler_core/frontends/onnx/ir/SmallTypes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

#include <cmath>
#include <map>
#include <numbers>

using namespace mlir;

namespace stairwell::onnx {
namespace {

/// One element of each operand that is present, in its arithmetic type, and the op's attributes.
struct Call {
  Operation *op;
  SmallVector<Number, 3> operands;
  Number x, y;

  Number number(StringRef name) const {
    return x.constant(op->getAttrOfType<FloatAttr>(name).getValueAsDouble());
  }
  bool flag(StringRef name) const { return op->getAttrOfType<IntegerAttr>(name).getSInt() != 0; }
  StringRef text(StringRef name) const { return op->getAttrOfType<StringAttr>(name); }

  Number fold(Number (Number::*combine)(Number) const) const {
    Number total = x;
    for (Number operand : llvm::drop_begin(operands))
      total = (total.*combine)(operand);
    return total;
  }
};

using Formula = Number (*)(const Call &);

template <typename Op>
Number mathOp(const Call &call) {
  return call.x.apply<Op>();
}

// A comparison with NaN is false, so these two keep a NaN in `x`, and cost less than a maximum.
Number atLeast(Number x, Number lowest) { return (x < lowest).choose(lowest, x); }
Number atMost(Number x, Number highest) { return (x > highest).choose(highest, x); }
Number withinUnit(Number x) { return atMost(atLeast(x, x.constant(0)), x.constant(1)); }

Number sigmoid(Number x) {
  Number one = x.constant(1);
  return one / (one + (-x).apply<math::ExpOp>());
}

Number softplus(Number x) {
  Number positive = atLeast(x, x.constant(0));
  return positive + (-x.abs()).apply<math::ExpOp>().apply<math::Log1pOp>();
}

Number elu(Number x, Number alpha, Number exponent) {
  Number below = alpha * exponent.apply<math::ExpM1Op>();
  return (x < 0).choose(below, x);
}

Number gelu(const Call &call) {
  Number x = call.x;
  if (call.text("approximate") == "tanh") {
    double scale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    Number inner = x * (x * x * (0.044715 * scale) + scale);
    return x * 0.5 * (inner.apply<math::TanhOp>() + 1);
  }
  return x * 0.5 * ((x * (std::numbers::sqrt2 / 2)).apply<math::ErfOp>() + 1);
}

Number sign(const Call &call) {
  Number x = call.x;
  Number notPositive = x.isUnsigned() ? x : (x < 0).choose(x.constant(-1), x);
  return (x > 0).choose(x.constant(1), notPositive);
}

Number shrink(const Call &call) {
  Type type = getElementTypeOrSelf(call.op->getOperand(0));
  Number x = call.x.isFloat() ? call.x : call.x.to(Float64Type::get(type.getContext()));
  Call real{call.op, {}, x, x};
  Number bias = real.number("bias"), lambda = real.number("lambd");
  return (x < -lambda).choose(x + bias, (x > lambda).choose(x - bias, x.constant(0)));
}

Number isInfinite(const Call &call) {
  // Nothing equals NaN.
  Number below = call.x.equals(call.flag("detect_negative") ? -INFINITY : NAN);
  return below | call.x.equals(call.flag("detect_positive") ? INFINITY : NAN);
}

Number modulo(const Call &call) {
  Number rest = call.x % call.y;
  if (call.flag("fmod") || rest.isUnsigned())
    return rest;
  Number wrongSign = ((rest < 0) ^ (call.y < 0)) & rest.differs(rest.constant(0));
  return wrongSign.choose(rest + call.y, rest);
}

/// By squaring, exactly, wrapping around as products do.
Number integerPower(Number base, Number exponent) {
  Number result = base.constant(1), square = base;
  for (unsigned bit = 0; bit < exponent.width(); ++bit) {
    Number isSet = (exponent & exponent.constant(APInt::getOneBitSet(exponent.width(), bit)))
                       .differs(exponent.constant(0));
    result = isSet.choose(result * square, result);
    square = square * square;
  }
  if (exponent.isUnsigned())
    return result;
  return ((exponent < 0) & base.abs().differs(base.constant(1))).choose(base.constant(0), result);
}

/// The exponent, where it is the same constant for every element.
std::optional<double> constantExponent(Operation *op) {
  auto value = dyn_cast_if_present<DenseElementsAttr>(constantOf(op->getOperand(1)));
  if (!value || value.empty() || !value.isSplat())
    return std::nullopt;
  if (isa<FloatType>(value.getElementType()))
    return value.getSplatValue<APFloat>().convertToDouble();
  return value.getSplatValue<APInt>().roundToDouble(!value.getElementType().isUnsignedInteger());
}

Number power(const Call &call) {
  Number x = call.x, y = call.y;
  std::optional<double> exponent = constantExponent(call.op);
  if (exponent == 2 || exponent == 3)
    return exponent == 2 ? x * x : x * x * x;
  if (!x.isFloat() && !y.isFloat())
    return integerPower(x, y);
  Type type = x.isFloat() ? x.value().getType() : Float64Type::get(call.op->getContext());
  return x.to(type).apply<math::PowFOp>(y.to(type));
}

Number shift(const Call &call) {
  // A shift by the whole width is undefined in LLVM.
  Number inRange = (call.y & call.y.constant(call.x.width() - 1)).equals(call.y);
  Number amount = inRange.choose(call.y, call.y.constant(call.x.width() - 1));
  bool left = call.text("direction") == "LEFT";
  if (!left && !call.x.isUnsigned())
    return call.x.apply<arith::ShRSIOp>(amount);
  Number shifted =
      left ? call.x.apply<arith::ShLIOp>(amount) : call.x.apply<arith::ShRUIOp>(amount);
  return inRange.choose(shifted, call.x.constant(0));
}

Number clip(const Call &call) {
  Number x = call.x;
  if (!isAbsent(call.op->getOperand(1)))
    x = atLeast(x, call.y);
  if (!isAbsent(call.op->getOperand(2)))
    x = atMost(x, call.operands.back());
  return x;
}

const std::map<OpName, Formula> &formulas() {
  static const std::map<OpName, Formula> table{
      {"Abs", [](const Call &call) { return call.x.abs(); }},
      {"Acos", mathOp<math::AcosOp>},
      {"Acosh", mathOp<math::AcoshOp>},
      {"Add", [](const Call &call) { return call.x + call.y; }},
      {"And", [](const Call &call) { return call.x & call.y; }},
      {"Asin", mathOp<math::AsinOp>},
      {"Asinh", mathOp<math::AsinhOp>},
      {"Atan", mathOp<math::AtanOp>},
      {"Atanh", mathOp<math::AtanhOp>},
      {"BitShift", shift},
      {"BitwiseAnd", [](const Call &call) { return call.x & call.y; }},
      {"BitwiseNot", [](const Call &call) { return call.x ^ call.x.constant(-1); }},
      {"BitwiseOr", [](const Call &call) { return call.x | call.y; }},
      {"BitwiseXor", [](const Call &call) { return call.x ^ call.y; }},
      {"Ceil", mathOp<math::CeilOp>},
      {"Celu",
       [](const Call &call) {
         return elu(call.x, call.number("alpha"), call.x / call.number("alpha"));
       }},
      {"Clip", clip},
      {"Cos", mathOp<math::CosOp>},
      {"Cosh", mathOp<math::CoshOp>},
      {"Div", [](const Call &call) { return call.x / call.y; }},
      {"Elu", [](const Call &call) { return elu(call.x, call.number("alpha"), call.x); }},
      {"Equal", [](const Call &call) { return call.x.equals(call.y); }},
      {"Erf", mathOp<math::ErfOp>},
      {"Exp", mathOp<math::ExpOp>},
      {"Floor", mathOp<math::FloorOp>},
      {"Gelu", gelu},
      {"Greater", [](const Call &call) { return call.x > call.y; }},
      {"GreaterOrEqual", [](const Call &call) { return call.x >= call.y; }},
      {"HardSigmoid",
       [](const Call &call) {
         return withinUnit(call.number("alpha") * call.x + call.number("beta"));
       }},
      {"HardSwish", [](const Call &call) { return call.x * withinUnit(call.x * (1.0 / 6) + 0.5); }},
      {"IsInf", isInfinite},
      {"IsNaN", [](const Call &call) { return call.x.differs(call.x); }},
      {"LeakyRelu",
       [](const Call &call) { return (call.x < 0).choose(call.number("alpha") * call.x, call.x); }},
      {"Less", [](const Call &call) { return call.x < call.y; }},
      {"LessOrEqual", [](const Call &call) { return call.x <= call.y; }},
      {"Log", mathOp<math::LogOp>},
      {"Max", [](const Call &call) { return call.fold(&Number::max); }},
      {"Mean",
       [](const Call &call) {
         return call.fold(&Number::operator+) / call.x.constant(call.operands.size());
       }},
      {"Min", [](const Call &call) { return call.fold(&Number::min); }},
      {"Mish", [](const Call &call) { return call.x * softplus(call.x).apply<math::TanhOp>(); }},
      {"Mod", modulo},
      {"Mul", [](const Call &call) { return call.x * call.y; }},
      {"Neg", [](const Call &call) { return -call.x; }},
      {"Not", [](const Call &call) { return call.x.equals(0); }},
      {"Or", [](const Call &call) { return call.x | call.y; }},
      {"Pow", power},
      {"PRelu", [](const Call &call) { return (call.x < 0).choose(call.y * call.x, call.x); }},
      {"Reciprocal", [](const Call &call) { return call.x.constant(1) / call.x; }},
      {"Relu", [](const Call &call) { return atLeast(call.x, call.x.constant(0)); }},
      {"Round", mathOp<math::RoundEvenOp>},
      {"Selu",
       [](const Call &call) {
         return call.number("gamma") * elu(call.x, call.number("alpha"), call.x);
       }},
      {"Shrink", shrink},
      {"Sigmoid", [](const Call &call) { return sigmoid(call.x); }},
      {"Sign", sign},
      {"Sin", mathOp<math::SinOp>},
      {"Sinh", mathOp<math::SinhOp>},
      {"Softplus", [](const Call &call) { return softplus(call.x); }},
      {"Softsign", [](const Call &call) { return call.x / (call.x.abs() + 1); }},
      {"Sqrt", mathOp<math::SqrtOp>},
      {"Sub", [](const Call &call) { return call.x - call.y; }},
      {"Sum", [](const Call &call) { return call.fold(&Number::operator+); }},
      {"Swish", [](const Call &call) { return call.x * sigmoid(call.number("alpha") * call.x); }},
      {"Tan", mathOp<math::TanOp>},
      {"Tanh", mathOp<math::TanhOp>},
      {"ThresholdedRelu",
       [](const Call &call) {
         return (call.x > call.number("alpha")).choose(call.x, call.x.constant(0));
       }},
      {"Where", [](const Call &call) { return call.x.choose(call.y, call.operands[2]); }},
      {"Xor", [](const Call &call) { return call.x ^ call.y; }}};
  return table;
}

} // namespace

TypedAttr splatOf(ElementsAttr constant) {
  auto dense = dyn_cast_if_present<DenseElementsAttr>(constant);
  if (!dense || dense.empty() || !dense.isSplat())
    return {};
  if (isSmall(dense.getElementType()))
    return IntegerAttr::get(storageType(dense.getElementType()), dense.getRawData().front());
  if (isa<FloatType>(dense.getElementType()))
    return dense.getSplatValue<FloatAttr>();
  return IntegerAttr::get(storageType(dense.getElementType()), dense.getSplatValue<APInt>());
}

Value buildScalar(OpBuilder &builder, Operation *op, ArrayRef<Value> scalars) {
  ImplicitLocOpBuilder located(op->getLoc(), builder);
  if (OpName::of(op) == OpName("BitCast")) {
    Number bits(located, scalars.front());
    Type to = storageType(getElementTypeOrSelf(op->getResult(0)));
    // A bool takes a byte, but is one bit in a register.
    return to.isInteger(1) || bits.width() == 1
               ? bits.to(to).value()
               : located.createOrFold<arith::BitcastOp>(to, bits.value());
  }
  if (OpName::of(op) == OpName("Cast")) {
    Type from = getElementTypeOrSelf(op->getOperand(0)),
         to = getElementTypeOrSelf(op->getResult(0));
    Number x(located, scalars.front(), from.isUnsignedInteger());
    x = isSmall(from) ? decodeSmall(x, from, builder) : x.to(arithmeticType(from));
    return (isSmall(to) ? encodeSmall(x, to, Call{op, {}, x, x}.flag("saturate"), builder)
                        : x.to(to))
        .value();
  }
  SmallVector<Number, 3> operands;
  for (auto [operand, scalar] : llvm::zip(op->getOperands(), scalars)) {
    if (isAbsent(operand))
      continue;
    Type type = getElementTypeOrSelf(operand);
    operands.push_back(Number(located, scalar, type.isUnsignedInteger()).to(arithmeticType(type)));
  }
  Call call{op, operands, operands.front(), operands[operands.size() > 1]};
  Number result = formulas().at(OpName::of(op))(call);
  return result.to(getElementTypeOrSelf(op->getResult(0))).value();
}

} // namespace stairwell::onnx
