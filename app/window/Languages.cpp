#include "app/window/Languages.h"

#include "views/frame/Chooser.h"

#include <QLibraryInfo>
#include <QLocale>
#include <QSettings>
#include <QTranslator>

namespace stairwell {
namespace {

constexpr char languageSetting[] = "language";

bool load(const QLocale &locale, const QString &name, const QString &folder) {
  auto *translator = new QTranslator(QCoreApplication::instance());
  return translator->load(locale, name, "_", folder) &&
         QCoreApplication::installTranslator(translator);
}

} // namespace

void Languages::install() {
  QString chosen = QSettings().value(languageSetting).toString();
  QLocale locale = chosen.isEmpty() ? QLocale::system() : QLocale(chosen);
  // In German, 27.894 is many thousands.
  QLocale::setDefault(locale);
  if (load(locale, "stairwell", ":/i18n"))
    load(locale, "qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
  else
    load(QLocale::English, "stairwell", ":/i18n");
}

void Languages::choose(QWidget *parent, const std::function<void(const QString &)> &say) {
  QString byMachine = tr("machine-translated");
  new Chooser(
      parent, tr("Language from the next start on"),
      {{tr("The system's"), {}}, {"English", {}}, {"Deutsch", byMachine}, {"简体中文", byMachine}},
      [say](int position) {
        const QString chosen = QStringList{"", "en", "de", "zh_CN"}[position];
        QSettings().setValue(languageSetting, chosen);
        const char *hint = QT_TR_NOOP("Stairwell will be in this language when you next start it.");
        QTranslator translator;
        const QString own = translator.load(chosen.isEmpty() ? QLocale::system() : QLocale(chosen),
                                            "stairwell", "_", ":/i18n")
                                ? translator.translate("stairwell::Languages", hint)
                                : QString();
        say(own.isEmpty() ? hint : own);
      });
}

} // namespace stairwell
