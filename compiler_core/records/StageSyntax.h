#pragma once

#include "compiler_core/records/Stage.pb.h"
#include "compiler_core/support/Lexer.h"

namespace stairwell {

inline Syntax syntaxOf(records::Stage::Kind kind) {
  return kind == records::Stage::LLVM_IR    ? Syntax::LlvmIr
         : kind == records::Stage::ASSEMBLY ? Syntax::Assembly
                                            : Syntax::Mlir;
}

} // namespace stairwell
