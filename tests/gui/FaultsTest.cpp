// Whatever crashes, hangs or fills up, the window stays usable, keeps the work, and says where.

#include "app/window/Document.h"
#include "app/window/MainWindow.h"
#include "tests/gui/User.h"
#include "views/export/ExportDialog.h"
#include "views/graph/GraphView.h"
#include "views/memory/MemoryView.h"
#include "views/run/RunView.h"

#include <QComboBox>
#include <QLabel>
#include <QProcess>
#include <QSettings>

#include <csignal>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace Qt::StringLiterals;

using namespace stairwell;
using State = Compilation::State;

namespace {

constexpr int patienceMs = 120'000;
constexpr const char *loopHead = "affine.for %arg2 = 0 to 4 {";
constexpr const char *endlessLoopHead =
    "affine.for %forever = 0 to 4000000000000000000 { %x = affine.load %arg1[0] : memref<4xf32> "
    "%y = arith.mulf %x, %x : f32 affine.store %y, %arg1[0] : memref<4xf32> } "
    "affine.for %arg2 = 0 to 4 {";

bool isAlive(qint64 processId) { return User::kilobytesOf(processId, "status", "VmSize") > 0; }

qint64 ticksUsedBy(qint64 processId) {
  constexpr int userTimeField = 13;
  return User::contentOf(u"/proc/%1/stat"_s.arg(processId))
      .split(' ')
      .value(userTimeField)
      .toLongLong();
}

/// Opens the sum, and applies an edit of its input.
void openEditedSum(User &user, const QString &words = "mulf", const QString &replacement = "divf") {
  user.open(user.write("sum.mlir", repeatedSum));
  user.retype(words, replacement);
  user.trigger("edit.apply");
}

void runUntilInTheLoop(User &user) {
  auto *status = user.view<RunView>().findChild<QLabel *>("run.status");
  user.workbench().commands.find("run.run")->trigger();
  QTRY_COMPARE_WITH_TIMEOUT(status->text(), "running the model", patienceMs);
  qint64 ticks = ticksUsedBy(user.worker(Lane::Run));
  QTRY_VERIFY_WITH_TIMEOUT(ticksUsedBy(user.worker(Lane::Run)) > ticks + 5, patienceMs);
}

/// The `main` of an application that has unsaved work and an endless run. It prints the ids of its
/// processes, and waits to be killed.
int workUntilKilled(const QString &settings) {
  User user;
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings);
  user.restart();
  openEditedSum(user, loopHead, endlessLoopHead);
  runUntilInTheLoop(user);
  user.workbench().commands.find("ir.edit")->trigger();
  auto *editor = user.window().findChild<CodeEditor *>();
  if (!QTest::qWaitFor([&] { return !editor->isLoading(); }, patienceMs))
    return 1;
  QTest::keyClicks(editor, "unfinished thought");
  for (qint64 id : user.processIds())
    std::printf("%lld ", id);
  std::puts("");
  std::fflush(stdout);
  return QApplication::exec();
}

/// Root may write anywhere. This program and its workers give that up, to be refused as users are.
void obeyPermissions() {
  prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, 2> rights{};
  syscall(SYS_capget, &header, rights.data());
  rights[0].effective &= ~CAP_TO_MASK(CAP_DAC_OVERRIDE);
  syscall(SYS_capset, &header, rights.data());
}

/// While it lives, a file in the folder cannot be replaced.
class Obstacle {
public:
  enum Kind { FullDisk, NoPermission };

  Obstacle(Kind kind, QString folder, qint64 writer) : folder(std::move(folder)), writer(writer) {
    prlimit(writer, RLIMIT_FSIZE, nullptr, &before);
    const rlimit little{64, before.rlim_max};
    if (kind == FullDisk)
      prlimit(writer, RLIMIT_FSIZE, &little, nullptr);
    else
      QFile::setPermissions(this->folder, QFile::ReadOwner | QFile::ExeOwner);
  }

  ~Obstacle() {
    prlimit(writer, RLIMIT_FSIZE, &before, nullptr);
    QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
  }

private:
  QString folder;
  qint64 writer;
  rlimit before{};
};

} // namespace

class FaultsTest : public QObject {
  Q_OBJECT

  std::unique_ptr<User> user;

  bool killWorker(Lane lane) {
    qint64 processId = user->worker(lane);
    return processId > 0 && kill(processId, SIGKILL) == 0;
  }

