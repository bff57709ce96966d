#include "app/window/Document.h"
#include "app/window/Languages.h"
#include "app/window/MainWindow.h"
#include "app/worker/Worker.h"
#include "compiler_core/support/ProtectedInputs.h"
#include "views/frame/Banner.h"
#include "views/frame/ReplaceFile.h"
#include "views/memory/PlanChart.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>
#include <QTextStream>
#include <QTimer>

#include <fstream>

#include "compiler_core/engine/tool/ToolPasses.h"
#include "compiler_core/records/ToolSteps.h"
#include "compiler_core/support/Consent.h"
#include <QBuffer>
#include <algorithm>

using namespace Qt::StringLiterals;

using namespace stairwell;

namespace {

enum ExitStatus { Success, BadInput, WrongUsage };

int fail(ExitStatus status, const QString &message) {
  QTextStream(stderr) << "stairwell: " << message << '\n';
  return status;
}

int saveWindow(MainWindow &window, const QString &path) {
  QBuffer picture;
  QString problem = window.grab().save(&picture, qPrintable(QFileInfo(path).suffix()))
                        ? replaceFile(path, picture.data())
                        : MainWindow::tr("its name should end in .png");
  return problem.isEmpty()
             ? Success
             : fail(BadInput, MainWindow::tr("Cannot write %1: %2").arg(path, problem));
}

/// A file with a syntax error is on show as text, but has not opened. One whose pass fails has.
bool hasFailedToOpen(const Compilation &compilation) {
  return compilation.state() == Compilation::State::Closed ||
         (compilation.state() == Compilation::State::Failed && !compilation.lastMlirStage());
}

/// Saves the window once it has stayed settled for a moment, and ends the application.
void takeScreenshot(MainWindow &window, const QString &path, bool hasFile) {
  auto *timer = new QTimer(&window);
  QObject::connect(timer, &QTimer::timeout, &window, [=, &window, calmTicks = 0]() mutable {
    calmTicks = window.isSettled() ? calmTicks + 1 : 0;
    if (calmTicks != 5)
      return;
    int status = saveWindow(window, path);
    if (hasFile && hasFailedToOpen(window.workbench().compilation))
      status = fail(BadInput, window.findChild<Banner *>("fault")->message());
    QApplication::exit(status);
  });
  QObject::connect(&window, &MainWindow::stageNotFound, &window,
                   [](const QString &message) { QApplication::exit(fail(BadInput, message)); });
  timer->start(60);
}

/// Draws a serialised plan for stairwell-cli, which does not link Qt.
int drawMemoryPlan(int argc, char **argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  // Qt would leave a folder of its own in TMPDIR. The plan's folder is removed.
  qputenv("XDG_RUNTIME_DIR", std::filesystem::path(argv[2]).parent_path().c_str());
  const QGuiApplication application(argc, argv);
  std::ifstream input(argv[2], std::ios::binary);
  records::MemoryPlan plan;
  const QString failure = plan.ParseFromIstream(&input)
                              ? savePlanPicture(Plan(plan), QString::fromLocal8Bit(argv[3]))
                              : MainWindow::tr("the plan cannot be read");
  QTextStream(stdout) << failure;
  return failure.isEmpty() ? Success : BadInput;
}

} // namespace

