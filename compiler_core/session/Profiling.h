#pragma once

#include "compiler_core/queries/profile/Timers.h"
#include "compiler_core/records/Profile.pb.h"
#include "compiler_core/session/Program.h"
#include "compiler_core/session/Session.h"

#include "llvm/Support/JSON.h"

namespace stairwell {

/// A recipe's code with a timer around each kernel.
class ProfiledProgram {
public:
  /// It has then been run once, to warm up.
  static llvm::Expected<ProfiledProgram> compile(const records::Recipe &recipe,
                                                 const records::Inputs &inputs, Session &session);

  const records::Signature &signature() { return program.executable().signature(); }
  llvm::Error run();
  /// The means of the runs so far, of which there must be one.
  records::Profile profile() const;

private:
  explicit ProfiledProgram(Program program) : program(std::move(program)) {}

  Program program;
  std::vector<records::Tensor> inputs;
  std::unique_ptr<Timers> timers;
  /// Without times.
  records::Profile outline;
  double seconds = 0;
};

llvm::Expected<records::Profile> profile(const records::ProfileRequest &request, Session &session);

llvm::json::Object toJson(const records::Profile::Kernel &kernel);

llvm::Error saveChromeTrace(const records::Profile &profile, llvm::StringRef file);

} // namespace stairwell
