#include "views/frame/Commands.h"

#include <algorithm>

namespace stairwell {

QAction *Commands::add(Menu menu, const QString &name, const QString &text,
                       const QKeySequence &shortcut, QObject *owner, std::function<void()> run) {
  auto *action = new QAction(text, owner);
  action->setObjectName(name);
  action->setShortcut(shortcut);
  if (!shortcut.isEmpty())
    action->setToolTip(
        tr("%1 (%2)").arg(action->toolTip(), shortcut.toString(QKeySequence::NativeText)));
  connect(action, &QAction::triggered, owner, std::move(run));
  list.push_back({menu, action});
  return action;
}

void Commands::addSeparator(Menu menu) {
  auto *separator = new QAction(this);
  separator->setSeparator(true);
  list.push_back({menu, separator});
}

QAction *Commands::find(const QString &name) const {
  auto found = std::ranges::find_if(
      list, [&](const Entry &entry) { return entry.action->objectName() == name; });
  return found == list.end() ? nullptr : found->action;
}

} // namespace stairwell
