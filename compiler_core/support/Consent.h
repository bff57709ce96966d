#pragma once

#include "compiler_core/support/Scratch.h"
#include <optional>
#include <string>

namespace stairwell {

// A program that a file names is started only once the user has agreed to it.

/// The absolute path of a program, sought along PATH if it has no slash. Empty if there is none.
std::string findProgram(const std::string &name);

/// `program` is an absolute path.
bool isAgreed(const std::string &program);

/// For as long as this process lives, as when its command line names the program.
void agreeForNow(const std::string &program);

/// For all later processes too. Gives the reason if that cannot be written down.
[[nodiscard]] std::optional<WriteFailure> agreeForGood(const std::string &program);

/// Stairwell's folder in the one that an XDG variable names, or else in `inHome`.
std::string userFolder(const char *variable, const char *inHome);

} // namespace stairwell
