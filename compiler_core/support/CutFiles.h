#pragma once

#include <csignal>
#include <string>

namespace stairwell {

/// Reading a mapped file that another program has cut short raises SIGBUS. From now on that calls
/// `end`, which must not return, with a message that names the file.
void watchForCutFiles(void (*end)(const std::string &message));

/// For a handler that has taken over SIGBUS. It returns if the signal has another cause.
void endIfFileWasCut(const siginfo_t &signal);

} // namespace stairwell
