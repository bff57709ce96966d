#pragma once

// The three ways to a command besides its shortcut.

class QMainWindow;
class QToolBar;

namespace stairwell {

class Commands;
class Document;
class FocusControls;
class RecipeControls;

void addMenus(QMainWindow &window, const Commands &commands, Document &document);
QToolBar *addMainToolBar(QMainWindow &window, const Commands &commands,
                         RecipeControls &recipeControls, FocusControls &focusControls);
void showCommandPalette(QMainWindow &window, const Commands &commands);

} // namespace stairwell
