// A term is a run-time value that is never negative, such as batch * length. A buffer's size is a
// multiple of one term, and an offset is the largest of a few sums of such multiples. A sum whose
// every coefficient is below another's can never be the largest, and is dropped. So the repeated
// layers of a network end with the same few formulas, and each is computed once. A formula that
// grows long becomes a new term: that hides its parts from later comparisons, which may cost an
// extra `max`, but keeps the code linear in the number of buffers.

#include "compiler_core/memory/pooling/ByteCounts.h"

#include "compiler_core/loops/ir/BufferAccess.h"
#include "compiler_core/memory/pooling/Pools.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace stairwell::pooling {
namespace {

constexpr size_t mostSums = 6;
constexpr size_t mostTerms = 8;

bool isAtMost(const ByteCounts::Sum &a, const ByteCounts::Sum &b) {
  return llvm::all_of(a, [&](const auto &term) {
    return b.contains(term.first) && term.second <= b.at(term.first);
  });
}

} // namespace

ByteCounts::ByteCounts(EntrySizes &entry, Location location)
    : entry(entry), location(location), terms(1) {}

template <typename Op>
Value ByteCounts::build(Value a, Value b) {
  Value &result = built[{TypeID::get<Op>(), a, b}];
  if (!result)
    result = Op::create(entry.builder(), location, a, b);
  return result;
}

Value ByteCounts::constant(int64_t value) {
  Value &result = constants[value];
  if (!result)
    result = arith::ConstantIndexOp::create(entry.builder(), location, value);
  return result;
}

int ByteCounts::termOf(Value value) {
  const auto [found, isNew] = termNumbers.try_emplace(value, terms.size());
  if (isNew)
    terms.push_back(value);
  return found->second;
}

void ByteCounts::gatherFactors(Value size, int64_t &coefficient, std::vector<int> &factors) {
  if (std::optional<int64_t> number = getConstantIntValue(size)) {
    coefficient *= std::abs(*number);
  } else if (auto product = size.getDefiningOp<arith::MulIOp>()) {
    gatherFactors(product.getLhs(), coefficient, factors);
    gatherFactors(product.getRhs(), coefficient, factors);
  } else if (size.getDefiningOp<memref::DimOp>()) {
    factors.push_back(termOf(size));
  } else {
    // Offsets are computed before the inputs are checked, so a size may be negative here.
    Value negated = build<arith::SubIOp>(constant(0), size);
    factors.push_back(termOf(build<arith::MaxSIOp>(size, negated)));
  }
}

ByteCounts::Count ByteCounts::alignedSizeOf(Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  int64_t coefficient = *elementBytes(type);
  std::vector<int> factors;
  for (int64_t axis = 0; axis < type.getRank(); ++axis) {
    if (type.isDynamicDim(axis))
      gatherFactors(entry.hoist(cast<Value>(krnl::definedSize(buffer, axis))), coefficient,
                    factors);
    else
      coefficient *= type.getDimSize(axis);
  }
  if (coefficient == 0)
    return zero();
  if (factors.empty())
    return {Sum{{0, llvm::alignTo(coefficient, poolAlignment)}}};

  llvm::sort(factors);
  Value product = terms[factors.front()];
  for (int factor : llvm::drop_begin(factors))
    product = build<arith::MulIOp>(product, terms[factor]);
  if (coefficient % poolAlignment == 0)
    return {Sum{{termOf(product), coefficient}}};
  Value padded = valueOfSum({{0, poolAlignment - 1}, {termOf(product), coefficient}});
  return {Sum{{termOf(build<arith::DivUIOp>(padded, constant(poolAlignment))), poolAlignment}}};
}

ByteCounts::Count ByteCounts::add(const Count &a, const Count &b) {
  Count result;
  for (const Sum &left : a) {
    for (const Sum &right : b) {
      Sum &sum = result.emplace_back(left);
      for (auto [term, coefficient] : right)
        sum[term] += coefficient;
    }
  }
  return simplify(std::move(result));
}

ByteCounts::Count ByteCounts::max(const Count &a, const Count &b) {
  Count result = a;
  llvm::append_range(result, b);
  return simplify(std::move(result));
}

ByteCounts::Count ByteCounts::simplify(Count count) {
  Count kept;
  for (Sum &sum : count) {
    if (llvm::any_of(kept, [&](const Sum &other) { return isAtMost(sum, other); }))
      continue;
    llvm::erase_if(kept, [&](const Sum &other) { return isAtMost(other, sum); });
    kept.push_back(std::move(sum));
  }
  llvm::sort(kept);
  if (kept.size() > mostSums ||
      llvm::any_of(kept, [](const Sum &sum) { return sum.size() > mostTerms; }))
    return {Sum{{termOf(materialize(kept)), 1}}};
  return kept;
}

std::optional<int64_t> ByteCounts::constantOf(const Count &count) {
  const Sum &sum = count.front();
  if (count.size() > 1 || sum.size() > sum.count(0))
    return std::nullopt;
  return sum.empty() ? 0 : sum.at(0);
}

Value ByteCounts::valueOfSum(const Sum &sum) {
  Value total;
  for (auto [term, coefficient] : llvm::reverse(sum)) {
    Value part = term == 0          ? constant(coefficient)
                 : coefficient == 1 ? terms[term]
                                    : build<arith::MulIOp>(terms[term], constant(coefficient));
    total = total ? build<arith::AddIOp>(total, part) : part;
  }
  return total ? total : constant(0);
}

Value ByteCounts::materialize(const Count &count) {
  Value largest = valueOfSum(count.front());
  for (const Sum &sum : llvm::drop_begin(count))
    largest = build<arith::MaxSIOp>(largest, valueOfSum(sum));
  return largest;
}

} // namespace stairwell::pooling
