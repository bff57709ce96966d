#pragma once

#include "views/frame/Commands.h"
#include "views/frame/Compilation.h"
#include "views/frame/Selection.h"

namespace stairwell {

/// All that the views share. It outlives them.
struct Workbench {
  explicit Workbench(Workers &workers)
      : workers(workers), compilation(workers), selection(compilation, workers) {}

  Workers &workers;
  Compilation compilation;
  Selection selection;
  Commands commands;
};

} // namespace stairwell
