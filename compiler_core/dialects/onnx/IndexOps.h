#pragma once

#include "compiler_core/dialects/onnx/OnnxDialect.h"

#define GET_OP_CLASSES
#include "compiler_core/dialects/onnx/IndexOps.h.inc"
