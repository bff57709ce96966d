#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/records/FocusedLines.h"
#include "compiler_core/session/Focusing.h"
#include "compiler_core/session/ListingStages.h"
#include "compiler_core/support/errors/Files.h"

namespace stairwell {
namespace {

class Ir : public Command {
public:
  void addOptions(Options &options) override {
    options.addAfter(after);
    options.addRewrite(rewrite);
    options.add("--focus", focused,
                "Only the kernel of this ONNX node, or @FUNCTION and its callees");
    options.add("-o,--output", output, "The file to write, in place of standard output");
  }

  llvm::Error run(Invocation &invocation) override {
    llvm::Expected<records::Stage> stage = invocation.stageAfter(after, rewrite);
    if (!stage)
      return stage.takeError();
    llvm::Expected<records::StageText> text = invocation.session.text(stage->key());
    if (!text)
      return text.takeError();
    if (llvm::Error error =
            focused.empty() ? llvm::Error::success() : narrow(*text, *stage, invocation))
      return error;

    llvm::json::Object result{{"index", stage->index()}, {"pass", stage->pass()}};
    if (!output.empty()) {
      if (llvm::Error error = writeFile(output, [&](auto &stream) { stream << text->text(); }))
        return error;
      result["file"] = output;
    } else if (invocation.json) {
      result["text"] = text->text();
    } else {
      invocation.out() << text->text();
    }
    if (invocation.json)
      invocation.print(std::move(result));
    return llvm::Error::success();
  }

private:
  llvm::Error narrow(records::StageText &text, const records::Stage &stage,
                     Invocation &invocation) const {
    if (rewrite >= 0)
      return badInput("--focus shows whole stages, so it does not go with --rewrite");
    records::Opened opened;
    std::vector<records::Stage> stages;
    // Later stages say what the kernel is; if one of them fails, the earlier ones must do.
    llvm::consumeError(invocation.compileAll(opened, stages));
    records::FocusRequest request;
    records::LineageRequest &pick = *request.mutable_pick();
    for (const records::Stage &each : stages)
      pick.add_targets(each.key());
    if (llvm::StringRef name = focused; name.consume_front("@")) {
      request.set_function(name.str());
      const bool isListing =
          opened.format() != records::Opened::DUMPS &&
          (stage.kind() == records::Stage::LLVM_IR || stage.kind() == records::Stage::ASSEMBLY);
      pick.set_stage(isListing ? stages.rbegin()[listingCount].key() : stage.key());
    } else {
      pick.set_node(focused);
      pick.set_stage(stages.front().key());
    }
    llvm::Expected<records::Focus> found = focus(request, invocation.session);
    if (!found)
      return found.takeError();
    std::string kept;
    for (auto [line, isShown] :
         llvm::zip(splitLines(text.text()),
                   focusedLines(text, stage.kind(), found->stages(stage.index()))))
      if (isShown)
        kept.append(line).push_back('\n');
    text.set_text(std::move(kept));
    return llvm::Error::success();
  }

  std::string focused;
  std::string after;
  int rewrite = -1;
  std::string output;
};

Commands::Add<Ir> command("ir", "Print a stage, without its large weights");

} // namespace
} // namespace stairwell
