#include "views/frame/Channel.h"

#include "compiler_core/records/ActivityText.h"
#include "compiler_core/records/Protocol.pb.h"

#include <QPointer>
#include <QStringList>

#include <utility>

namespace stairwell {

void Channel::send(const google::protobuf::Message &request) {
  drop();
  pending = workers.send(
      lane, request, [this](google::protobuf::Message &content) { receive(content); },
      [this](const records::Activity &place) {
        Q_EMIT activity(QString::fromStdString(textOf(place)));
      });
}

void Channel::drop() {
  // Most requests end sooner than a new worker could start.
  constexpr int graceMs = 400;
  if (pending)
    workers.abandon(std::exchange(pending, 0), graceMs);
}

void Channel::cancel() {
  if (pending)
    workers.abandon(std::exchange(pending, 0), 0);
}

void Channel::receive(google::protobuf::Message &content) {
  if (content.GetDescriptor() != records::Outcome::descriptor()) {
    if (auto found = handlers.find(content.GetDescriptor()); found != handlers.end()) {
      // A copy, since the handler may ask again and so replace itself.
      Workers::Receiver handle = found->second;
      handle(content);
    }
    return;
  }

  pending = 0;
  const auto &failure = static_cast<records::Outcome &>(content).failure();
  QPointer<Channel> alive(this);
  if (!failure.empty()) {
    records::Diagnostics diagnostics;
    *diagnostics.mutable_diagnostics() = failure;
    QStringList lines;
    for (const records::Diagnostic &diagnostic : failure)
      lines << QString::fromStdString(diagnostic.message());
    Q_EMIT failed(lines.join('\n'), diagnostics);
  }
  if (alive)
    Q_EMIT finished(failure.empty());
}

} // namespace stairwell
