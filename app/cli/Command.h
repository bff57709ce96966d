#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Registry.h"

#include <string>
#include <vector>

namespace stairwell {

class Invocation;

/// Declares a command's options, such as "-o,--output". It stands between commands and CLI11, whose
/// header takes longer to compile than all of them together.
class Options {
public:
  virtual ~Options() = default;

  virtual void add(const char *names, std::string &value, const char *help) = 0;
  /// These two take no negative number.
  virtual void add(const char *names, int &value, const char *help) = 0;
  virtual void add(const char *names, double &value, const char *help) = 0;
  /// May be repeated.
  virtual void add(const char *names, std::vector<std::string> &values, const char *help) = 0;
  /// All the words that are left.
  virtual void addRest(const char *name, std::vector<std::string> &words, const char *help) = 0;
  /// A flag.
  virtual void add(const char *names, bool &value, const char *help) = 0;

  /// These two concern the option that was added last.
  virtual void require() = 0;
  virtual void allowOnly(const std::vector<std::string> &choices) = 0;

  /// `--after`, whose value is for Invocation::stageAfter.
  void addAfter(std::string &value) {
    add("--after", value, "The stage: its index, its pass, or PASS#2 for the pass's second run");
  }
  /// `--rewrite`, likewise. The value should start negative.
  void addRewrite(int &value) {
    add("--rewrite", value,
        "The IR after this many of that pass's rewrites; 0 is the stage before");
  }
};

/// For options that do not go together. It makes the exit status 2.
class UsageError : public llvm::ErrorInfo<UsageError, llvm::StringError> {
public:
  explicit UsageError(const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}

  static inline char ID; // NOLINT(readability-identifier-naming): llvm::ErrorInfo's name for it.
};

/// A subcommand of stairwell-cli. Each is one file, which ends in a `Commands::Add`.
class Command {
public:
  virtual ~Command() = default;

  /// Beyond the file and the options that every command has.
  virtual void addOptions(Options &) {}

  /// Without one, it has none of the options of a recipe either.
  virtual bool takesFile() const { return true; }
  /// Whether a second file follows the first.
  virtual bool takesSecondFile() const { return false; }
  /// An error is printed, and makes the exit status 1.
  virtual llvm::Error run(Invocation &invocation) = 0;
};

using Commands = llvm::Registry<Command>;

} // namespace stairwell
