#pragma once

/// Null if this CPU has all that generated code may use of `features`, which are LLVM's names with
/// a comma before and after each. Otherwise a message that names one that it lacks.
const char *stairwellCheckCpu(const char *features);
