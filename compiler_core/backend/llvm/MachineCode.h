#pragma once

#include "compiler_core/loops/ir/Target.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"

#include <memory>
#include <vector>

namespace stairwell {

using ObjectFiles = std::vector<std::unique_ptr<llvm::MemoryBuffer>>;

std::unique_ptr<llvm::TargetMachine> createTargetMachine(const krnl::Target &target);

/// Cleans up each function by itself. Nothing is inlined, unrolled, vectorised or reassociated.
void optimizeModule(llvm::Module &module, llvm::TargetMachine &machine);

using OnRemark = llvm::function_ref<void(const llvm::DiagnosticInfoOptimizationBase &)>;

/// `onRemark` hears of spills and of vectorisation.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> emitMachineCode(llvm::Module &module,
                                                                    llvm::TargetMachine &machine,
                                                                    llvm::CodeGenFileType type,
                                                                    OnRemark onRemark = {});

/// Optimises and compiles a module in parts, on all cores, and spoils it. With an `internalPrefix`
/// they are for one library: what they share is hidden, and has that before its name. Without one
/// they may be loaded any distance apart, as the JIT does.
llvm::Expected<ObjectFiles> compileInParts(llvm::Module &module, const krnl::Target &target,
                                           std::optional<llvm::StringRef> internalPrefix = {});

} // namespace stairwell
