#pragma once

#include "app/window/StoreFolder.h"
#include "compiler_core/records/Protocol.pb.h"
#include "views/frame/Workers.h"

#include <QThread>

#include <deque>
#include <map>

namespace stairwell {

class WorkerProcess;

/// A worker process for each lane, started when it is first needed and again after it dies.
/// Requests wait here and not in the pipes, so one that is abandoned early costs nothing.
class WorkerPool : public QObject, public Workers {
  Q_OBJECT

public:
  /// `command` is the program and its arguments.
  explicit WorkerPool(QStringList command);
  ~WorkerPool() override;

  RequestId send(Lane lane, const google::protobuf::Message &body, Receiver receive,
                 std::function<void(const records::Activity &)> reportActivity) override;
  void abandon(RequestId id, int graceMs) override;
  void interrupt(RequestId id) override;
  bool isPending(RequestId id) const override { return listeners.contains(id); }

  /// Abandons every request, and replaces the store of stages and the workers that have used it.
  void startAfresh();
  bool isIdle() const { return listeners.empty(); }
  /// 0 while the lane has no worker.
  qint64 processId(Lane lane) { return lines[lane].processId; }

private:
  struct Listener {
    Receiver receive;
    std::function<void(const records::Activity &)> reportActivity;
  };
  struct Line {
    WorkerProcess *worker = nullptr;
    qint64 processId = 0;
    /// Counts its workers, so that the last signals of one are not taken for the next one's.
    int life = 0;
    /// Whether its worker has had a request, and so holds stages and weights in memory.
    bool isUsed = false;
    RequestId running = 0, interrupted = 0;
    records::Activity activity;
    std::deque<records::Request> waiting;
  };

  void startWorker(Line &line);
  void stopWorker(Line &line);
  void sendNext(Line &line);
  void receive(Line &line, RequestId id, google::protobuf::Message &content);
  void reportDeath(Line &line, const QString &cause, const QString &lastWords);

  QStringList command;
  QThread pipeThread;
  std::unique_ptr<StoreFolder> store;
  std::map<Lane, Line> lines;
  std::map<RequestId, Listener> listeners;
  RequestId lastId = 0;
};

} // namespace stairwell
