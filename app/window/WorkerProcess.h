#pragma once

#include "compiler_core/records/Protocol.pb.h"

#include <QProcess>

#include <memory>

namespace stairwell {

/// One life of one worker. It belongs to the thread that serves the pipes, so that the UI thread
/// never waits for a worker or decodes a large reply. Destroying it kills the worker.
class WorkerProcess : public QObject {
  Q_OBJECT

public:
  void start(const QString &program, const QStringList &arguments);
  void write(const records::Request &request);
  /// Makes it die, but lets it first name the kernel that it is in.
  void interrupt();
  ~WorkerProcess() override;

Q_SIGNALS:
  void started(qint64 processId);
  /// A body, a Diagnostic or an Outcome.
  void replied(quint64 id, std::shared_ptr<google::protobuf::Message> content);
  void activity(quint64 id, const records::Activity &place);
  /// `cause` says how, and `lastWords` is the end of what it wrote to standard error.
  void died(const QString &cause, const QString &lastWords);

private:
  QString causeOfDeath(int code, QProcess::ExitStatus status) const;
  void readReplies();
  void deliver(records::Reply &reply);

  QProcess process{this};
  QByteArray errorTail;
};

} // namespace stairwell
