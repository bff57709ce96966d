#include "compiler_core/kernel/ir/Steering.h"

#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/support/ir/Tokens.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace stairwell::kernel {

std::string textOf(ScheduleAttr schedule) {
  return StringRef(llvm::formatv("{0}", Attribute(schedule)).str())
      .split('<')
      .second.drop_back()
      .str();
}

llvm::Expected<ScheduleAttr> parseSchedule(StringRef text, MLIRContext &context) {
  if (findTooDeepNesting(text))
    return badInput("its brackets are nested too deeply");
  DiagnosticCollector diagnostics(context);
  if (auto schedule = dyn_cast_or_null<ScheduleAttr>(
          parseAttribute(("#kernel.schedule<" + text + ">").str(), &context)))
    return schedule;
  return badInput("'{0}' is not a schedule: {1}", text.take_front(200),
                  toDiagnostics(diagnostics.takeError("more follows it")).front().message());
}

bool isKeptApart(Operation *producer, Operation *reader) {
  auto module = producer->getParentOfType<ModuleOp>();
  auto unfused = module ? module->getAttrOfType<ArrayAttr>(unfusedAttrName) : nullptr;
  return unfused && llvm::any_of(nodeNames(producer->getLoc()), [&](StringRef node) {
           return llvm::is_contained(unfused, StringAttr::get(module.getContext(), node)) &&
                  !llvm::is_contained(nodeNames(reader->getLoc()), node);
         });
}

} // namespace stairwell::kernel
