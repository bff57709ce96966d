#pragma once

#include <span>
#include <string>

namespace stairwell {

/// The `main` of a worker: answers the requests of records/Protocol.proto until standard input
/// ends or the parent dies. `arguments` are those after `--worker`: any number of
/// `--load-pass-plugin=FILE` and `--load-dialect-plugin=FILE`.
int runWorker(std::span<const std::string> arguments);

} // namespace stairwell
