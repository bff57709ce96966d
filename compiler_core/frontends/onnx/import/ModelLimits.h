#pragma once

#include <cstdint>

/// What a model may hold: far above real use, and low enough that a senseless file is refused
/// within seconds.
namespace stairwell::limits {

inline constexpr int rank = 32;
/// Counted after model-local functions are inlined.
inline constexpr int64_t nodes = 1'000'000;
/// Of subgraphs and calls of model-local functions, within each other.
inline constexpr int nesting = 24;
inline constexpr int64_t tensorElements = int64_t{1} << 48;
/// Of all sparse tensors together, which are stored densely.
inline constexpr int64_t sparseTensorElements = int64_t{1} << 28;

} // namespace stairwell::limits
