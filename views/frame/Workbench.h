#pragma once

#include "views/frame/Commands.h"
#include "views/frame/Compilation.h"
#include "views/frame/Experiments.h"
#include "views/frame/Focus.h"
#include "views/frame/Selection.h"

namespace stairwell {

/// All that the views share. It outlives them.
struct Workbench {
  explicit Workbench(Workers &workers)
      : workers(workers), compilation(workers), selection(compilation, workers),
        focus(compilation, selection, workers) {}

  Workers &workers;
  Compilation compilation;
  Selection selection;
  Focus focus;
  Experiments experiments;
  Commands commands;
  /// Whatever uses the compiled code goes through this, so that it uses what the editor shows. If
  /// there is typing, it is applied and compiled first; if that fails, nothing is done.
  std::function<void(std::function<void()>)> withTypingApplied = [](auto act) { act(); };
  /// Opens the text of the edit at which the compile stopped.
  std::function<void()> showFailedEdit;
};

} // namespace stairwell
