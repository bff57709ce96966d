#pragma once

#include "compiler_core/records/Activity.pb.h"

#include <google/protobuf/message.h>

#include <functional>
#include <memory>

namespace stairwell {

/// Each lane is one worker process, which answers its requests in order.
enum class Lane {
  Compile,
  /// Only what stepping waits for: text, diffs and lineage.
  Query,
  Layout,
  Run,
  /// Anything else that may take a while.
  Background,
};

/// The way to the compiler. Views use it through a Channel.
class Workers {
public:
  using RequestId = uint64_t;
  /// Called on the UI thread with each reply's content: a body, already unpacked, a Diagnostic,
  /// and last an Outcome, also when the worker dies.
  using Receiver = std::function<void(google::protobuf::Message &)>;

  virtual ~Workers() = default;

  virtual RequestId send(Lane lane, const google::protobuf::Message &body, Receiver receive,
                         std::function<void(const records::Activity &)> reportActivity) = 0;
  /// Its receiver is not called again. If a worker has begun it and has not ended it within
  /// `graceMs`, the worker is killed.
  virtual void abandon(RequestId id, int graceMs) = 0;
  /// Ends it with an Outcome that names the pass or kernel that the worker was in.
  virtual void interrupt(RequestId id) = 0;

  /// False once it has ended or was abandoned, as every request is when another file is opened.
  virtual bool isPending(RequestId id) const = 0;
};

} // namespace stairwell
