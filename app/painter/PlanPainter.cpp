#include "app/painter/PlanPainter.h"

#include "compiler_core/support/Scratch.h"
#include "compiler_core/support/errors/Files.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace stairwell {

Expected<std::string> paintPlan(const records::MemoryPlan &plan, StringRef picture) {
  SmallString<128> program(sys::fs::getMainExecutable("stairwell-cli", nullptr));
  sys::path::remove_filename(program);
  sys::path::append(program, "stairwell");

  const ScratchFolder folder;
  if (folder.failure())
    return toError(folder.failure());
  const std::string planFile = folder.path() + "/plan", complaint = folder.path() + "/complaint",
                    drawn = folder.path() + "/picture" + extensionOf(picture);
  if (Error error = writeFile(planFile, [&](auto &stream) { stream << plan.SerializeAsString(); }))
    return error;
  std::string failure;
  if (sys::ExecuteAndWait(program, {program, "--draw-memory-plan", planFile, drawn}, std::nullopt,
                          {"", complaint, ""}, 0, 0, &failure) != 0) {
    if (auto text = expectedToOptional(readFile(complaint)))
      return toError({{drawn, (*text)->getBuffer().str()}});
    return badInput("{0}: {1}", picture, failure);
  }
  Expected<std::unique_ptr<MemoryBuffer>> bytes = readFile(drawn);
  if (!bytes)
    return bytes.takeError();
  return (*bytes)->getBuffer().str();
}

} // namespace stairwell
