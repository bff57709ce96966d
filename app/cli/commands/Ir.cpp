#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/support/errors/Files.h"

namespace stairwell {
namespace {

class Ir : public Command {
public:
  void addOptions(Options &options) override {
    options.addAfter(after);
    options.addRewrite(rewrite);
    options.add("-o,--output", output, "The file to write, in place of standard output");
  }

  llvm::Error run(Invocation &invocation) override {
    llvm::Expected<records::Stage> stage = invocation.stageAfter(after, rewrite);
    if (!stage)
      return stage.takeError();
    llvm::Expected<records::StageText> text = invocation.session.text(stage->key());
    if (!text)
      return text.takeError();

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
  std::string after;
  int rewrite = -1;
  std::string output;
};

Commands::Add<Ir> command("ir", "Print a stage, without its large weights");

} // namespace
} // namespace stairwell
