#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/stages/text/ScannedText.h"

#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

class Trace : public Command {
public:
  void addOptions(Options &options) override {
    options.add("--node", node, "The ONNX node; one with no name is called as in Conv_3");
    options.add("--line", inputLine, "In place of that, a line of the input, from 1");
    options.add("--lines", shownLines, "Lines of IR to show for each stage (default: 8)");
  }

  llvm::Error run(Invocation &invocation) override {
    if (node.empty() == (inputLine < 0))
      return llvm::make_error<UsageError>("give either --node or --line");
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
    request.set_reaches_far(true);
    if (node.empty()) {
      auto ops = invocation.session.opsOfLine(request.stage(), inputLine);
      if (!ops)
        return ops.takeError();
      request.mutable_ops()->Add(ops->begin(), ops->end());
    }
    for (const records::Stage &stage : stages)
      request.add_targets(stage.key());
    llvm::Expected<records::Lineage> lineage = invocation.session.trace(request);
    if (!lineage)
      return lineage.takeError();

    if (lineage->is_guess())
      invocation.session.observer().onDiagnostic(makeDiagnostic(
          records::Diagnostic::NOTE, "this is a guess, since the dumps have no locations; "
                                     "--mlir-print-debuginfo prints them"));

    llvm::json::Array rows;
    for (auto [stage, related] : llvm::zip(stages, lineage->stages())) {
      llvm::Expected<records::StageText> text =
          related.ops().empty() ? records::StageText() : invocation.session.text(stage.key());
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
      invocation.print(llvm::json::Object{
          {node.empty() ? "line" : "node", node.empty() ? llvm::json::Value(inputLine) : node},
          {"guess", lineage->is_guess()},
          {"stages", std::move(rows)}});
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
  int inputLine = -1, shownLines = 8;
};

Commands::Add<Trace> command("trace", "Follow one ONNX node, or one line, through all stages");

} // namespace
} // namespace stairwell
