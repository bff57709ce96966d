#pragma once

// Stock widgets, set up the way every view wants them.

#include <QLabel>
#include <QToolBar>
#include <QTreeView>
#include <QVBoxLayout>

namespace stairwell {

/// A label that never takes its text for markup, as names from a model must not be.
QLabel *makeLabel(const QString &text = {});
/// A plain label in the theme's dim colour.
QLabel *makeDimLabel(const QString &text = {});
/// For what is wrong with the fields of a dialog. It starts hidden.
QLabel *makeProblemLabel();
/// A bold label, `scale` times the size of other text.
QLabel *makeHeading(const QString &text, qreal scale = 1);

/// The row of small buttons at the top of a view.
QToolBar *makeToolBar();
/// Takes up the spare width of a tool bar.
QWidget *makeStretch();
/// Stacks widgets in `parent` with no margins or gaps.
QVBoxLayout *stack(QWidget *parent, std::initializer_list<QWidget *> widgets);
/// Makes a tree view a flat, read-only list with columns.
void makeFlat(QTreeView *list);
} // namespace stairwell
