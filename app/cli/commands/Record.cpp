#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/session/Recorder.h"
#include <unistd.h>

namespace stairwell {

namespace {

class Record : public Command {
public:
  bool takesFile() const override { return false; }

  void addOptions(Options &options) override {
    options.add("-o,--output", folder, "The folder to fill, which Stairwell then opens");
    options.require();
    options.add("--as-is", hasFlags, "Add no flags: the command dumps its passes already");
    options.addRest("COMMAND", command, "After --, a compiler or a script, with its arguments");
    options.require();
  }

  llvm::Error run(Invocation &invocation) override {
    // With --json, standard output is ours alone.
    const int output = dup(STDOUT_FILENO);
    if (invocation.json)
      dup2(STDERR_FILENO, STDOUT_FILENO);
    llvm::Expected<Recorded> recorded =
        record(command, folder, hasFlags, invocation.session.observer());
    dup2(output, STDOUT_FILENO);
    close(output);
    if (!recorded)
      return recorded.takeError();
    if (invocation.json)
      invocation.print(llvm::json::Object{{"folder", folder}, {"stages", recorded->stages}});
    else
      invocation.out() << "recorded " << recorded->stages << " stages in " << folder << '\n';
    return recorded->failure.empty() ? llvm::Error::success()
                                     : llvm::createStringError(recorded->failure);
  }

private:
  std::string folder;
  std::vector<std::string> command;
  bool hasFlags = false;
};

Commands::Add<Record> command("record", "Run another compiler so that it dumps its passes");

} // namespace

} // namespace stairwell
