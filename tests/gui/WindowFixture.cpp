#include "tests/gui/WindowFixture.h"

#include "app/window/Document.h"
#include "app/window/MainWindow.h"

#include <QRegularExpression>
#include <QSettings>
#include <QTest>

using namespace Qt::StringLiterals;

namespace stairwell {

namespace {

// Before Qt starts: with no session bus it has one launched, which under Xvfb can hang for ever.
[[maybe_unused]] const bool hasNoBus = qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");

} // namespace

WindowFixture::WindowFixture() {
  QCoreApplication::setOrganizationName("stairwell");
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.filePath("settings"));
  QSettings().setValue("window/dark", false);
  restart();
}

WindowFixture::~WindowFixture() = default;

QString WindowFixture::program() {
  return QCoreApplication::applicationDirPath() + "/../../bin/stairwell";
}

void WindowFixture::restart(const QStringList &workerOptions) {
  mainWindow.reset();
  mainWindow = std::make_unique<MainWindow>(program(), workerOptions);
  mainWindow->show();
  mainWindow->activateWindow();
  QVERIFY(QTest::qWaitForWindowActive(mainWindow.get()));
}

void WindowFixture::restartWithFaultyPasses() {
  restart({"--load-pass-plugin=" + QCoreApplication::applicationDirPath() +
           "/../plugins/libfaulty-passes.so"});
}

QMainWindow &WindowFixture::window() { return *mainWindow; }

Workbench &WindowFixture::workbench() { return mainWindow->workbench(); }

void WindowFixture::open(const QString &path) {
  mainWindow->document().open(path);
  settle();
}

QString WindowFixture::write(const QString &name, const QByteArray &content) {
  QFile file(temporaryPath(name));
  if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
    qFatal("Cannot write %s", qPrintable(file.fileName()));
  return file.fileName();
}

QByteArray WindowFixture::contentOf(const QString &path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

qint64 WindowFixture::worker(Lane lane) { return mainWindow->workers().processId(lane); }

QList<qint64> WindowFixture::processIds() {
  QList<qint64> ids{QCoreApplication::applicationPid()};
  for (Lane lane : {Lane::Compile, Lane::Query, Lane::Layout, Lane::Run, Lane::Background})
    if (worker(lane) > 0)
      ids << worker(lane);
  return ids;
}

qint64 WindowFixture::kilobytesOf(qint64 processId, const QString &file, const QString &figure) {
  return QRegularExpression(figure + R"(:\s+(\d+))")
      .match(contentOf(u"/proc/%1/%2"_s.arg(processId).arg(file)))
      .captured(1)
      .toLongLong();
}

void WindowFixture::goTo(const QString &stage) {
  int index = workbench().compilation.findStage(stage);
  QVERIFY2(index >= 0, qPrintable("There is no stage " + stage));
  workbench().selection.setStage(index);
  settle();
}

void WindowFixture::trigger(const QString &name) {
  QAction *action = workbench().commands.find(name);
  QVERIFY2(action && action->isEnabled(), qPrintable(name + " is missing or disabled"));
  action->trigger();
  settle();
}

void WindowFixture::settle() {
  constexpr int patienceMs = 120'000;
  // Twice in a row, since one view's reply may give another work through a queued signal.
  int calm = 0;
  QVERIFY(QTest::qWaitFor([&] { return (calm = mainWindow->isSettled() ? calm + 1 : 0) >= 2; },
                          patienceMs));
}

} // namespace stairwell
