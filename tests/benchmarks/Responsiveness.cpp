// How soon the real window answers. Each argument is a file, or one that is made here: `nodes` (a
// model of 10,000 nodes), `fan` (1,000 nodes, with one value that has 20 far users), `dense` (400
// in blocks where each uses all before it), `lines` (a stage of 200,000) or `log` (200 MB of
// dumps).
//
//   xvfb-run -a -s "-screen 0 1760x1040x24" build/tests/benchmarks/responsiveness MODEL.onnx log
//
// The peer is Qt's own text widget, given the text of the same file's largest stage.

#include "app/window/Document.h"
#include "app/window/MainWindow.h"
#include "tests/gui/WindowFixture.h"
#include "views/graph/GraphView.h"
#include "views/ir/IrView.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QFileInfo>
#include <QPlainTextEdit>
#include <QScrollBar>

#include <cstdio>
#include <ctime>
#include <numeric>

using namespace Qt::StringLiterals;

using namespace stairwell;

namespace {

/// Each node uses the one before it, and the values that `others` gives for it.
QByteArray chain(int nodes, const std::function<QList<int>(int node)> &others) {
  const QString type = "tensor<8x64xf32>";
  QString text = u"func.func @main_graph(%v0: %1) -> %1 {\n"_s.arg(type);
  for (int node = 0; node < nodes; ++node) {
    QStringList operands;
    for (int value : others(node) + QList{node})
      operands << u"%v%1"_s.arg(value);
    text += u"%v%1 = \"onnx.%2\"(%3) {onnx_node_name = \"/layer.%4/op.%1\"} : (%5) -> %6\n"_s.arg(
        QString::number(node + 1),
        operands.size() == 1  ? "Relu"
        : operands.size() > 2 ? "Sum"
        : node % 2            ? "Add"
                              : "Mul",
        operands.join(", "), QString::number(node / 100),
        QStringList(operands.size(), type).join(", "), type);
  }
  return (text + u"return %v%1 : %2\n}\n"_s.arg(nodes).arg(type)).toUtf8();
}

/// With an op for `cse` to remove after every thousand.
QByteArray arithmetic(int lines) {
  QByteArray text = "func.func @long(%v0: f32) -> f32 {\n";
  for (int line = 0; line < lines; ++line) {
    QByteArray from = "%v" + QByteArray::number(line);
    text += "  %v" + QByteArray::number(line + 1) + " = arith.addf " + from + ", %v0 : f32\n";
    if (line % 1000 == 0)
      text += "  " + from + "_unused = arith.negf " + from + " : f32\n";
  }
  return text + "  return %v" + QByteArray::number(lines) + " : f32\n}\n";
}

QString fileFor(WindowFixture &fixture, const QString &argument) {
  if (argument == "nodes")
    return fixture.write("nodes.mlir",
                         chain(10'000, [](int node) { return QList{std::max(0, node - 3)}; }));
  if (argument == "fan")
    return fixture.write("fan.mlir", chain(1000, [](int node) {
                           return node % 50 == 49 ? QList{1} : QList<int>();
                         }));
  if (argument == "dense")
    return fixture.write("dense.mlir", chain(400, [](int node) {
                           QList<int> earlier(node % 25);
                           std::iota(earlier.begin(), earlier.end(), node - node % 25);
                           return earlier;
                         }));
  if (argument == "lines") {
    fixture.write("lines.mlir", arithmetic(200'000));
    return fixture.write("lines.stairwell", R"({"version": 1, "recipe": {"file": "lines.mlir",
        "pipeline": {"steps": [{"pass": "cse"}, {"pass": "convert-arith-to-llvm"}]}}})");
  }
  if (argument != "log")
    return argument;
  QByteArray dump = arithmetic(22'000), log;
  for (int pass = 0; log.size() < 200'000'000; ++pass)
    log += "// -----// IR Dump After CSE (cse) //----- //\n" +
           QByteArray(dump).replace("@long", "@long" + QByteArray::number(pass % 2));
  return fixture.write("dumps.log", log);
}

/// Milliseconds from `start` until `isDone`, with the event loop running as it does for a user.
double msUntil(const QElapsedTimer &start, const std::function<bool()> &isDone) {
  while (!isDone())
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  return start.nsecsElapsed() / 1e6;
}

/// Proportional set sizes, so that a page that several processes map counts once.
double megabytesInUse(WindowFixture &fixture) {
  double total = 0;
  for (qint64 process : fixture.processIds())
    total += WindowFixture::kilobytesOf(process, "smaps_rollup", "Pss");
  return total * 1024 / 1e6;
}

/// Cancels a compile once its first stage is there, and waits until the window has said so and the
/// worker is gone. NaN for a file that has all its stages at once.
double cancelMs(WindowFixture &fixture, const QString &file) {
  Compilation &compilation = fixture.workbench().compilation;
  QTimer wakeUp;
  wakeUp.start(1);
  QElapsedTimer clock;
  clock.start();
  fixture.application().document().open(file);
  msUntil(clock, [&] { return !compilation.stages().empty(); });
  if (compilation.state() != Compilation::State::Running)
    return NAN;
  qint64 compiler = fixture.worker(Lane::Compile);
  clock.start();
  fixture.workbench().commands.find("compile.cancel")->trigger();
  fixture.window().repaint();
  return msUntil(clock, [&] {
    return fixture.worker(Lane::Compile) == compiler ? fixture.application().isSettled()
                                                     : !QFile::exists(u"/proc/%1"_s.arg(compiler));
  });
}

double peerMs(const CodeListing &listing) {
  QElapsedTimer clock;
  clock.start();
  QPlainTextEdit peer;
  peer.setPlainText(QString::fromStdString(listing.record().text()));
  peer.grab();
  return clock.nsecsElapsed() / 1e6;
}

/// Names on standard error each event that holds the UI thread too long by its own work.
class WatchedApplication : public QApplication {
public:
  using QApplication::QApplication;

  bool notify(QObject *receiver, QEvent *event) override {
    if (QThread::currentThread() != thread())
      return QApplication::notify(receiver, event);
    const char *name = receiver->metaObject()->className();
    int type = event->type();
    double start = threadMs();
    bool result = QApplication::notify(receiver, event);
    if (double ms = threadMs() - start; isWatching && ms > 25)
      std::fprintf(stderr, "%.0f ms: event %d of %s\n", ms, type, name);
    return result;
  }

  static inline bool isWatching = false;

  static double threadMs() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
  }
};

void measure(const QString &argument) {
  constexpr int mostSteps = 40;
  WindowFixture fixture;
  QString file = fileFor(fixture, argument);
  Compilation &compilation = fixture.workbench().compilation;
  auto &ir = *fixture.window().findChild<IrView *>();
  auto &graph = *fixture.window().findChild<GraphView *>();

  // The longest wait between two ticks is the longest that the UI thread was held.
  QElapsedTimer sinceTick, clock;
  // By the clock, that includes waiting for a core that a worker has.
  double longestHold = 0, longestWork = 0, workAtTick = 0;
  QTimer heartbeat;
  heartbeat.setTimerType(Qt::PreciseTimer);
  QObject::connect(&heartbeat, &QTimer::timeout, [&] {
    longestHold = std::max(longestHold, sinceTick.nsecsElapsed() / 1e6);
    sinceTick.start();
    const double now = WatchedApplication::threadMs();
    longestWork = std::max(longestWork, now - std::exchange(workAtTick, now));
  });

  clock.start();
  fixture.application().document().open(file);
  sinceTick.start();
  workAtTick = WatchedApplication::threadMs();
  heartbeat.start(2);
  WatchedApplication::isWatching = true;
  auto isSettled = [&] { return fixture.application().isSettled(); };
  double firstIr = NAN, firstGraph = NAN, listed = NAN;
  msUntil(clock, [&] {
    auto note = [&](double &time, bool isNow) {
      if (std::isnan(time) && isNow)
        time = clock.elapsed();
    };
    note(firstIr, ir.pane(Right).listing());
    note(firstGraph, !graph.scene().nodes().isEmpty());
    note(listed, compilation.state() != Compilation::State::Running);
    return isSettled();
  });
  if (compilation.state() != Compilation::State::Finished)
    qFatal("%s: %s", qPrintable(argument), compilation.diagnostics().front().message().c_str());

  // A reader's pace: the window settles between steps.
  std::vector<double> steps;
  std::shared_ptr<const CodeListing> largest = ir.pane(Right).rows().share(Right);
  for (int index = 1; index < std::min<int>(mostSteps, compilation.stages().size()); ++index) {
    clock.start();
    fixture.workbench().commands.find("stage.next")->trigger();
    msUntil(clock, [&] { return ir.isComplete(); });
    ir.repaint();
    steps.push_back(clock.nsecsElapsed() / 1e6);
    ir.pane(Right).verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
    msUntil(clock, isSettled);
    if (ir.pane(Right).listing()->lineCount() > largest->lineCount())
      largest = ir.pane(Right).rows().share(Right);
  }
  heartbeat.stop();
  WatchedApplication::isWatching = false;
  std::ranges::sort(steps);
  double megabytes = megabytesInUse(fixture);
  double allowed = 2 * (compilation.opened().weight_bytes() / 1e6) + 600;
  std::printf(
      "| %s | %.0f | %.0f | %.0f | %.0f | %.0f | %.0f | %.0f | %.0f | %d | %.0f | %.0f | %.0f |\n",
      qPrintable(argument), firstIr, firstGraph, listed, steps[steps.size() / 2], steps.back(),
      longestWork, longestHold, cancelMs(fixture, file), largest->lineCount(), peerMs(*largest),
      megabytes, allowed);
  std::fflush(stdout);
}

} // namespace

int main(int argc, char **argv) {
  WatchedApplication application(argc, argv);
  std::puts("| File | First IR, ms | First graph, ms | All stages, ms | Median step, ms | "
            "Slowest step, ms | Longest hold, ms | By the clock, ms | Cancel, ms | Most lines | "
            "QPlainTextEdit, ms | "
            "Memory, MB | Twice the weights + 600, MB "
            "|\n|---|---|---|---|---|---|---|---|---|---|---|---|---|\n"
            "| Target | 1000 | 1000 | 3000 for the log | 100 | 100 | 30 | | 200 | | | | |");
  for (const QString &argument : QApplication::arguments().mid(1))
    measure(argument);
}
