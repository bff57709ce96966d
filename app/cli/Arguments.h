#pragma once

#include "app/cli/Command.h"
#include "compiler_core/records/Recipe.pb.h"

#include "app/cli/ToolOptions.h"
#include <optional>
#include <variant>

namespace stairwell {

enum ExitStatus { Success = 0, BadInput = 1, WrongUsage = 2, InternalFault = 3 };

struct Arguments {
  std::unique_ptr<Command> command;
  /// Without its pipeline, which cannot be read before the plugins are loaded.
  records::Recipe recipe;
  std::string secondFile;
  /// For each file in order, the variant of it to use; empty for its own recipe.
  std::vector<std::string> variants;
  std::optional<std::string> pipeline;
  /// A file, for the recipe's steering.
  std::string schedules;
  ToolOptions tool;
  bool namesLevel = false;
  std::vector<std::string> passPlugins;
  std::vector<std::string> dialectPlugins;
  bool json = false;
};

/// Gives an exit status instead if it has printed the help or a complaint.
std::variant<Arguments, ExitStatus> parseArguments(int argc, char **argv);

} // namespace stairwell
