#pragma once

#include "mlir/IR/Dialect.h"

#include "compiler_core/dialects/lmhlo/LmhloDialect.h.inc"