int main(int argc, char **argv) {
  surviveFileSizeLimit();
  if (argc > 1 && std::string_view(argv[1]) == "--worker")
    return runWorker(std::vector<std::string>(argv + 2, argv + argc));
  if (argc == 4 && std::string_view(argv[1]) == "--draw-memory-plan")
    return drawMemoryPlan(argc, argv);

  // With no session bus Qt has one launched, which on a machine with no desktop can hang for ever.
  if (std::any_of(argv, argv + argc,
                  [](std::string_view word) { return word.starts_with("--screenshot"); }))
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");

  QApplication application(argc, argv);
  QApplication::setOrganizationName("stairwell");
  QApplication::setApplicationName("stairwell");
  QApplication::setApplicationVersion(STAIRWELL_VERSION);
  QApplication::setDesktopFileName("stairwell");
  Languages::install();

  QCommandLineParser parser;
  parser.setApplicationDescription(
      MainWindow::tr("Follow a model down to machine code, one pass at a time."));
  parser.addHelpOption();
  parser.addVersionOption();
  parser.addPositionalArgument(
      "FILE", MainWindow::tr("An ONNX model, MLIR, a log or folder of dumps, or a workspace."),
      "[FILE]");
  parser.addOptions(
      {{"stage", MainWindow::tr("Show this stage. PASS#2 is a pass's second run."), "PASS|INDEX"},
       {"rewrite", MainWindow::tr("Show this rewrite of that pass."), "N"},
       {"node", MainWindow::tr("Select this ONNX node."), "NAME"},
       {"focus", MainWindow::tr("Narrow every view to the kernel of this ONNX node."), "NAME"},
       {"screenshot", MainWindow::tr("Save the window once it is filled, and exit."), "OUT.png"},
       {"tool", MainWindow::tr("Run passes in this program, which is like mlir-opt."), "PROGRAM"},
       {"tool-pipeline", MainWindow::tr("Its passes, in MLIR's pipeline syntax."), "PASSES"},
       {"load-pass-plugin", MainWindow::tr("Load an MLIR pass plugin."), "FILE"},
       {"load-dialect-plugin", MainWindow::tr("Load an MLIR dialect plugin."), "FILE"}});
  if (!parser.parse(QApplication::arguments()))
    return fail(WrongUsage, parser.errorText());
  parser.process(application);
  QStringList files = parser.positionalArguments();
  if (files.size() > 1)
    return fail(WrongUsage, MainWindow::tr("Give at most one file."));
  if (files.empty() && (parser.isSet("stage") || parser.isSet("node") || parser.isSet("focus")))
    return fail(WrongUsage, MainWindow::tr("--stage, --node and --focus need a file."));

  if (parser.isSet("rewrite") && (!parser.isSet("stage") || parser.value("rewrite").toInt() < 1))
    return fail(WrongUsage, MainWindow::tr("--rewrite needs --stage, and a number from 1."));

  QStringList workerOptions;
  std::vector<std::string> plugins;
  for (const char *option : {"load-pass-plugin", "load-dialect-plugin"})
    for (const QString &plugin : parser.values(option)) {
      workerOptions << u"--%1=%2"_s.arg(option, QFileInfo(plugin).absoluteFilePath());
      plugins.push_back(plugin.toStdString());
    }
  protectInputs("plugins", plugins);
  records::Recipe start;
  if (parser.isSet("tool")) {
    records::Tool &tool = *start.mutable_tool();
    tool.set_program(findProgram(parser.value("tool").toStdString()));
    if (tool.program().empty())
      return fail(BadInput, MainWindow::tr("There is no program %1.").arg(parser.value("tool")));
    workerOptions << QString::fromStdString("--tool=" + tool.program());
    tool.set_follows_run_line(!parser.isSet("tool-pipeline"));
    if (parser.isSet("tool-pipeline"))
      useToolPasses(start, toolSteps(parser.value("tool-pipeline").toStdString()));
  } else if (parser.isSet("tool-pipeline")) {
    return fail(WrongUsage, MainWindow::tr("--tool-pipeline needs --tool."));
  }
  // The document does so too, but not for a workspace that fails to open.
  if (parser.isSet("screenshot"))
    protectInputs("argument", {files.value(0).toStdString()});

  MainWindow window(QApplication::applicationFilePath(), workerOptions);
  window.show();
  window.document().openWith(files.value(0), start);
  window.goTo(parser.value("stage"), parser.value(parser.isSet("focus") ? "focus" : "node"),
              parser.value("rewrite").toInt(), parser.isSet("focus"));
  if (parser.isSet("screenshot"))
    takeScreenshot(window, parser.value("screenshot"), !files.empty());
  else
    window.document().offerRecovery();
  return QApplication::exec();
}
