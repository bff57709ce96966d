#pragma once

// What a user does with the parts of the window, and what they then see.

#include "tests/gui/WindowFixture.h"
#include "views/frame/Banner.h"
#include "views/frame/Chooser.h"
#include "views/ir/CodeEditor.h"
#include "views/ir/IrView.h"
#include "views/pipeline/PipelineView.h"

#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QTest>
#include <QTreeView>

namespace stairwell {

constexpr const char *digitsSample = "resources/samples/digits/digits.onnx";

/// `cse` removes %second, and nothing else changes until it is lowered to LLVM.
constexpr const char *repeatedSum = R"(func.func @twice(%in: memref<4xf32>, %out: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %in[%i] : memref<4xf32>
    %first = arith.addf %x, %x : f32
    %second = arith.addf %x, %x : f32
    %product = arith.mulf %first, %second : f32
    affine.store %product, %out[%i] : memref<4xf32>
  }
  return
}
)";

/// Shows the text if it lacks the words.
#define VERIFY_CONTAINS(text, words) QVERIFY2(QString(text).contains(words), qPrintable(text))

class User : public WindowFixture {
public:
  Compilation &compilation() { return workbench().compilation; }
  Selection &selection() { return workbench().selection; }
  QString currentPass() { return QString::fromStdString(selection().stage()->pass()); }
  CodePane &pane(Side side = Right) { return window().findChild<IrView *>()->pane(side); }
  QString text(Side side = Right) {
    return pane(side).listing() ? QString::fromStdString(pane(side).listing()->record().text())
                                : QString();
  }
  QString fault(const char *name = "fault") { return banner(name).message(); }
  QTreeView &pipelineList() { return *view<PipelineView>().findChild<QTreeView *>(); }
  Banner &banner(const char *name) { return *window().findChild<Banner *>(name); }

  QStringList passes() {
    QStringList names;
    for (const records::Stage &stage : compilation().stages())
      if (stage.has_step())
        names << QString::fromStdString(stage.pass());
    return names;
  }

  void press(const char *keys) {
    // With no window manager, nothing else gives the focus back after a dialog.
    window().activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window()));
    QTest::keySequence(&window(), QKeySequence(keys));
    settle();
  }

  void pressButton(QWidget &within, int position = 0) {
    QTest::mouseClick(within.findChildren<QPushButton *>().at(position), Qt::LeftButton);
    settle();
  }

  /// Of the first occurrence of `words`.
  TextPosition find(const QString &words, Side side = Right) {
    QString all = text(side);
    qsizetype at = all.indexOf(words);
    if (at < 0)
      qFatal("\"%s\" is not in:\n%s", qPrintable(words), qPrintable(all));
    QString before = all.left(at);
    return {int(before.count('\n')), int(at - before.lastIndexOf('\n') - 1)};
  }

  void click(const QString &words, Side side = Right, Qt::KeyboardModifiers modifiers = {}) {
    TextPosition position = find(words, side);
    pane(side).bringIntoSight(position);
    QTest::mouseClick(pane(side).viewport(), Qt::LeftButton, modifiers,
                      pane(side).pointOf(position));
    settle();
  }

  QString selectedLines(Side side = Right) {
    QStringList lines;
    for (int line : pane(side).selectedLines())
      lines << QString::fromUtf8(pane(side).listing()->line(line));
    return lines.join('\n');
  }

  /// Runs an action that opens a Chooser, types into it and presses Enter.
  void choose(const char *action, const QString &typed) {
    trigger(action);
    auto *field = window().findChildren<Chooser *>().last()->findChild<QLineEdit *>();
    field->setText(typed);
    QTest::keyClick(field, Qt::Key_Return);
    settle();
  }

  /// The newest dialog of that class.
  template <typename Dialog>
  Dialog &dialog() {
    return *window().findChildren<Dialog *>().last();
  }

  /// It does not wait for the compile.
  void typePipeline(const QString &passList) {
    trigger("pipeline.text");
    auto *open = static_cast<QDialog *>(QApplication::activeModalWidget());
    open->findChild<QPlainTextEdit *>()->setPlainText(passList);
    open->accept();
  }

  void setPipeline(const QString &passList) {
    typePipeline(passList);
    settle();
  }

  /// Opens the editor if it is not open, and types `replacement` over `words`.
  void retype(const QString &words, const QString &replacement) {
    auto *editor = window().findChild<CodeEditor *>();
    if (!editor->isVisible())
      trigger("ir.edit");
    editor->moveCursor(QTextCursor::Start);
    QVERIFY(editor->find(words));
    QTest::keyClicks(editor, replacement);
    settle();
  }

  /// Answers the message box that the next action opens.
  void willAnswer(QMessageBox::StandardButton button) {
    QTimer::singleShot(0, &window(), [button] {
      auto *box = qobject_cast<QMessageBox *>(QApplication::activeModalWidget());
      QVERIFY(box);
      box->button(button)->click();
    });
  }
};

} // namespace stairwell
