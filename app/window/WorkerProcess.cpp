#include "app/window/WorkerProcess.h"

#include "compiler_core/records/Frames.h"
#include "compiler_core/support/System.h"

#include <QTimer>

#include <csignal>
#include <cstring>

namespace stairwell {
namespace {

using google::protobuf::Message;

/// How long a worker may take to die by itself.
constexpr int lastMomentMs = 50;

/// Null for a type that is not linked into this program, and so has no reader in it.
std::shared_ptr<Message> unpack(const google::protobuf::Any &body) {
  std::string name;
  google::protobuf::Any::ParseAnyTypeUrl(body.type_url(), &name);
  const auto *type =
      google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(name);
  if (!type)
    return nullptr;
  std::shared_ptr<Message> message(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
  return body.UnpackTo(message.get()) ? message : nullptr;
}

} // namespace

void WorkerProcess::start(const QString &program, const QStringList &arguments) {
  connect(&process, &QProcess::started, this, [this] { Q_EMIT started(process.processId()); });
  connect(&process, &QProcess::readyReadStandardOutput, this, &WorkerProcess::readReplies);
  connect(&process, &QProcess::readyReadStandardError, this, [this] {
    constexpr qsizetype keptBytes = 1500;
    errorTail = (errorTail + process.readAllStandardError()).right(keptBytes);
  });
  connect(&process, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
    readReplies();
    Q_EMIT died(causeOfDeath(code, status), QString::fromLocal8Bit(errorTail).trimmed());
  });
  connect(&process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart)
      Q_EMIT died(process.errorString(), {});
  });
  process.start(program, arguments);
}

WorkerProcess::~WorkerProcess() {
  process.disconnect(this);
  // Asked first, it finishes putting a batch of files in place.
  process.terminate();
  process.waitForFinished(lastMomentMs);
  process.kill();
  process.waitForFinished();
}

void WorkerProcess::interrupt() {
  // A worker takes a trap for a fault of the kernel that runs. This one deserves no core dump.
  if (auto id = static_cast<pid_t>(process.processId()); id > 0) {
    os::forbidCoreDump(id);
    kill(id, SIGTRAP);
  }
  QTimer::singleShot(2 * lastMomentMs, &process, &QProcess::kill);
}

QString WorkerProcess::causeOfDeath(int code, QProcess::ExitStatus status) const {
  if (errorTail.contains("out of memory"))
    return tr("out of memory");
  if (status == QProcess::NormalExit && code == records::cutFileStatus)
    return QString::fromLocal8Bit(errorTail).section('\n', -1);
  if (status == QProcess::NormalExit)
    return tr("exit status %1").arg(code);
  return code == SIGKILL ? tr("killed, perhaps for lack of memory")
                         : QString::fromLocal8Bit(strsignal(code));
}

void WorkerProcess::write(const records::Request &request) {
  if (process.state() != QProcess::NotRunning)
    process.write(QByteArray::fromStdString(records::toFrame(request)));
}

void WorkerProcess::readReplies() {
  constexpr qint64 headerBytes = records::frameHeaderBytes;
  while (process.bytesAvailable() >= headerBytes) {
    qint64 size = records::framedSize(process.peek(headerBytes).toStdString());
    if (process.bytesAvailable() < headerBytes + size)
      return;
    process.skip(headerBytes);
    QByteArray bytes = process.read(size);
    records::Reply reply;
    if (!reply.ParseFromArray(bytes.constData(), bytes.size())) {
      // Nothing after a damaged frame can be trusted.
      process.kill();
      return;
    }
    deliver(reply);
  }
}

void WorkerProcess::deliver(records::Reply &reply) {
  std::shared_ptr<Message> content;
  if (reply.content_case() == records::Reply::kActivity)
    Q_EMIT activity(reply.id(), reply.activity());
  else if (reply.has_body())
    content = unpack(reply.body());
  else if (reply.has_diagnostic())
    content.reset(reply.release_diagnostic());
  else
    content.reset(reply.release_outcome());
  if (content)
    Q_EMIT replied(reply.id(), content);
}

} // namespace stairwell
