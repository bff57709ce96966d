#pragma once

#include "app/cli/Terminal.h"
#include "compiler_core/records/Workspace.pb.h"
#include "compiler_core/session/Session.h"

#include "llvm/Support/JSON.h"

namespace stairwell {

/// What a command works with: the common options, a session, and standard output.
class Invocation {
public:
  Invocation(records::Workspace workspace, bool json, Session &session, Terminal &terminal)
      : workspace(std::move(workspace)), json(json), session(session), terminal(terminal) {}

  /// Compiles as far as the stage that `--after` names. Without a name, that is the last in MLIR.
  llvm::Expected<records::Stage> stageAfter(llvm::StringRef after,
                                            records::Opened *result = nullptr);
  /// The IR after that many of its pass's rewrites; the whole stage for a negative number.
  llvm::Expected<records::Stage> stageAfter(llvm::StringRef after, int rewrite);

  /// Compiles to the end. If that fails, `stages` has those that were finished.
  llvm::Error compileAll(records::Opened &opened, std::vector<records::Stage> &stages);

  /// The workspace with the options laid over it, as it should be written.
  records::Workspace savedWorkspace() const;

  /// For results as text. With `--json`, use `print` alone, once.
  llvm::raw_ostream &out();
  void print(llvm::json::Object result);
  bool hasPrintedJson() const { return printedJson; }

  /// An option's value if it was given, which makes it 0 or more; or else the workspace's.
  double relativeTolerance(double given, double byDefault) const {
    const records::RunOptions &saved = workspace.run();
    return given >= 0                       ? given
           : saved.has_relative_tolerance() ? saved.relative_tolerance()
                                            : byDefault;
  }

  /// It has only the recipe, unless the file is a workspace.
  const records::Workspace workspace;
  /// Its `inputs` are what `--input`, `--data` and their kin say.
  const records::Recipe &recipe = workspace.recipe();
  /// For a command that takes two files.
  std::optional<records::Recipe> secondRecipe;
  const bool json;
  Session &session;
  /// Makes the exit status 1 with no message, for `--exit-code`.
  bool hasFoundFault = false;

private:
  Terminal &terminal;
  bool printedJson = false;
};

/// JSON has no NaN and no infinity; they become null.
llvm::json::Value jsonNumber(double number);

/// Null if it is empty.
llvm::json::Value textOrNull(const std::string &text);

/// "a, b, c and 9 more".
std::string firstFew(llvm::ArrayRef<llvm::StringRef> names);

/// An array of the strings or numbers in a range.
template <typename Range>
llvm::json::Array jsonArray(const Range &values) {
  llvm::json::Array array;
  for (const auto &value : values)
    array.emplace_back(value);
  return array;
}

} // namespace stairwell
