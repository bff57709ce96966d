#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/stages/text/ScannedText.h"

#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

class Trace : public Command {
public:
  void addOptions(Options &options) override {
    options.add("--node", node, "The ONNX node; one with no name is called as in Conv_3");
    options.require();
    options.add("--lines", shownLines, "Lines of IR to show for each stage (default: 8)");
  }

  llvm::Error run(Invocation &invocation) override {
    records::Opened opened;
    std::vector<records::Stage> stages;
    llvm::Error failure = invocation.compileAll(opened, stages);
    if (stages.empty())
      return failure;
    return llvm::joinErrors(std::move(failure), trace(stages, invocation));
  }

private:
  llvm::Error trace(llvm::ArrayRef<records::Stage> stages, Invocation &invocation) const {
    records::LineageRequest request;
    request.set_stage(stages.front().key());
    request.set_node(node);
    for (const records::Stage &stage : stages)
      request.add_targets(stage.key());
    llvm::Expected<records::Lineage> lineage = invocation.session.trace(request);
    if (!lineage)
      return lineage.takeError();

    llvm::json::Array rows;
    for (auto [stage, related] : llvm::zip(stages, lineage->stages())) {
      llvm::Expected<records::StageText> text = invocation.session.text(stage.key());
      if (!text)
        return text.takeError();
      std::vector<int32_t> lines;
      for (int32_t op : related.ops())
        if (op < text->first_lines_size() && text->first_lines(op) >= 0)
          lines.push_back(text->first_lines(op) + 1);
      if (invocation.json)
        rows.push_back(llvm::json::Object{{"index", stage.index()},
                                          {"pass", stage.pass()},
                                          {"touched", related.touched()},
                                          {"lines", jsonArray(lines)}});
      else if (stage.index() == 0 || related.touched())
        printLines(invocation.out(), stage, text->text(), lines);
    }
    if (invocation.json)
      invocation.print(llvm::json::Object{{"node", node}, {"stages", std::move(rows)}});
    return llvm::Error::success();
  }

  void printLines(llvm::raw_ostream &stream, const records::Stage &stage, llvm::StringRef text,
                  llvm::ArrayRef<int32_t> lines) const {
    stream << llvm::formatv("stage {0}, {1}: {2} line{3}\n", stage.index(), stage.pass(),
                            lines.size(), lines.size() == 1 ? "" : "s");
    std::vector<llvm::StringRef> all = splitLines(text);
    for (int32_t line : lines.take_front(shownLines))
      stream << llvm::formatv("{0,8}  {1}\n", line, all[line - 1].ltrim());
    if (std::ssize(lines) > shownLines)
      stream << "     ...\n";
  }

  std::string node;
  int shownLines = 8;
};

Commands::Add<Trace> command("trace", "Follow one ONNX node through all stages");

} // namespace
} // namespace stairwell
