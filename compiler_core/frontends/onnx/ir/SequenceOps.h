#pragma once

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/SequenceOps.h.inc"
