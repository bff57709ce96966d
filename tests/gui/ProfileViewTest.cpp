#include "views/profile/ProfileView.h"
#include "tests/gui/WindowFixture.h"
#include "views/frame/SortedTable.h"
#include "views/frame/Text.h"
#include "views/profile/Timeline.h"

#include <QComboBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLineEdit>
#include <QSignalSpy>
#include <QTest>

using namespace stairwell;

class ProfileViewTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void profilesSelectsAndExports() {
    WindowFixture fixture;
    fixture.open("resources/samples/residual/residual.onnx");
    auto &view = fixture.view<ProfileView>();
    QSignalSpy heat(&view, &ProfileView::heatChanged);
    view.findChild<QComboBox *>("grouping")->setCurrentIndex(0);
    fixture.trigger("profile.start");
    const records::Profile profile = view.profile();
    auto &table = *view.findChild<SortedTable *>();
    QVERIFY(profile.kernels_size() > 3);
    QCOMPARE(table.model()->rowCount(), profile.kernels_size());

    const int slowest = table.itemAt(0);
    QCOMPARE(profile.kernels(slowest).ms(),
             std::ranges::max(profile.kernels(), {}, &records::Profile::Kernel::ms).ms());
    const QString node = QString::fromStdString(profile.kernels(slowest).nodes(0));
    const auto byNode = qvariant_cast<QHash<QString, QList<double>>>(heat.last().first());
    QVERIFY(byNode.value(node).value(0) > 0);

    auto &timeline = *view.findChild<Timeline *>();
    QTest::mouseClick(&timeline, Qt::LeftButton, {},
                      timeline.boxOf(profile.events(slowest)).center().toPoint());
    fixture.goTo("assembly");
    Selection &selection = fixture.workbench().selection;
    QVERIFY(selection.nodes().contains(node));
    QVERIFY(selection.ops().size() > 10);
    QCOMPARE(table.currentIndex().row(), 0);

    view.exportTrace(fixture.temporaryPath("trace.json"));
    fixture.settle();
    QFile trace(fixture.temporaryPath("trace.json"));
    QVERIFY(trace.open(QIODevice::ReadOnly));
    QCOMPARE(QJsonDocument::fromJson(trace.readAll())["traceEvents"].toArray().size(),
             profile.kernels_size());

    records::Recipe plain = fixture.workbench().compilation.recipe();
    plain.set_level(records::Recipe::O0);
    fixture.workbench().compilation.change(plain, "-O0");
    QCOMPARE(table.model()->rowCount(), profile.kernels_size());

    view.findChild<QComboBox *>("grouping")->setCurrentText("By kernel");
    QVERIFY(table.model()->rowCount() < profile.kernels_size());
    view.findChild<QLineEdit *>("kernelFilter")->setText("stem relu");
    QCOMPARE(table.model()->rowCount(), 1);
  }

  void aRowOfASharedKernelSelectsItsOwnLayer() {
    WindowFixture fixture;
    fixture.open("resources/samples/residual/residual.onnx");
    auto &view = fixture.view<ProfileView>();
    view.findChild<QComboBox *>("grouping")->setCurrentIndex(0);
    fixture.trigger("profile.start");
    const records::Profile profile = view.profile();
    auto &table = *view.findChild<SortedTable *>();
    Selection &selection = fixture.workbench().selection;
    QSet<QString> names;
    for (int position = 0; position < profile.kernels_size(); ++position) {
      const records::Profile::Kernel &kernel = profile.kernels(position);
      names << QString::fromStdString(kernel.name());
      Q_EMIT table.itemPicked(position);
      fixture.settle();
      const QStringList own = toStringList(kernel.nodes());
      QVERIFY(!selection.nodes().empty());
      for (const QString &node : selection.nodes())
        QVERIFY2(own.contains(node), qPrintable(node + " is not in " + own.join(", ")));

      // The other way round, from a stage that has tensors.
      fixture.goTo("onnx-fuse");
      selection.pickOps(selection.ops());
      fixture.settle();
      QCOMPARE(toStringList(profile.kernels(table.itemAt(table.currentIndex().row())).nodes()),
               own);
    }
    QVERIFY(names.size() < profile.kernels_size());
  }
};

QTEST_MAIN(ProfileViewTest)
#include "ProfileViewTest.moc"