  void waitForFirstStage() {
    QEventLoop loop;
    connect(&user->selection(), &Selection::stageChanged, &loop, &QEventLoop::quit);
    loop.exec();
  }

  /// The edit and the stage after it can still be read, and other passes follow them.
  void verifyWorkIsKept() {
    QCOMPARE(user->passes(), (QStringList{"edit", "cse"}));
    user->goTo("cse");
    VERIFY_CONTAINS(user->text(), "arith.divf");
    user->setPipeline("cse,lower-affine");
    QCOMPARE(user->compilation().state(), State::Finished);
    user->goTo("lower-affine");
    VERIFY_CONTAINS(user->text(), "arith.divf");
    QCOMPARE(user->fault(), "");
  }

  void addObstacleRows(const QStringList &files) {
    QTest::addColumn<int>("kind");
    QTest::addColumn<QString>("file");
    for (const QString &file : files) {
      QTest::addRow("full disk, %s", qPrintable(file)) << int{Obstacle::FullDisk} << file;
      QTest::addRow("no permission, %s", qPrintable(file)) << int{Obstacle::NoPermission} << file;
    }
  }

  /// Has `replace` try to write over the row's file, which must stay as it was, with nothing
  /// beside.
  void verifyOldFileIsKept(qint64 writer, const std::function<void(const QString &)> &replace) {
    QFETCH(int, kind);
    QFETCH(QString, file);
    QDir folder(user->temporaryPath("out"));
    QVERIFY(folder.mkpath("."));
    QString path = user->write("out/" + file, "the old content");
    {
      Obstacle obstacle(Obstacle::Kind(kind), folder.path(), writer);
      replace(path);
      user->settle();
    }
    QCOMPARE(User::contentOf(path), "the old content");
    QCOMPARE(folder.entryList(QDir::Files | QDir::Hidden), QStringList{file});
  }

private Q_SLOTS:
  void init() {
    user = std::make_unique<User>();
    user->restartWithFaultyPasses();
  }
  void cleanup() { user.reset(); }

  void survivesAKilledWorker() {
    user->application().document().open(digitsSample);
    waitForFirstStage();
    QVERIFY(killWorker(Lane::Compile));
    user->settle();
    QCOMPARE(user->compilation().state(), State::Failed);
    QVERIFY(user->banner("fault").message().contains("ended unexpectedly"));
    QVERIFY(user->text().contains("onnx.Conv"));

    QVERIFY(killWorker(Lane::Query));
    QTRY_COMPARE(user->worker(Lane::Query), 0);
    user->pressButton(user->banner("fault"));
    QCOMPARE(user->compilation().state(), State::Finished);
    user->goTo("assembly");
    QVERIFY(user->text().contains(".globl"));
  }

  void cancelsAndResumes() {
    user->application().document().open(digitsSample);
    waitForFirstStage();
    user->trigger("compile.cancel");
    QCOMPARE(user->compilation().state(), State::Cancelled);
    QCOMPARE(user->compilation().findStage("assembly"), -1);
    QVERIFY(user->text().contains("onnx.Conv"));
    user->trigger("compile.resume");
    QVERIFY(user->compilation().findStage("assembly") > 0);
  }

  void namesAPassThatCrashes() {
    openEditedSum(*user);
    user->setPipeline("cse,fault-crash,lower-affine");
    VERIFY_CONTAINS(user->fault(), "in pass fault-crash");
    verifyWorkIsKept();
  }

  void namesAPassThatRunsOutOfMemory() {
    openEditedSum(*user);
    qint64 compiler = user->worker(Lane::Compile);
    rlim_t bytes = (User::kilobytesOf(compiler, "status", "VmSize") << 10) + (rlim_t{1} << 30);
    const rlimit limit{bytes, bytes};
    QCOMPARE(prlimit(compiler, RLIMIT_AS, &limit, nullptr), 0);
    user->setPipeline("cse,fault-hoard");
    VERIFY_CONTAINS(user->fault(), "in pass fault-hoard: out of memory");
    verifyWorkIsKept();
  }

