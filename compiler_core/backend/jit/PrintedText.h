#pragma once

#include <string>

namespace stairwell {

/// While it lives, it collects what a running program prints. Standard output is otherwise a
/// command's result, which may have to be JSON, and the window has none to show.
class PrintedText {
public:
  PrintedText();
  PrintedText(const PrintedText &) = delete;
  PrintedText &operator=(const PrintedText &) = delete;
  ~PrintedText();

  std::string soFar() const;

private:
  int original, collector;
};

} // namespace stairwell
