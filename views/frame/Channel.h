#pragma once

#include "compiler_core/records/Diagnostic.pb.h"
#include "compiler_core/records/Replies.h"
#include "views/frame/Workers.h"

#include <QObject>

#include <map>

namespace stairwell {

/// Carries one request at a time to a worker. Sending another, cancelling, or destroying the
/// channel drops every later reply to the one before, so a view never sees a stale reply.
///
///   channel.ask(request, [this](records::Diff &diff) { show(std::move(diff)); });
class Channel : public QObject {
  Q_OBJECT

public:
  Channel(Workers &workers, Lane lane) : workers(workers), lane(lane) {}
  ~Channel() override { drop(); }

  /// Sets what is done with replies of one type, from now on. The handler may move from the reply.
  template <typename Body>
  void on(std::function<void(Body &)> handle) {
    handlers[Body::descriptor()] = [handle = std::move(handle)](google::protobuf::Message &body) {
      handle(static_cast<Body &>(body));
    };
  }
  void send(const google::protobuf::Message &request);

  template <typename Request>
  void ask(const Request &request, std::function<void(records::ReplyTo<Request> &)> handle) {
    on<records::ReplyTo<Request>>(std::move(handle));
    send(request);
  }

  /// Loses interest in the request. Its worker is killed only if it goes on for long.
  void drop();
  /// Kills the worker at once if it has begun the request.
  void cancel();
  /// Likewise, but it then fails with a message that says where the worker was.
  void interrupt() { workers.interrupt(pending); }
  bool isBusy() const { return workers.isPending(pending); }

Q_SIGNALS:
  /// The pass or kernel that runs now.
  void activity(const QString &place);
  /// The request was refused, or the worker died. `message` is the diagnostics as plain text.
  void failed(const QString &message, const stairwell::records::Diagnostics &diagnostics);
  /// After the last reply, and after failed(); never for a request that was dropped or cancelled.
  void finished(bool succeeded);

private:
  void receive(google::protobuf::Message &content);

  Workers &workers;
  Lane lane;
  Workers::RequestId pending = 0;
  std::map<const google::protobuf::Descriptor *, Workers::Receiver> handlers;
};

} // namespace stairwell
