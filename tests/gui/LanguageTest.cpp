#include "app/window/Languages.h"
#include "app/window/MainWindow.h"

#include <QSettings>
#include <QTemporaryDir>
#include <QTest>
#include <QTranslator>

using namespace stairwell;

class LanguageTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void initTestCase() {
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
  }

  void cleanup() { qDeleteAll(QCoreApplication::instance()->findChildren<QTranslator *>()); }

  void followsTheSetting_data() {
    QTest::addColumn<QString>("language");
    QTest::addColumn<QString>("quit");
    QTest::addColumn<QString>("oneNode");
    QTest::newRow("German") << "de" << "&Beenden" << "1 Knoten";
    QTest::newRow("Chinese") << "zh_CN" << "退出(&Q)" << "1 个节点";
    QTest::newRow("one with no catalogue") << "fi" << "&Quit" << "1 node";
  }

  void followsTheSetting() {
    QFETCH(QString, language);
    QSettings().setValue("language", language);
    Languages::install();
    QTEST(MainWindow::tr("&Quit"), "quit");
    QTEST(QCoreApplication::translate("stairwell::GraphScene", "%n node(s)", nullptr, 1),
          "oneNode");
  }

private:
  QTemporaryDir settings;
};

QTEST_GUILESS_MAIN(LanguageTest)
#include "LanguageTest.moc"