  void cancelsAPassThatNeverEnds() {
    openEditedSum(*user);
    user->typePipeline("cse,fault-hang");
    QTRY_COMPARE_WITH_TIMEOUT(user->compilation().activity(), "pass fault-hang", patienceMs);
    user->selection().setStage(2);
    QTRY_VERIFY_WITH_TIMEOUT(user->text().count("addf") == 1, patienceMs);
    qint64 compiler = user->worker(Lane::Compile);
    user->trigger("compile.cancel");
    VERIFY_CONTAINS(user->fault(), "pass fault-hang");
    QTRY_VERIFY_WITH_TIMEOUT(!isAlive(compiler), patienceMs);
    verifyWorkIsKept();
  }

  void namesAKernelThatFaults() {
    openEditedSum(*user, "%arg1[%arg2]", "%arg1[%arg2 + 35184372088832]");
    user->trigger("run.run");
    VERIFY_CONTAINS(user->fault("run.fault"), QRegularExpression("unexpectedly in kernel .*twice"));
    QCOMPARE(user->compilation().state(), State::Finished);
    VERIFY_CONTAINS(user->text(), "35184372088832");
    user->trigger("edit.undo");
    user->trigger("run.run");
    QCOMPARE(user->fault("run.fault"), "");
  }

  void stopsALoopThatNeverEnds() {
    openEditedSum(*user, loopHead, endlessLoopHead);
    runUntilInTheLoop(*user);
    user->selection().setStage(user->compilation().findStage("lower-affine"));
    QTRY_VERIFY_WITH_TIMEOUT(user->text().contains("scf.for"), patienceMs);
    qint64 runner = user->worker(Lane::Run);
    user->trigger("run.cancel");
    VERIFY_CONTAINS(user->fault("run.fault"), QRegularExpression("^Stopped in kernel .*twice"));
    QVERIFY(!isAlive(runner));
    QVERIFY(user->passes().contains("edit"));
    user->trigger("edit.undo");
    user->trigger("run.run");
    QCOMPARE(user->fault("run.fault"), "");
  }

  void givesUpALayoutThatHangs() {
    openEditedSum(*user);
    auto &graph = user->view<GraphView>();
    auto *placeholder = graph.findChild<Placeholder *>();
    QCOMPARE(kill(user->worker(Lane::Layout), SIGSTOP), 0);
    user->selection().setStage(user->compilation().findStage("lower-affine"));
    QTRY_VERIFY_WITH_TIMEOUT(user->text().contains("scf.for"), patienceMs);
    QTRY_VERIFY_WITH_TIMEOUT(placeholder->message().startsWith("Laying out"), patienceMs);

    auto *deadline = graph.findChild<QTimer *>("graph.deadline");
    QVERIFY(deadline->isActive());
    deadline->setInterval(0);
    user->settle();
    deadline->setInterval(patienceMs);
    VERIFY_CONTAINS(user->fault("graph.fault"), "The layout took too long");
    VERIFY_CONTAINS(user->text(), "arith.divf");
    user->pressButton(user->banner("graph.fault"));
    QCOMPARE(placeholder->message(), "");
    QCOMPARE(graph.scene().nodes().graph().stage(), user->selection().stage()->key());
  }

  void cleansUpAfterAKilledApplicationAndOffersItsWork() {
    QDir temporary(user->temporaryPath("tmp"));
    QVERIFY(temporary.mkpath("."));
    auto restore = qScopeGuard([before = QDir::tempPath()] { qputenv("TMPDIR", before.toUtf8()); });
    qputenv("TMPDIR", temporary.path().toUtf8());
    QProcess other;
    other.start(QApplication::applicationFilePath(),
                {"--work-until-killed", user->temporaryPath("settings")});
    QTRY_VERIFY_WITH_TIMEOUT(other.canReadLine(), patienceMs);
    QByteArrayList processes = other.readLine().trimmed().split(' ');
    QCOMPARE(processes.size(), 6);
    QDir unsaved(user->temporaryPath("settings/stairwell/unsaved"));
    auto kept = [&] {
      return unsaved.filePath(unsaved.entryList({"*.stairwell"}).value(0, "none"));
    };
    QTRY_VERIFY_WITH_TIMEOUT(User::contentOf(kept()).contains("unfinished thought"), patienceMs);
    auto stores = [&] { return temporary.entryList({"stairwell-stages-*"}, QDir::Dirs); };
    QTRY_COMPARE(stores().size(), 1);
    QString store = stores().front();

    // While it lives, all is its own.
    user->restart();
    user->application().document().offerRecovery();
    QThreadPool::globalInstance()->waitForDone();
    QVERIFY(user->banner("offer").isHidden());
    QVERIFY(stores().contains(store));

    other.kill();
    QVERIFY(other.waitForFinished());
    for (const QByteArray &id : processes)
      QTRY_VERIFY_WITH_TIMEOUT(!isAlive(id.toLongLong()), patienceMs);
    user->restart();
    QTRY_VERIFY_WITH_TIMEOUT(temporary.entryList({store + '*'}).empty(), patienceMs);

    QVERIFY(QFile::copy(kept(), unsaved.filePath("second.stairwell")));
    user->application().document().offerRecovery();
    user->pressButton(user->banner("offer"), /*Discard*/ 1);
    QCOMPARE(unsaved.entryList({"*.stairwell"}).size(), 1);
    user->pressButton(user->banner("offer"));
    QVERIFY(user->window().isWindowModified());
    user->goTo("0");
    user->trigger("ir.edit");
    QString draft = user->window().findChild<CodeEditor *>()->toPlainText();
    VERIFY_CONTAINS(draft, "unfinished thought");
    VERIFY_CONTAINS(draft, "4000000000000000000");
  }

