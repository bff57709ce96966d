#include "compiler_core/frontends/onnx/transforms/fold_constants/ScalarEvaluator.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

#include <bit>
#include <cmath>

using namespace mlir;

namespace stairwell {
namespace {

/// Computes a column from an op's first and last operand.
using Kernel = void (*)(Column &out, const Column &a, const Column &b);

template <auto function>
void onReals(Column &out, const Column &a, const Column &b) {
  if constexpr (std::is_invocable_v<decltype(function), double>)
    std::ranges::transform(a.reals, out.reals.begin(), function);
  else
    std::ranges::transform(a.reals, b.reals, out.reals.begin(), function);
}

template <auto function>
void onSigned(Column &out, const Column &a, const Column &b) {
  std::ranges::transform(a.integers, b.integers, out.integers.begin(), function);
}

template <typename Comparison>
void compareReals(Column &out, const Column &a, const Column &b) {
  std::ranges::transform(a.reals, b.reals, out.integers.begin(), Comparison());
}

uint64_t maskOf(const Column &column) {
  return llvm::maskTrailingOnes<uint64_t>(column.type.getIntOrFloatBitWidth());
}

template <auto function>
void onUnsigned(Column &out, const Column &a, const Column &b) {
  std::ranges::transform(
      a.integers, b.integers, out.integers.begin(),
      [mask = maskOf(a)](uint64_t x, uint64_t y) { return function(x & mask, y & mask); });
}

template <typename Integer>
void toReal(Column &out, const Column &a, const Column &) {
  uint64_t mask = std::is_signed_v<Integer> ? ~uint64_t(0) : maskOf(a);
  // Going through f64 would round twice.
  std::ranges::transform(
      a.integers, out.reals.begin(), [mask, single = out.type.isF32()](uint64_t x) {
        return single ? double(float(Integer(x & mask))) : double(Integer(x & mask));
      });
}

template <typename Integer>
void toInteger(Column &out, const Column &a, const Column &) {
  std::ranges::transform(a.reals, out.integers.begin(), [](double x) { return Integer(x); });
}

/// Formulas take only f32 apart. A BitCast to anything but bools is not evaluated in columns.
void bitCast(Column &out, const Column &a, const Column &) {
  std::ranges::transform(a.reals, out.integers.begin(),
                         [](float x) { return std::bit_cast<int32_t>(x); });
  std::ranges::transform(a.integers, out.reals.begin(),
                         [](int32_t x) { return std::bit_cast<float>(x); });
}

template <double (*function)(double)>
constexpr Kernel fromLibm = onReals<function>;

const llvm::StringMap<Kernel> &kernels() {
  static const llvm::StringMap<Kernel> table{
      {"arith.addf", onReals<std::plus<double>{}>},
      {"arith.addi", onUnsigned<std::plus<>{}>},
      {"arith.andi", onUnsigned<std::bit_and<>{}>},
      {"arith.bitcast", bitCast},
      {"arith.divf", onReals<std::divides<double>{}>},
      {"arith.divsi", onSigned<std::divides<>{}>},
      {"arith.divui", onUnsigned<std::divides<>{}>},
      {"arith.extf", onReals<std::identity{}>},
      {"arith.extsi", onSigned<[](int64_t x, int64_t) { return x; }>},
      {"arith.extui", onUnsigned<[](uint64_t x, uint64_t) { return x; }>},
      {"arith.fptosi", toInteger<int64_t>},
      {"arith.fptoui", toInteger<uint64_t>},
      {"arith.maximumf",
       onReals<[](double x, double y) { return std::isnan(y) ? y : std::max(x, y); }>},
      {"arith.maxsi", onSigned<[](int64_t x, int64_t y) { return std::max(x, y); }>},
      {"arith.maxui", onUnsigned<[](uint64_t x, uint64_t y) { return std::max(x, y); }>},
      {"arith.minimumf",
       onReals<[](double x, double y) { return std::isnan(y) ? y : std::min(x, y); }>},
      {"arith.minsi", onSigned<[](int64_t x, int64_t y) { return std::min(x, y); }>},
      {"arith.minui", onUnsigned<[](uint64_t x, uint64_t y) { return std::min(x, y); }>},
      {"arith.mulf", onReals<std::multiplies<double>{}>},
      {"arith.muli", onUnsigned<std::multiplies<>{}>},
      {"arith.negf", onReals<std::negate<double>{}>},
      {"arith.ori", onUnsigned<std::bit_or<>{}>},
      {"arith.remf", onReals<[](double x, double y) { return std::fmod(x, y); }>},
      {"arith.remsi", onSigned<std::modulus<>{}>},
      {"arith.remui", onUnsigned<std::modulus<>{}>},
      {"arith.shli", onUnsigned<[](uint64_t x, uint64_t y) { return x << y; }>},
      {"arith.shrui", onUnsigned<[](uint64_t x, uint64_t y) { return (x >> y); }>},
      {"arith.sitofp", toReal<int64_t>},
      {"arith.subf", onReals<std::minus<double>{}>},
      {"arith.subi", onUnsigned<std::minus<>{}>},
      {"arith.truncf", onReals<std::identity{}>},
      {"arith.trunci", onSigned<[](int64_t x, int64_t) { return x; }>},
      {"arith.uitofp", toReal<uint64_t>},
      {"arith.xori", onUnsigned<std::bit_xor<>{}>},
      {"math.absf", fromLibm<::fabs>},
      {"math.acos", fromLibm<::acos>},
      {"math.acosh", fromLibm<::acosh>},
      {"math.asin", fromLibm<::asin>},
      {"math.asinh", fromLibm<::asinh>},
      {"math.atan", fromLibm<::atan>},
      {"math.atanh", fromLibm<::atanh>},
      {"math.ceil", fromLibm<::ceil>},
      {"math.cos", fromLibm<::cos>},
      {"math.cosh", fromLibm<::cosh>},
      {"math.erf", fromLibm<::erf>},
      {"math.exp", fromLibm<::exp>},
      {"math.expm1", fromLibm<::expm1>},
      {"math.floor", fromLibm<::floor>},
      {"math.log", fromLibm<::log>},
      {"math.log1p", fromLibm<::log1p>},
      {"math.powf", onReals<[](double x, double y) { return std::pow(x, y); }>},
      {"math.roundeven", fromLibm<::nearbyint>},
      {"math.sin", fromLibm<::sin>},
      {"math.sinh", fromLibm<::sinh>},
      {"math.sqrt", fromLibm<::sqrt>},
      {"math.tan", fromLibm<::tan>},
      {"math.tanh", fromLibm<::tanh>},
      {"cmpi eq", onSigned<std::equal_to<>{}>},
      {"cmpi ne", onSigned<std::not_equal_to<>{}>},
      {"cmpi sle", onSigned<std::less_equal<>{}>},
      {"cmpi slt", onSigned<std::less<>{}>},
      {"cmpi ule", onUnsigned<std::less_equal<>{}>},
      {"cmpi ult", onUnsigned<std::less<>{}>},
      {"cmpf oeq", compareReals<std::equal_to<>>},
      {"cmpf ole", compareReals<std::less_equal<>>},
      {"cmpf olt", compareReals<std::less<>>},
      {"cmpf une", compareReals<std::not_equal_to<>>}};
  return table;
}

std::string kernelName(Operation *op) {
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return "cmpi " + stringifyEnum(comparison.getPredicate()).str();
  if (auto comparison = dyn_cast<arith::CmpFOp>(op))
    return "cmpf " + stringifyEnum(comparison.getPredicate()).str();
  return op->getName().getStringRef().str();
}

void fill(Column &column, Attribute value) {
  if (auto real = dyn_cast<FloatAttr>(value))
    std::ranges::fill(column.reals, real.getValueAsDouble());
  else
    std::ranges::fill(column.integers, cast<IntegerAttr>(value).getValue().getSExtValue());
}

void choose(Column &out, const Column &condition, const Column &ifTrue, const Column &ifFalse) {
  for (size_t index = 0; index < out.reals.size(); ++index)
    out.reals[index] = condition.integers[index] ? ifTrue.reals[index] : ifFalse.reals[index];
  for (size_t index = 0; index < out.integers.size(); ++index)
    out.integers[index] =
        condition.integers[index] ? ifTrue.integers[index] : ifFalse.integers[index];
}

} // namespace

ScalarEvaluator::ScalarEvaluator(Operation *op, size_t length) : length(length) {
  for (Value operand : op->getOperands())
    scalars.push_back(
        onnx::isAbsent(operand)
            ? Value()
            : formula.addArgument(storageType(getElementTypeOrSelf(operand)), op->getLoc()));
  OpBuilder builder(op->getContext());
  builder.setInsertionPointToEnd(&formula);
  result = onnx::buildScalar(builder, op, scalars);
  for (Operation &step : formula) {
    if (auto constant = dyn_cast<arith::ConstantOp>(step))
      fill(columnOf(constant), constant.getValue());
    else
      complete &= bool(steps.emplace_back(compile(&step)));
  }
}

Column &ScalarEvaluator::columnOf(Value value) {
  std::unique_ptr<Column> &column = columns[value];
  if (!column)
    column = std::make_unique<Column>(value.getType(), length);
  return *column;
}

std::function<void()> ScalarEvaluator::compile(Operation *op) {
  Column &out = columnOf(op->getResult(0));
  const Column &first = columnOf(op->getOperand(0)), &last = columnOf(op->getOperands().back());
  if (isa<arith::SelectOp>(op))
    return [&, &middle = columnOf(op->getOperand(1))] { choose(out, first, middle, last); };
  Kernel kernel = kernels().lookup(kernelName(op));
  if (!kernel)
    return nullptr;
  return [&, kernel] {
    kernel(out, first, last);
    out.narrow();
  };
}

const Column &ScalarEvaluator::run() {
  for (const std::function<void()> &step : steps)
    step();
  return columnOf(result);
}

} // namespace stairwell
