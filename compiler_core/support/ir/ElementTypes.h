#pragma once

#include "mlir/IR/BuiltinTypes.h"

namespace stairwell {

/// Integers of 4 bits and floats of 8. They are only moved and converted, and each takes a byte.
inline bool isSmall(mlir::Type elementType) {
  return elementType.isInteger(4) ||
         mlir::isa<mlir::Float8E4M3FNType, mlir::Float8E4M3FNUZType, mlir::Float8E5M2Type,
                   mlir::Float8E5M2FNUZType>(elementType);
}

/// The signless type that buffers and scalars have for a tensor's element type.
inline mlir::Type storageType(mlir::Type elementType) {
  if (isSmall(elementType))
    return mlir::IntegerType::get(elementType.getContext(), 8);
  auto integer = mlir::dyn_cast<mlir::IntegerType>(elementType);
  return integer ? mlir::IntegerType::get(integer.getContext(), integer.getWidth()) : elementType;
}

/// The type that arithmetic is done in: f32 for f16 and bf16, otherwise the type itself.
inline mlir::Type arithmeticType(mlir::Type elementType) {
  return mlir::isa<mlir::Float16Type, mlir::BFloat16Type>(elementType)
             ? mlir::Float32Type::get(elementType.getContext())
             : elementType;
}

/// A running sum of this many f32 terms is within 1e-4 of the sum of their magnitudes, whatever
/// they are. Without a limit, the mean of a flat picture of 1500x1500 would be off by two per cent.
inline constexpr int64_t longestNarrowSum = 1536;

/// The type of a running sum of `count` elements, which may be dynamic: f64 if it may be long.
inline mlir::Type summationType(mlir::Type elementType, int64_t count) {
  bool isShort = mlir::ShapedType::isStatic(count) && count <= longestNarrowSum;
  return isShort || !mlir::isa<mlir::FloatType>(elementType)
             ? arithmeticType(elementType)
             : mlir::Float64Type::get(elementType.getContext());
}

} // namespace stairwell