  void keepsTheOldWorkspace_data() { addObstacleRows({"work.stairwell"}); }

  void keepsTheOldWorkspace() {
    openEditedSum(*user);
    verifyOldFileIsKept(getpid(),
                        [&](const QString &path) { user->application().document().saveAs(path); });
    VERIFY_CONTAINS(user->fault(), "work.stairwell");
    QVERIFY(user->window().isWindowModified());
  }

  void keepsTheOldPicture_data() { addObstacleRows({"pool.svg", "pool.png"}); }

  void keepsTheOldPicture() {
    user->open(digitsSample);
    auto &memory = user->view<MemoryView>();
    verifyOldFileIsKept(getpid(), [&](const QString &path) { memory.exportTo(path); });
    VERIFY_CONTAINS(user->fault("memoryProblem"), "out/pool.");
  }

  void anExportSparesTheOpenFileAndItsWorkspace() {
    openEditedSum(*user);
    const QString workspace = user->temporaryPath("spared.stairwell");
    for (int save = 0; save < 2; ++save)
      QVERIFY(user->application().document().saveAs(workspace));
    for (const QString &input :
         {QString::fromStdString(user->compilation().recipe().file()), workspace}) {
      const QByteArray before = WindowFixture::contentOf(input);
      const QString link = input + ".link.mlir";
      QVERIFY(QFile::link(input, link));
      user->trigger("file.export");
      auto &dialog = user->dialog<ExportDialog>();
      dialog.findChild<QComboBox *>("format")->setCurrentText("MLIR text");
      dialog.findChild<QLineEdit *>("path")->setText(link);
      user->willAnswer(QMessageBox::Yes);
      dialog.accept();
      user->settle();
      VERIFY_CONTAINS(dialog.findChild<QLabel *>("problem")->text(), "input");
      QCOMPARE(WindowFixture::contentOf(input), before);
      dialog.reject();
      QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
  }

  void keepsTheOldExport_data() { addObstacleRows({"sum.mlir", "sum.o", "sum.so"}); }

  void keepsTheOldExport() {
    const QHash<QString, QString> formats{
        {"sum.mlir", "MLIR text"}, {"sum.o", "Object file"}, {"sum.so", "Shared library"}};
    QFETCH(QString, file);
    openEditedSum(*user);
    user->trigger("file.export");
    auto &dialog = user->dialog<ExportDialog>();
    dialog.findChild<QComboBox *>("format")->setCurrentText(formats[file]);
    verifyOldFileIsKept(user->worker(Lane::Background), [&](const QString &path) {
      dialog.findChild<QLineEdit *>("path")->setText(path);
      user->willAnswer(QMessageBox::Yes);
      dialog.accept();
    });
    QString problem = dialog.findChild<QLabel *>("problem")->text();
    VERIFY_CONTAINS(problem,
                    QRegularExpression("Permission denied|File too large|File size limit"));
  }
};

int main(int argc, char **argv) {
  obeyPermissions();
  // So that a write past the limit fails, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  QApplication application(argc, argv);
  if (QApplication::arguments().value(1) == "--work-until-killed")
    return workUntilKilled(QApplication::arguments().value(2));
  FaultsTest test;
  return QTest::qExec(&test, argc, argv);
}

#include "FaultsTest.moc"
