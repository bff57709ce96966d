#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/session/HotCode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

class Hot : public Command {
public:
  void addOptions(Options &options) override {
    options.add("--seconds", seconds, "How long to sample (default: 1)");
    options.add("--after", after,
                "Print this stage with each line's share, in place of the inner loops");
  }

  llvm::Error run(Invocation &invocation) override {
    records::SampleRequest request;
    *request.mutable_recipe() = invocation.recipe;
    *request.mutable_inputs() = invocation.recipe.inputs();
    request.set_seconds(seconds);
    llvm::Expected<records::HotCode> hot = sample(request, invocation.session);
    if (!hot)
      return hot.takeError();
    if (!after.empty())
      return printStage(*hot, invocation);
    llvm::json::Array rows;
    if (!invocation.json)
      invocation.out() << "     %   line  instructions  spills  cycles  function, bottleneck\n";
    for (const records::HotCode::InnerLoop &loop : hot->loops())
      if (invocation.json)
        rows.push_back(
            llvm::json::Object{{"function", loop.function()},
                               {"line", loop.first_line() + 1},
                               {"share", loop.share()},
                               {"instructions", loop.instructions()},
                               {"spills", loop.spills()},
                               {"cycles", jsonNumber(loop.has_cycles() ? loop.cycles() : NAN)},
                               {"bottleneck", textOrNull(loop.bottleneck())}});
      else
        invocation.out() << llvm::formatv(
            "{0,6:f1} {1,6} {2,13} {3,7} {4,7}  {5}  {6}\n", 100 * loop.share(),
            loop.first_line() + 1, loop.instructions(), loop.spills(),
            loop.has_cycles() ? llvm::formatv("{0:f1}", loop.cycles()).str() : "-", loop.function(),
            loop.bottleneck());
    if (invocation.json)
      invocation.print(llvm::json::Object{{"loops", std::move(rows)},
                                          {"samples", hot->samples()},
                                          {"elsewhere", hot->elsewhere()}});
    else
      invocation.out() << llvm::formatv("{0} samples, of which {1:p1} were in libraries\n",
                                        hot->samples(), hot->elsewhere());
    return llvm::Error::success();
  }

private:
  llvm::Error printStage(const records::HotCode &hot, Invocation &invocation) {
    llvm::Expected<records::Stage> stage = invocation.stageAfter(after);
    if (!stage)
      return stage.takeError();
    records::HeatRequest request;
    *request.mutable_assembly() = hot.assembly();
    request.set_stage(stage->key());
    llvm::Expected<records::Heat> heat = heatOf(request, invocation.session);
    llvm::Expected<std::string> text =
        heat ? invocation.session.plainText(stage->key()) : heat.takeError();
    if (!text)
      return text.takeError();
    llvm::json::Array rows;
    const llvm::SmallVector<llvm::StringRef> lines(
        llvm::split(llvm::StringRef(*text).rtrim(), '\n'));
    for (auto [number, line] : llvm::enumerate(lines)) {
      const double share = (*heat->mutable_lines())[number];
      if (!invocation.json)
        invocation.out() << llvm::formatv(
            "{0,7} | {1}\n", share >= 0.0005 ? llvm::formatv("{0:p1}", share).str() : "", line);
      else if (share > 0)
        rows.push_back(llvm::json::Object{{"line", number + 1}, {"share", share}, {"text", line}});
    }
    if (invocation.json)
      invocation.print(llvm::json::Object{{"lines", std::move(rows)}});
    return llvm::Error::success();
  }

  double seconds = 1;
  std::string after;
};

Commands::Add<Hot> command("hot", "Sample the running model, and analyse its inner loops");

} // namespace
} // namespace stairwell
