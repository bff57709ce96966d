#include "app/worker/Worker.h"

#include "app/painter/PlanPainter.h"
#include "app/worker/Handlers.h"
#include "compiler_core/records/Frames.h"
#include "compiler_core/records/Protocol.pb.h"
#include "compiler_core/session/Registry.h"
#include "compiler_core/support/CutFiles.h"
#include "compiler_core/support/ProtectedInputs.h"
#include "compiler_core/support/System.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/MemoryLimit.h"
#include "compiler_core/support/ir/Diagnostics.h"

#include "compiler_core/support/Consent.h"
#include <csignal>
#include <cstdio>
#include <unistd.h>

namespace stairwell {
namespace {

/// A protobuf message must be under 2 GiB, with its envelope.
constexpr size_t largestBody = INT32_MAX - 1024;

/// The worker's end of the protocol.
class Connection : public Observer {
public:
  /// Takes standard output for itself; what passes print goes to standard error instead.
  Connection() : replies(dup(STDOUT_FILENO), /*shouldClose=*/true, /*unbuffered=*/true) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }

  /// False when the client has gone.
  bool receive(records::Request &request) {
    std::string bytes;
    auto read = [&](size_t size) {
      bytes.resize(size);
      return std::fread(bytes.data(), 1, size, stdin) == size;
    };
    if (!read(records::frameHeaderBytes) || !read(records::framedSize(bytes)) ||
        !request.ParseFromString(bytes))
      return false;
    requestId = request.id();
    return true;
  }

  void sendBody(const google::protobuf::Message &body) {
    if (body.ByteSizeLong() > largestBody)
      hasDroppedBody = true;
    else
      send([&](records::Reply &reply) { reply.mutable_body()->PackFrom(body); });
  }

  void sendOutcome(llvm::Error error) {
    if (std::exchange(hasDroppedBody, false) && !error)
      error = badInput("the result is over the window's limit of 2 GB; stairwell-cli has none");
    send([&](records::Reply &reply) {
      records::Outcome &outcome = *reply.mutable_outcome();
      for (records::Diagnostic &diagnostic : toDiagnostics(std::move(error)))
        *outcome.add_failure() = std::move(diagnostic);
    });
  }

  void onActivity(const records::Activity &activity) override {
    send([&](records::Reply &reply) { *reply.mutable_activity() = activity; });
  }

  void onDiagnostic(const records::Diagnostic &diagnostic) override {
    send([&](records::Reply &reply) { *reply.mutable_diagnostic() = diagnostic; });
  }

private:
  void send(llvm::function_ref<void(records::Reply &)> fill) {
    records::Reply reply;
    reply.set_id(requestId);
    fill(reply);
    replies << records::toFrame(reply);
  }

  llvm::raw_fd_ostream replies;
  uint64_t requestId = 0;
  bool hasDroppedBody = false;
};

llvm::Error takeOptions(std::span<const std::string> arguments) {
  std::vector<std::string> passPlugins;
  std::vector<std::string> dialectPlugins;
  for (llvm::StringRef argument : arguments) {
    if (argument.consume_front("--load-pass-plugin="))
      passPlugins.push_back(argument.str());
    else if (argument.consume_front("--load-dialect-plugin="))
      dialectPlugins.push_back(argument.str());
    else if (argument.consume_front("--tool="))
      agreeForNow(argument.str());
  }
  return loadPlugins(passPlugins, dialectPlugins);
}

} // namespace

int runWorker(std::span<const std::string> arguments) {
  os::signalWhenParentEnds(SIGKILL);
  limitMemory();
  watchForCutFiles([](const std::string &message) {
    llvm::errs() << '\n' << message;
    _exit(records::cutFileStatus);
  });
  Connection connection;
  registerCompiler();
  std::vector<records::Diagnostic> pluginErrors = toDiagnostics(takeOptions(arguments));

  std::optional<Session> session;
  std::string store;
  for (records::Request request; connection.receive(request);) {
    protectInputs("client", {request.inputs().begin(), request.inputs().end()});
    if (!session || store != request.store())
      session.emplace(store = request.store(), connection, paintPlan);
    if (request.body().Is<records::CompileRequest>())
      for (const records::Diagnostic &error : pluginErrors)
        connection.onDiagnostic(error);
    connection.sendOutcome(handleRequest(request.body(), *session,
                                         [&](const auto &body) { connection.sendBody(body); }));
    // A module is many small blocks, which malloc would keep while this worker idles.
    os::returnFreedMemory();
  }
  return 0;
}

} // namespace stairwell
