#pragma once

#include "compiler_core/dialects/onnx/OnnxDialect.h"
#include "compiler_core/dialects/onnx/OnnxTypes.h"

#define GET_OP_CLASSES
#include "compiler_core/dialects/onnx/SequenceOps.h.inc"
