#include "compiler_core/frontends/onnx/transforms/fold_constants/Column.h"

#include "compiler_core/records/NarrowNumbers.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/IR/BuiltinTypes.h"

#include <cstring>

using namespace mlir;

namespace stairwell {
namespace {

/// Calls `visit` with a value of the C++ type that stores the column's elements, and its values.
template <typename Self, typename Visit>
void withStorage(Self &column, Visit visit) {
  if (column.type.isF32())
    return visit(float(), column.reals);
  if (column.type.isF64())
    return visit(double(), column.reals);
  if (column.type.isF16())
    return visit(_Float16(), column.reals);
  if (column.type.isBF16())
    return visit(BFloat16(), column.reals);
  switch (elementBytes(column.type)) {
  case 1:
    return visit(int8_t(), column.integers);
  case 2:
    return visit(int16_t(), column.integers);
  case 4:
    return visit(int32_t(), column.integers);
  default:
    return visit(int64_t(), column.integers);
  }
}

} // namespace

Column::Column(Type type, size_t count) : type(type) {
  if (isa<FloatType>(type))
    reals.resize(count);
  else
    integers.resize(count);
}

void Column::load(const char *bytes) {
  withStorage(*this, [&]<typename Stored, typename Wide>(Stored stored, std::vector<Wide> &values) {
    const char *next = bytes;
    for (Wide &value : values) {
      std::memcpy(&stored, next, sizeof stored);
      next += sizeof stored;
      value = Wide(stored);
    }
  });
  if (type.isInteger(1))
    for (int64_t &value : integers)
      value = -int64_t(value != 0);
}

void Column::store(char *bytes) const {
  if (type.isInteger(1)) {
    std::ranges::transform(integers, bytes, [](int64_t value) { return value != 0; });
    return;
  }
  withStorage(*this, [&]<typename Stored>(Stored, const auto &values) {
    char *next = bytes;
    for (auto value : values) {
      auto stored = static_cast<Stored>(value);
      std::memcpy(next, &stored, sizeof stored);
      next += sizeof stored;
    }
  });
}

void Column::narrow() {
  if (type.isInteger(1)) {
    for (int64_t &value : integers)
      value = -(value & 1);
    return;
  }
  withStorage(*this, []<typename Stored, typename Wide>(Stored, std::vector<Wide> &values) {
    for (Wide &value : values)
      value = Wide(Stored(value));
  });
}

} // namespace stairwell
