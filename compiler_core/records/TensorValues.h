#pragma once

#include "compiler_core/records/Tensor.pb.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stairwell {

/// The bytes that one element takes; 0 for a type that Stairwell does not know.
int64_t elementSize(records::ElementType type);

bool isFloat(records::ElementType type);

/// NumPy's name: "float32", "uint8", "bool", and "bfloat16".
std::string typeName(records::ElementType type);

std::vector<int64_t> shapeOf(const records::Tensor &tensor);

int64_t elementCount(const records::Tensor &tensor);

/// "1x3x224x224", with "?" for an unknown size, or "scalar".
std::string shapeText(std::span<const int64_t> shape);

/// "float32 1x3x224x224".
std::string describe(const records::Tensor &tensor);

/// "int64 batch x 128".
std::string describe(const records::TensorSpec &spec);

/// The coordinates of the element at a row-major index.
std::vector<int64_t> positionOf(const records::Tensor &tensor, int64_t index);

/// "[0, 2, 1]".
std::string positionText(const records::Tensor &tensor, int64_t index);

records::Tensor zeroTensor(records::ElementType type, std::span<const int64_t> shape);

/// The element at a row-major index. Integers beyond 2^53 are rounded.
double valueAt(const records::Tensor &tensor, int64_t index);

/// The element in the fewest digits that read back as the same value, whatever the locale.
std::string valueText(const records::Tensor &tensor, int64_t index);

/// Rounds to the nearest float. For an integer type, `value` must be in the type's range.
void setValue(records::Tensor &tensor, int64_t index, double value);

/// Sets an element from decimal text, exactly for integers. False when the text is not a value of
/// the tensor's type: no number, a fraction for an integer, or out of range.
[[nodiscard]] bool setValueFromText(records::Tensor &tensor, int64_t index, std::string_view text);

/// The type itself, or a wider one if NumPy lacks it.
records::ElementType numpyTypeFor(records::ElementType type);

/// The same values in another type, as by `setValue`.
records::Tensor convertElements(const records::Tensor &tensor, records::ElementType type);

} // namespace stairwell
