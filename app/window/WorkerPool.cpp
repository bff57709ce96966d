#include "app/window/WorkerPool.h"

#include "app/window/WorkerProcess.h"
#include "compiler_core/records/ActivityText.h"
#include "compiler_core/support/ProtectedInputs.h"

#include <QThreadPool>
#include <QTimer>

#include <sys/resource.h>

namespace stairwell {
namespace {

constexpr int workerNiceness = 5;

QString placeOf(const records::Activity &activity) {
  if (activity.name().empty())
    return WorkerPool::tr("while starting");
  return (activity.kind() == records::Activity::CHORE ? WorkerPool::tr("while %1")
                                                      : WorkerPool::tr("in %1"))
      .arg(QString::fromStdString(textOf(activity)));
}

} // namespace

WorkerPool::WorkerPool(QStringList command) : command(std::move(command)) {
  pipeThread.start();
  startAfresh();
  QThreadPool::globalInstance()->start(&StoreFolder::removeAbandoned);
}

WorkerPool::~WorkerPool() {
  for (auto &[lane, line] : lines)
    stopWorker(line);
  pipeThread.quit();
  pipeThread.wait();
}

Workers::RequestId WorkerPool::send(Lane lane, const google::protobuf::Message &body,
                                    Receiver receive,
                                    std::function<void(const records::Activity &)> reportActivity) {
  records::Request &request = lines[lane].waiting.emplace_back();
  request.set_id(++lastId);
  request.set_store(store->path().toStdString());
  for (std::string &input : protectedInputs())
    request.add_inputs(std::move(input));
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

void WorkerPool::interrupt(RequestId id) {
  if (!isPending(id))
    return;
  for (auto &[lane, line] : lines) {
    if (line.running == id) {
      line.interrupted = id;
      QMetaObject::invokeMethod(line.worker, &WorkerProcess::interrupt);
    } else if (std::erase_if(line.waiting, [id](auto &other) { return other.id() == id; })) {
      records::Outcome outcome;
      outcome.add_failure()->set_message(tr("Stopped before it began.").toStdString());
      return receive(line, id, outcome);
    }
  }
}

void WorkerPool::startAfresh() {
  listeners.clear();
  for (auto &[lane, line] : lines) {
    line.waiting.clear();
    if (line.isUsed)
      stopWorker(line);
  }
  // The old store goes after the workers that write to it, and on a thread that nobody waits for.
  auto *turn = new QObject;
  connect(turn, &QObject::destroyed,
          [old = store.release()] { QThreadPool::globalInstance()->start([old] { delete old; }); });
  turn->moveToThread(&pipeThread);
  turn->deleteLater();
  store = std::make_unique<StoreFolder>();
  // Every file needs these two, so they load ahead.
  for (Lane lane : {Lane::Compile, Lane::Query})
    if (!lines[lane].worker)
      startWorker(lines[lane]);
}

void WorkerPool::startWorker(Line &line) {
  auto *worker = line.worker = new WorkerProcess;
  worker->moveToThread(&pipeThread);
  int life = line.life;
  connect(worker, &WorkerProcess::started, this, [this, &line, life](qint64 processId) {
    if (line.life != life)
      return;
    line.processId = processId;
    // Busy workers can outnumber the cores, and must not hold up the window. Runs are timed.
    if (&line != &lines[Lane::Run])
      setpriority(PRIO_PROCESS, processId, getpriority(PRIO_PROCESS, 0) + workerNiceness);
  });
  connect(worker, &WorkerProcess::replied, this,
          [this, &line](quint64 id, const std::shared_ptr<google::protobuf::Message> &content) {
            receive(line, id, *content);
          });
  connect(worker, &WorkerProcess::activity, this,
          [this, &line](quint64 id, const records::Activity &place) {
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
  line.isUsed = false;
  line.running = 0;
}

void WorkerPool::sendNext(Line &line) {
  if (line.running || line.waiting.empty())
    return;
  if (!line.worker)
    startWorker(line);
  line.running = line.waiting.front().id();
  line.isUsed = true;
  line.activity.Clear();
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
    // An interrupted worker dies even if it answered first, and must not take the next request
    // along.
    if (line.running == id && line.interrupted == id)
      stopWorker(line);
    else if (line.running == id)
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
  const bool wasWanted = id != 0 && id == line.interrupted;
  QString place = placeOf(line.activity);
  outcome.add_failure()->set_message(
      (wasWanted ? tr("Stopped %1.").arg(place)
                 : tr("The compiler's process ended unexpectedly %1: %2.").arg(place, cause))
          .toStdString());
  if (!wasWanted && !lastWords.isEmpty()) {
    records::Diagnostic &note = *outcome.add_failure();
    note.set_severity(records::Diagnostic::NOTE);
    note.set_message(lastWords.toStdString());
  }
  receive(line, id, outcome);
}

} // namespace stairwell
