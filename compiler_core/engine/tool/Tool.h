#pragma once

#include "compiler_core/records/Recipe.pb.h"
#include "compiler_core/records/Tool.pb.h"
#include "compiler_core/stages/Store.h"
#include "compiler_core/support/errors/Observer.h"
#include "compiler_core/support/errors/OutsideProgram.h"

namespace stairwell {

/// A program that takes the flags of `mlir-opt`.
class Tool {
public:
  struct Run {
    OutsideProgram::End end;
    /// The IR that it wrote.
    std::string output;
    /// All else that it printed, without colours.
    std::string messages;
    /// What it called its input in those, and in locations.
    std::string inputName;
    std::vector<std::string> passFlags;
    int seconds = 0;

    bool hasCrashed() const;
  };

  struct Job {
    llvm::StringRef input;
    /// One pass or several, in MLIR's pipeline syntax; empty only reads and prints.
    llvm::StringRef passes{};
    std::vector<std::string> flags{};
    /// In place of the recipe's limit.
    int seconds = 0;
    /// Takes its messages in place of `Run::messages`.
    llvm::function_ref<void(llvm::StringRef)> onMessages{};
  };

  /// Refuses a program, or a plugin of it, that the user has not agreed to.
  static llvm::Expected<Tool> open(records::Tool settings, Store &store, Observer &observer);

  /// An error means that it could not be run at all.
  llvm::Expected<Run> run(const Job &job) const;

  /// Null if it lists no such pass.
  const records::PassDescription *find(llvm::StringRef pass) const;

  /// One step for each pass. Unknown passes are errors.
  llvm::Expected<records::Pipeline> parsePipeline(llvm::StringRef text) const;

  /// The words that do a run again on a file.
  std::vector<std::string> commandOf(const Run &run, llvm::StringRef input) const;

  /// Its file's name.
  llvm::StringRef name() const;

  records::Tool settings;
  records::ToolFacts facts;

private:
  llvm::Expected<Run> runWith(const Job &job, std::vector<std::string> passFlags) const;
  std::string pipelineFlag(llvm::StringRef passes) const;

  std::string folder;
};

} // namespace stairwell
