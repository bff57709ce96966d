#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/records/Rewrites.pb.h"

#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

class Why : public Command {
public:
  void addOptions(Options &options) override {
    options.add("--node", node, "Only what concerns this ONNX node");
    options.add("--after", after, "Only what the pass of this stage says");
    options.add("--kind", kind, "Only what was done, or missed, or found");
    options.allowOnly({"done", "missed", "analysis"});
  }

  llvm::Error run(Invocation &invocation) override {
    std::vector<records::Stage> stages;
    if (!after.empty()) {
      if (llvm::Error error = invocation.stageAfter(after).moveInto(stages.emplace_back()))
        return error;
      return list(stages, invocation);
    }
    records::Opened opened;
    llvm::Error failure = invocation.compileAll(opened, stages);
    if (stages.empty())
      return failure;
    return llvm::joinErrors(std::move(failure), list(stages, invocation));
  }

private:
  llvm::Error list(llvm::ArrayRef<records::Stage> stages, Invocation &invocation) const {
    records::RemarksRequest request;
    records::LineageRequest &about = *request.mutable_about();
    about.set_stage(stages.front().key());
    about.set_node(node);
    llvm::StringMap<int32_t> indices;
    for (const records::Stage &stage : stages) {
      about.add_targets(stage.key());
      indices[stage.key()] = stage.index();
    }
    llvm::Expected<records::Remarks> all = invocation.session.remarks(request);
    if (!all)
      return all.takeError();

    llvm::json::Array rows;
    llvm::StringRef lastStage;
    for (const records::Remark &remark : all->remarks()) {
      std::string own = llvm::StringRef(records::Remark::Kind_Name(remark.kind())).lower();
      if (!kind.empty() && own != kind)
        continue;
      if (invocation.json) {
        rows.push_back(llvm::json::Object{{"index", indices[remark.stage()]},
                                          {"pass", remark.pass()},
                                          {"kind", own},
                                          {"topic", remark.topic()},
                                          {"nodes", jsonArray(remark.nodes())},
                                          {"message", remark.message()}});
        continue;
      }
      if (std::exchange(lastStage, remark.stage()) != remark.stage())
        invocation.out() << llvm::formatv("stage {0}, {1}\n", indices[remark.stage()],
                                          remark.pass());
      invocation.out() << llvm::formatv("  {0,-8}  {1}\n", own, remark.message());
      if (node.empty() && !remark.nodes().empty())
        invocation.out().indent(12)
            << firstFew(llvm::to_vector_of<llvm::StringRef>(remark.nodes())) << '\n';
    }
    if (invocation.json)
      invocation.print(llvm::json::Object{{"remarks", std::move(rows)}});
    return llvm::Error::success();
  }

  std::string node, after, kind;
};

Commands::Add<Why> command("why", "List what passes decided or declined");

} // namespace
} // namespace stairwell
