#include "compiler_core/frontends/FrontEnd.h"

#include "compiler_core/support/errors/Files.h"

namespace stairwell {

static std::vector<const FrontEnd *> registered;

llvm::Error FrontEnd::read(const records::Recipe &recipe, Source &, DiagnosticCollector &) const {
  return badInput("{0} is only text to look at; there is nothing in it to compile", recipe.file());
}

llvm::Expected<DumpsListed> FrontEnd::listDumps(llvm::StringRef path, DumpSink) const {
  return badInput("{0} has changed since it was opened", path);
}

void addFrontEnd(const FrontEnd &frontEnd) {
  registered.insert(std::ranges::upper_bound(registered, frontEnd.depth, {}, &FrontEnd::depth),
                    &frontEnd);
}

llvm::ArrayRef<const FrontEnd *> frontEnds() { return registered; }

const FrontEnd &frontEndFor(llvm::StringRef path) {
  auto claims =
      llvm::map_to_vector(registered, [&](const FrontEnd *each) { return each->claim(path); });
  return *registered[llvm::max_element(claims) - claims.begin()];
}

} // namespace stairwell
