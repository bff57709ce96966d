#include "compiler_core/engine/GivenSchedules.h"

#include "compiler_core/kernel/ir/Steering.h"
#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/support/ir/Tokens.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

#include <map>

using namespace mlir;

namespace stairwell {

llvm::Error attachSteering(const records::Steering &steering, ModuleOp module) {
  Builder builder(module);
  if (!steering.unfused().empty()) {
    llvm::StringSet<> nodes;
    module->walk([&](Operation *op) { nodes.insert_range(nodeNames(op->getLoc())); });
    for (const std::string &node : steering.unfused())
      if (!nodes.contains(node))
        emitWarning(builder.getUnknownLoc())
            << "there is no node '" << node << "' to keep from being fused";
    module->setAttr(kernel::unfusedAttrName,
                    builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(steering.unfused())));
  }
  if (steering.schedules().empty())
    return llvm::Error::success();
  NamedAttrList overrides(module->getAttrOfType<DictionaryAttr>(kernel::overridesAttrName));
  for (const auto &[key, text] : steering.schedules()) {
    llvm::Expected<kernel::ScheduleAttr> schedule =
        key.empty() ? badInput("a key cannot be empty")
                    : kernel::parseSchedule(text, *module.getContext());
    if (!schedule)
      return withPlace("the schedule for '" + key + "'", schedule.takeError());
    overrides.set(key, *schedule);
  }
  module->setAttr(kernel::overridesAttrName, overrides.getDictionary(module.getContext()));
  const krnl::Target target = krnl::Target::of(module);
  if (!steering.cpu().empty() && steering.cpu() != target.cpu)
    emitWarning(builder.getUnknownLoc()) << "the given schedules were made for another CPU, "
                                         << steering.cpu() << ", and may be slow on " << target.cpu;
  if (steering.threads() > 0 && steering.threads() != target.threads)
    emitWarning(builder.getUnknownLoc())
        << "the given schedules were made for --threads " << steering.threads()
        << ", and may be slow with " << target.threads;
  return llvm::Error::success();
}

llvm::Expected<records::Steering> readSteering(StringRef file) {
  auto bytes = readFile(file);
  if (!bytes)
    return bytes.takeError();
  llvm::Expected<StringRef> text = asText((*bytes)->getBuffer());
  if (text && findTooDeepNesting(*text))
    return badInput("{0}: its brackets are nested too deeply", file);
  llvm::Expected<llvm::json::Value> json = text ? llvm::json::parse(*text) : text.takeError();
  if (!json)
    return withPlace(file + " is not JSON", json.takeError());
  records::Steering steering;
  std::map<std::string, std::string> schedules;
  std::vector<std::string> unfused;
  int threads = 0;
  llvm::json::Path::Root root("file");
  llvm::json::ObjectMapper fields(*json, root);
  if (!fields || !fields.map("schedules", schedules) || !fields.mapOptional("unfused", unfused) ||
      !fields.mapOptional("model", *steering.mutable_model()) ||
      !fields.mapOptional("cpu", *steering.mutable_cpu()) ||
      !fields.mapOptional("threads", threads))
    return withPlace(file + " is not a file of schedules", root.getError());
  steering.mutable_schedules()->insert(schedules.begin(), schedules.end());
  steering.mutable_unfused()->Add(unfused.begin(), unfused.end());
  steering.set_threads(threads);
  return steering;
}

llvm::Error saveSteering(const records::Steering &steering, StringRef file) {
  llvm::json::Object schedules;
  for (const auto &[key, text] : steering.schedules())
    schedules[key] = text;
  llvm::json::Object all{{"model", steering.model()},
                         {"cpu", steering.cpu()},
                         {"threads", steering.threads()},
                         {"schedules", std::move(schedules)}};
  if (!steering.unfused().empty())
    all["unfused"] = llvm::json::Array(steering.unfused());
  const llvm::json::Value json = std::move(all);
  return writeFile(file, [&](raw_ostream &out) { out << llvm::formatv("{0:2}\n", json); });
}

} // namespace stairwell
