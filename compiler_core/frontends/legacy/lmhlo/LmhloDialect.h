#pragma once

#include "mlir/IR/Dialect.h"

#include "compiler_core/frontends/legacy/lmhlo/LmhloDialect.h.inc"
