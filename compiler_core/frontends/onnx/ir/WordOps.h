#pragma once

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/WordOps.h.inc"
