#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/engine/GivenSchedules.h"
#include "compiler_core/session/schedules/Tuning.h"

#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

class Tune : public Command {
public:
  void addOptions(Options &options) override {
    options.add("-o,--output", output, "The file for --schedules; it always holds the best so far");
    options.require();
    options.add("--seconds", seconds, "How long to search (default: 60)");
    options.add("--kernel", key, "Only the kernel with this key");
  }

  llvm::Error run(Invocation &invocation) override {
    records::TuneRequest request;
    *request.mutable_recipe() = invocation.recipe;
    *request.mutable_inputs() = invocation.recipe.inputs();
    request.set_seconds(seconds);
    request.set_key(key);
    records::Tuned last;
    auto onTrial = [&](const records::Trial &trial) {
      if (trial.is_best() && !invocation.json)
        (invocation.out() << llvm::formatv("{0,6:f1} s  {1}  {2:f2}  {3}\n", trial.seconds(),
                                           trial.key(), trial.ratio(), trial.schedule()))
            .flush();
    };
    auto onTuned = [&](const records::Tuned &tuned) {
      last = tuned;
      return saveSteering(tuned.steering(), output);
    };
    if (llvm::Error error = tune(request, invocation.session, onTrial, onTuned))
      return error;
    if (invocation.json)
      invocation.print(llvm::json::Object{{"before_ms", last.before_ms()},
                                          {"after_ms", last.after_ms()},
                                          {"trials", last.trials()},
                                          {"seconds", last.seconds()},
                                          {"kept", last.steering().schedules_size()}});
    else
      invocation.out() << llvm::formatv(
          "{0:f3} ms before and {1:f3} ms after {2} trials; schedules in {3}: {4}\n",
          last.before_ms(), last.after_ms(), last.trials(), output,
          last.steering().schedules_size());
    return llvm::Error::success();
  }

private:
  std::string output, key;
  double seconds = 60;
};

Commands::Add<Tune> command("tune", "Search for faster schedules");

} // namespace
} // namespace stairwell
