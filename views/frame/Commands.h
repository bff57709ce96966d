#pragma once

#include <QAction>
#include <QKeySequence>

#include <functional>

namespace stairwell {

enum class Menu { File, Edit, View, Go, Pipeline, Graph, Memory, Run, Help };

/// Every action of the application. The window builds its menus and the command palette from it.
class Commands : public QObject {
  Q_OBJECT

public:
  struct Entry {
    Menu menu;
    QAction *action;
  };

  /// Makes an action that belongs to `owner`. `name`, such as "graph.fit", is its object name, by
  /// which tests find it. The shortcut holds in the whole window; a test rejects any used twice.
  QAction *add(Menu menu, const QString &name, const QString &text, const QKeySequence &shortcut,
               QObject *owner, std::function<void()> run);
  void addSeparator(Menu menu);

  const std::vector<Entry> &entries() const { return list; }
  /// Null if there is none.
  QAction *find(const QString &name) const;

private:
  std::vector<Entry> list;
};

} // namespace stairwell
