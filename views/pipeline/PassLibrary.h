#pragma once

#include "compiler_core/records/PassCatalog.pb.h"
#include "views/frame/Channel.h"

namespace stairwell {

/// The descriptions of all registered passes, fetched when they are first needed.
class PassLibrary {
public:
  explicit PassLibrary(Workers &workers) : channel(workers, Lane::Query) {}

  /// Calls `use` at once if they are here, and otherwise when they are, unless called again first.
  void whenLoaded(std::function<void()> use);
  const records::PassCatalog &catalog() const { return passes; }
  /// Null if there is none.
  const records::PassDescription *find(const std::string &name) const;

private:
  Channel channel;
  records::PassCatalog passes;
};

} // namespace stairwell
