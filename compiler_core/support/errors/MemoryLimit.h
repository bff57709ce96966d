#pragma once

namespace stairwell {

/// Keeps this process to three quarters of the machine's or its container's memory, or to a lower
/// `ulimit -d`, so that too large a request fails at once and the machine does not start to swap.
/// Mapped weights do not count. A run then ends with a message, and the compiler through LLVM's
/// bad-alloc handler.
void limitMemory();

} // namespace stairwell
