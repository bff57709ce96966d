#include "compiler_core/backend/llvm/Teams.h"

#include "compiler_core/backend/runtime/Team.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace stairwell {
namespace {

constexpr StringLiteral forkName = "__kmpc_fork_call", askName = "__kmpc_push_num_threads",
                        shareName = "__kmpc_for_static_init_8u";
/// OpenMP's number for a static schedule with no chunks.
constexpr uint64_t evenShares = 34;

size_t usesOf(const Module &module, StringRef name) {
  const Function *function = module.getFunction(name);
  return function ? function->getNumUses() : 0;
}

bool isPlainCall(const User *user, StringRef name) {
  auto *call = dyn_cast<CallInst>(user);
  if (!call || name != shareName)
    return call && (name != forkName || call->arg_size() <= 4);
  auto *schedule = dyn_cast<ConstantInt>(call->getArgOperand(2));
  return schedule && schedule->equalsInt(evenShares);
}

} // namespace

ArrayRef<TeamFunction> teamFunctions() {
  static const TeamFunction all[] = {
      {"__kmpc_global_thread_num", "stairwellThreadNumber",
       reinterpret_cast<void *>(stairwellThreadNumber)},
      {askName, "stairwellAskForThreads", reinterpret_cast<void *>(stairwellAskForThreads)},
      {forkName, "stairwellFork", reinterpret_cast<void *>(stairwellFork)},
      {shareName, "stairwellBeginShare", reinterpret_cast<void *>(stairwellBeginShare)},
      {"__kmpc_for_static_fini", "stairwellEndShare", reinterpret_cast<void *>(stairwellEndShare)}};
  return all;
}

bool needsOpenMp(const Module &module) {
  return usesOf(module, forkName) != usesOf(module, askName) ||
         any_of(module, [](const Function &function) {
           const StringRef name = function.getName();
           if (!function.isDeclaration() || function.use_empty() ||
               !(name.starts_with("__kmpc_") || name.starts_with("omp_")))
             return false;
           return std::ranges::count(teamFunctions(), name, &TeamFunction::openMpName) == 0 ||
                  !all_of(function.users(), [&](auto *user) { return isPlainCall(user, name); });
         });
}

} // namespace stairwell
