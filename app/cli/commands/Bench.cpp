#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/records/Run.pb.h"

#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

class Bench : public Command {
public:
  void addOptions(Options &options) override {
    options.add("--runs", runs, "Timed runs after the warm-up (default: 20)");
  }

  llvm::Error run(Invocation &invocation) override {
    records::RunRequest request;
    *request.mutable_inputs() = invocation.recipe.inputs();
    if (runs < 0)
      runs = invocation.workspace.run().has_runs() ? invocation.workspace.run().runs() : 20;
    request.set_runs(std::max(runs, 1));
    llvm::Expected<records::RunResult> result = invocation.session.run(invocation.recipe, request);
    if (!result)
      return result.takeError();

    auto [fastest, slowest] = std::ranges::minmax(result->run_ms());
    if (invocation.json)
      invocation.print(llvm::json::Object{{"compile_seconds", result->compile_seconds()},
                                          {"median_ms", result->median_ms()},
                                          {"min_ms", fastest},
                                          {"max_ms", slowest},
                                          {"runs", result->run_ms_size()}});
    else
      invocation.out() << llvm::formatv(
          "compile  {0:f2} s\nmedian   {1:f3} ms  ({2:f3} to {3:f3} in {4} runs)\n",
          result->compile_seconds(), result->median_ms(), fastest, slowest, result->run_ms_size());
    return llvm::Error::success();
  }

private:
  int runs = -1;
};

Commands::Add<Bench> command("bench", "Time compiling, and running after a warm-up");

} // namespace
} // namespace stairwell
