#include "app/window/WorkerPool.h"

#include "app/window/WorkerProcess.h"

#include <QDir>
#include <QThreadPool>
#include <QTimer>

namespace stairwell {

WorkerPool::WorkerPool(QStringList command) : command(std::move(command)) {
  pipeThread.start();
  startAfresh();
  // Every file needs these two, and they load while the window is being built.
  startWorker(lines[Lane::Compile]);
  startWorker(lines[Lane::Query]);
}

WorkerPool::~WorkerPool() {
  for (auto &[lane, line] : lines)
    stopWorker(line);
  pipeThread.quit();
  pipeThread.wait();
}

Workers::RequestId WorkerPool::send(Lane lane, const google::protobuf::Message &body,
                                    Receiver receive,
                                    std::function<void(const std::string &)> reportActivity) {
  records::Request &request = lines[lane].waiting.emplace_back();
  request.set_id(++lastId);
  request.set_store(store->path().toStdString());
  request.mutable_body()->PackFrom(body);
  listeners[lastId] = {std::move(receive), std::move(reportActivity)};
  sendNext(lines[lane]);
  return lastId;
}

void WorkerPool::abandon(RequestId id, int graceMs) {
  listeners.erase(id);
  for (auto &entry : lines) {
    Line &line = entry.second;
    std::erase_if(line.waiting, [id](const records::Request &other) { return other.id() == id; });
    if (line.running != id)
      continue;
    QTimer::singleShot(graceMs, this, [this, &line, id] {
      if (line.running != id)
        return;
      stopWorker(line);
      sendNext(line);
    });
  }
}

void WorkerPool::startAfresh() {
  listeners.clear();
  for (auto &[lane, line] : lines) {
    line.waiting.clear();
    if (line.running)
      stopWorker(line);
  }
  // The old store goes after the workers that write to it, and on a thread that nobody waits for.
  auto *turn = new QObject;
  connect(turn, &QObject::destroyed,
          [old = store.release()] { QThreadPool::globalInstance()->start([old] { delete old; }); });
  turn->moveToThread(&pipeThread);
  turn->deleteLater();
  store = std::make_unique<QTemporaryDir>(QDir::temp().filePath("stairwell-XXXXXX"));
}

void WorkerPool::startWorker(Line &line) {
  auto *worker = line.worker = new WorkerProcess;
  worker->moveToThread(&pipeThread);
  int life = line.life;
  connect(worker, &WorkerProcess::started, this, [&line, life](qint64 processId) {
    if (line.life == life)
      line.processId = processId;
  });
  connect(worker, &WorkerProcess::replied, this,
          [this, &line](quint64 id, const std::shared_ptr<google::protobuf::Message> &content) {
            receive(line, id, *content);
          });
  connect(worker, &WorkerProcess::activity, this,
          [this, &line](quint64 id, const std::string &place) {
            if (auto found = listeners.find(id); found != listeners.end()) {
              line.activity = place;
              std::function(found->second.reportActivity)(place);
            }
          });
  connect(worker, &WorkerProcess::died, this,
          [this, &line, life](const QString &cause, const QString &lastWords) {
            if (line.life == life)
              reportDeath(line, cause, lastWords);
          });
  QMetaObject::invokeMethod(
      worker, [worker, command = command] { worker->start(command.first(), command.mid(1)); });
}

void WorkerPool::stopWorker(Line &line) {
  if (line.worker)
    std::exchange(line.worker, nullptr)->deleteLater();
  ++line.life;
  line.processId = 0;
  line.running = 0;
}

void WorkerPool::sendNext(Line &line) {
  if (line.running || line.waiting.empty())
    return;
  if (!line.worker)
    startWorker(line);
  line.running = line.waiting.front().id();
  line.activity.clear();
  QMetaObject::invokeMethod(line.worker,
                            [worker = line.worker, request = std::move(line.waiting.front())] {
                              worker->write(request);
                            });
  line.waiting.pop_front();
}

void WorkerPool::receive(Line &line, RequestId id, google::protobuf::Message &content) {
  auto found = listeners.find(id);
  Receiver receiver = found == listeners.end() ? Receiver() : found->second.receive;
  if (content.GetDescriptor() == records::Outcome::descriptor()) {
    listeners.erase(id);
    if (line.running == id)
      line.running = 0;
    sendNext(line);
  }
  if (receiver)
    receiver(content);
}

void WorkerPool::reportDeath(Line &line, const QString &cause, const QString &lastWords) {
  RequestId id = line.running;
  stopWorker(line);

  records::Outcome outcome;
  records::Diagnostic &error = *outcome.add_failure();
  error.set_pass(line.activity);
  error.set_message((line.activity.empty()
                         ? tr("The compiler's process ended unexpectedly (%1).").arg(cause)
                         : tr("The compiler's process ended unexpectedly in %1 (%2).")
                               .arg(QString::fromStdString(line.activity), cause))
                        .toStdString());
  if (!lastWords.isEmpty()) {
    records::Diagnostic &note = *outcome.add_failure();
    note.set_severity(records::Diagnostic::NOTE);
    note.set_message(lastWords.toStdString());
  }
  receive(line, id, outcome);
}

} // namespace stairwell
