#include "compiler_core/backend/llvm/Toolchain.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"

#include <dlfcn.h>

namespace stairwell {
namespace {

/// Where the loader found libMLIR, which has the destructor of `MLIRContext`.
std::filesystem::path libraryFolder() {
  Dl_info library{};
  dladdr(dlsym(RTLD_NEXT, "_ZN4mlir11MLIRContextD1Ev"), &library);
  return std::filesystem::absolute(library.dli_fname).parent_path();
}

} // namespace

std::string linkerPath() { return libraryFolder() / "../bin/ld.lld"; }

std::string llvmLibraryPath(llvm::StringRef name) {
  return libraryFolder() /
         llvm::formatv("{0}.so.{1}.{2}", name, LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR).str();
}

} // namespace stairwell
