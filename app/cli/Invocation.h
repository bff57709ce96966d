#pragma once

#include "app/cli/Terminal.h"
#include "compiler_core/pipeline/Session.h"

#include "llvm/Support/JSON.h"

namespace stairwell {

/// What a command works with: the common options, a session, and standard output.
class Invocation {
public:
  Invocation(records::Recipe recipe, bool json, Session &session, Terminal &terminal)
      : recipe(std::move(recipe)), json(json), session(session), terminal(terminal) {}

  /// Compiles as far as the stage that `--after` names. Without a name, that is the last in MLIR.
  llvm::Expected<records::Stage> stageAfter(llvm::StringRef after);

  /// Compiles to the end. If that fails, `stages` has those that were finished.
  llvm::Error compileAll(records::Opened &opened, std::vector<records::Stage> &stages);

  /// For results as text. With `--json`, use `print` alone, once.
  llvm::raw_ostream &out();
  void print(llvm::json::Object result);
  bool hasPrintedJson() const { return printedJson; }

  /// Its `inputs` are what `--input`, `--data` and their kin say.
  const records::Recipe recipe;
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

/// An array of the strings or numbers in a range.
template <typename Range>
llvm::json::Array jsonArray(const Range &values) {
  llvm::json::Array array;
  for (const auto &value : values)
    array.emplace_back(value);
  return array;
}

} // namespace stairwell
