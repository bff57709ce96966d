#pragma once

#include "compiler_core/records/Recipe.pb.h"

#include <string>
#include <vector>

namespace stairwell {

records::Inputs constantsOf(const records::Recipe &recipe);

/// The files that a run may read for these inputs. It takes no model, so where an entry's `=` may
/// or may not end a name, both readings are given.
std::vector<std::string> filesOf(const records::Inputs &inputs);

} // namespace stairwell
