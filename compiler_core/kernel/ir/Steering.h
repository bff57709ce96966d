#pragma once

#include "compiler_core/kernel/ir/Schedule.h"

namespace stairwell::kernel {

/// On a module, until its operands are packed: a dictionary from kernels' keys to their schedules.
inline constexpr llvm::StringLiteral overridesAttrName = "kernel.schedules";
/// On a module: the names of the nodes whose results are to be stored.
inline constexpr llvm::StringLiteral unfusedAttrName = "kernel.unfused";

/// What is between the brackets of the attribute.
std::string textOf(ScheduleAttr schedule);
llvm::Expected<ScheduleAttr> parseSchedule(llvm::StringRef text, mlir::MLIRContext &context);

/// Whether one of those nodes ends in `producer`, as seen from `reader`.
bool isKeptApart(mlir::Operation *producer, mlir::Operation *reader);

} // namespace stairwell::kernel
