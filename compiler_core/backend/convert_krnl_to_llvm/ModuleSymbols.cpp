#include "compiler_core/backend/convert_krnl_to_llvm/ModuleSymbols.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

using namespace mlir;

namespace stairwell {

std::string ModuleSymbols::freshName(const Twine &name) {
  std::string stem = name.str();
  std::ranges::replace_if(
      stem, [](char letter) { return !llvm::isAlnum(letter) && letter != '.'; }, '_');
  std::string fresh = stem;
  while (table.lookup(fresh))
    fresh = stem + "." + std::to_string(++lastNumbers[stem]);
  return fresh;
}

void ModuleSymbols::add(Operation *symbol, Operation *place) {
  table.insert(symbol, place ? place->getIterator() : table.getOp()->getRegion(0).front().begin());
}

Value ModuleSymbols::call(OpBuilder &builder, Location loc, StringRef name, Type result,
                          ValueRange arguments, function_ref<void(LLVM::LLVMFuncOp)> describe) {
  auto type = LLVM::LLVMFunctionType::get(result ? result : builder.getType<LLVM::LLVMVoidType>(),
                                          llvm::to_vector(arguments.getTypes()));
  if (!table.lookup(name)) {
    OpBuilder detached(builder.getContext());
    auto declaration = LLVM::LLVMFuncOp::create(detached, builder.getUnknownLoc(), name, type);
    if (describe)
      describe(declaration);
    add(declaration);
  }
  auto call = LLVM::CallOp::create(builder, loc, type, name, arguments);
  return result ? call.getResult() : Value();
}

} // namespace stairwell
