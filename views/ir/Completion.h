#pragma once

#include <QCompleter>
#include <QStringListModel>

class QPlainTextEdit;

namespace stairwell {

/// Offers the names of ops, and of the values and symbols in an editor, as the user types.
class Completion : public QObject {
  Q_OBJECT

public:
  explicit Completion(QPlainTextEdit &editor);

  void setOpNames(QStringList names) { opNames = std::move(names); }
  bool hasOpNames() const { return !opNames.empty(); }
  /// After a typed character it waits for the start of a name; `isAsked`, it offers what there is.
  void offer(bool isAsked);
  void close();
  /// Whether the list is open, and this key is for it.
  bool takes(int key) const;

private:
  QString wordAtCursor() const;
  QStringList namesInText(QChar sigil) const;

  QPlainTextEdit &editor;
  QStringList opNames;
  QStringListModel names;
  QCompleter completer{&names};
};

} // namespace stairwell
