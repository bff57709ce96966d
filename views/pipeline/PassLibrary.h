#pragma once

#include "compiler_core/records/PassCatalog.pb.h"
#include "views/frame/Channel.h"
#include "views/frame/Workbench.h"

namespace stairwell {

/// The descriptions of all registered passes and of the recipe's tool's, fetched when they are
/// first needed.
class PassLibrary {
public:
  explicit PassLibrary(Workbench &workbench);

  /// Calls `use` at once if they are here, and otherwise when they are, unless called again first.
  void whenLoaded(std::function<void()> use);
  const records::PassCatalog &catalog() const { return passes; }
  /// Null if there is none.
  const records::PassDescription *find(const std::string &name, bool byTool) const;

private:
  const Compilation &compilation;
  Channel channel;
  /// The first stage that the passes were fetched for, which a rebuilt tool changes.
  std::string toolInput;
  records::PassCatalog passes;
};

} // namespace stairwell
