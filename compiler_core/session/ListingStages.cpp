#include "compiler_core/session/ListingStages.h"

#include "compiler_core/backend/llvm/LlvmProgram.h"
#include "compiler_core/stages/text/StagePrinter.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include "compiler_core/support/ir/NodeNames.h"

using namespace mlir;

namespace stairwell {
namespace {

struct ListingStage {
  StringLiteral name;
  StringLiteral summary;
  records::Stage::Kind kind;
};

constexpr ListingStage listingStages[listingCount] = {
    {"llvm-ir", "The module translated to LLVM IR", records::Stage::LLVM_IR},
    {"optimized-llvm-ir", "LLVM IR after LLVM's own passes", records::Stage::LLVM_IR},
    {"assembly", "The machine code, as assembly", records::Stage::ASSEMBLY}};

int64_t countInstructions(StringRef listing) {
  return llvm::count_if(splitLines(listing), [](StringRef line) {
    StringRef start = line.ltrim();
    return start.size() < line.size() && !start.empty() &&
           (llvm::isAlpha(start.front()) || start.front() == '%');
  });
}

records::Origins originsOf(const Listing &listing) {
  records::Origins origins;
  for (uint32_t op : listing.origins) {
    if (op != 0)
      origins.add_parents(op);
    origins.add_ends(origins.parents_size());
    origins.add_altered(true);
  }
  return origins;
}

void addNodes(records::Remarks &remarks, ModuleOp module) {
  if (remarks.remarks().empty())
    return;
  OpIds ids(module);
  for (records::Remark &remark : *remarks.mutable_remarks())
    for (int32_t id : remark.ops())
      for (StringRef node : nodeNames(ids.op(id)->getLoc()))
        remark.add_nodes(node.str());
}

} // namespace

llvm::Error addListings(StageWriter &writer, Store &store,
                        function_ref<bool(const records::Stage &)> onStage) {
  std::string base = writer.lastStage().stage().key();
  auto keyOf = [&](const ListingStage &stage) { return base + "-" + stage.name.str(); };
  ModuleOp module;
  if (!store.find(keyOf(listingStages[listingCount - 1])))
    if (llvm::Error error = writer.lastModule().moveInto(module))
      return error;

  // A listing that the store has may still lead to one that it lacks.
  std::optional<LlvmProgram> program;
  bool isOptimized = false;
  auto list = [&](const ListingStage &stage) -> llvm::Expected<Listing> {
    if (!program) {
      auto made = LlvmProgram::translate(module, LlvmProgram::Origins::Tracked);
      if (!made)
        return made.takeError();
      program.emplace(std::move(*made));
    }
    if (&stage != listingStages && !std::exchange(isOptimized, true))
      program->optimize();
    if (stage.kind == records::Stage::ASSEMBLY)
      return program->assembly();
    return program->ir();
  };

  for (const ListingStage &stage : listingStages) {
    auto fill = [&](records::StoredStage &made, Observer &observer) -> llvm::Error {
      observer.begin("making the stage " + stage.name);
      Stopwatch watch;
      llvm::Expected<Listing> listing = list(stage);
      if (!listing)
        return listing.takeError();
      made.set_origin(base);
      made.mutable_stage()->set_kind(stage.kind);
      made.mutable_stage()->set_phase("LLVM");
      made.mutable_stage()->set_can_run(true);
      made.mutable_stage()->set_seconds(watch.seconds());
      made.mutable_stage()->set_ops(countInstructions(listing->text));
      if (llvm::Error error = store.write(keyOf(stage), originsOf(*listing)))
        return error;
      addNodes(listing->remarks, module);
      if (llvm::Error error = store.write(keyOf(stage), listing->remarks))
        return error;
      return store.write(keyOf(stage), indexLines(std::move(listing->text)));
    };
    StageWriter::Result added = writer.add(keyOf(stage), stage.name, stage.summary, fill);
    if (!added)
      return added.takeError();
    if (!onStage(added->stage()))
      break;
  }
  return llvm::Error::success();
}

} // namespace stairwell
