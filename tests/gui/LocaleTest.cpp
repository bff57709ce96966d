// Started in a real German locale, where the C library too writes and reads 0,5.

#include "tests/gui/User.h"
#include "views/graph/GraphView.h"
#include "views/memory/MemoryView.h"
#include "views/run/RunView.h"

#include <QDir>

#include <algorithm>
#include <clocale>

using namespace stairwell;

class LocaleTest : public QObject {
  Q_OBJECT

  User user;

  /// What a run of the sample at that path shows and saves.
  QMap<QString, QByteArray> resultsFor(const QString &model) {
    user.open(model);
    user.goTo("0");
    QMap<QString, QByteArray> results{{"text", user.text().toUtf8()}};
    auto save = [&](auto &view, auto write, const QString &name) {
      QString path = QFileInfo(model).dir().filePath(name);
      std::invoke(write, view, path);
      user.settle();
      results[name] = User::contentOf(path);
    };
    for (const char *name : {"Graph.SVG", "Graph.DOT"})
      save(user.view<GraphView>(), &GraphView::exportTo, name);
    // Graphviz writes clusters in the order of their addresses.
    QByteArrayList lines = results["Graph.SVG"].split('\n');
    std::ranges::sort(lines);
    results["Graph.SVG"] = lines.join('\n');
    save(user.view<MemoryView>(), &MemoryView::exportTo, "Pool.CSV");
    user.trigger("run.run");
    for (const char *name : {"Scores.CSV", "Scores.NPY"})
      save(user.view<RunView>(), &RunView::saveTensor, name);
    return results;
  }

  /// Returns the path of the model's copy.
  QString copySample(const QString &folderName, const QString &modelName) {
    QDir folder(user.temporaryPath(folderName));
    folder.mkpath(".");
    QFile::copy("resources/samples/residual/residual.onnx", folder.filePath(modelName));
    return folder.filePath(modelName);
  }

private Q_SLOTS:
  void resultsAreThoseOfThePlainLocale() {
    QCOMPARE(std::localeconv()->decimal_point, ",");
    QCOMPARE(QLocale().decimalPoint(), ",");
    const auto german = resultsFor(copySample("Größe 模型", "Mein Модель.ONNX"));
    VERIFY_CONTAINS(QString::fromUtf8(german["Graph.SVG"]), "<svg");
    QVERIFY(german["Scores.NPY"].startsWith("\x93NUMPY"));

    qputenv("LC_ALL", "C.UTF-8");
    QVERIFY(std::setlocale(LC_ALL, ""));
    QLocale::setDefault(QLocale::c());
    user.restart();
    const auto plain = resultsFor(copySample("plain", "model.onnx"));
    for (const QString &name : plain.keys()) {
      QVERIFY2(!plain[name].isEmpty(), qPrintable(name));
      QVERIFY2(german[name] == plain[name], qPrintable(name));
    }
  }
};

QTEST_MAIN(LocaleTest)
#include "LocaleTest.moc"
