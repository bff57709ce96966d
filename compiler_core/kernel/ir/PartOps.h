#pragma once

#include "compiler_core/kernel/ir/KernelOps.h"

#define GET_OP_CLASSES
#include "compiler_core/kernel/ir/PartOps.h.inc"
