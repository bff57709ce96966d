#pragma once

#include "compiler_core/records/Graph.pb.h"

#include "llvm/Support/Error.h"

#include <string>

namespace stairwell {

/// The shown nodes in the DOT language, with their places, which `neato -n2` keeps and `dot` does
/// not.
std::string dotOf(const records::Graph &graph);

/// The bytes of a file with the extension ".svg", ".png" or ".dot".
llvm::Expected<std::string> pictureOf(const records::Graph &graph, llvm::StringRef extension);

} // namespace stairwell
