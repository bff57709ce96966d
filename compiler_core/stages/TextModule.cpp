#include "compiler_core/stages/TextModule.h"

#include "compiler_core/frontends/foreign/text/Locations.h"
#include "compiler_core/frontends/foreign/text/SketchModule.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/frontends/stablehlo/Converter.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace stairwell {

namespace {

Location locationOf(const SourcePlace &place, MLIRContext *context) {
  Location where =
      place.line > 0 ? Location(FileLineColLoc::get(context, place.file, place.line, place.column))
                     : UnknownLoc::get(context);
  return place.name.empty() ? where
                            : Location(NameLoc::get(StringAttr::get(context, place.name), where));
}

/// Each op's location is its line in the text. Moves that to `lines`, and gives it its real one.
TextModule locate(OwnedModule module, const Sketch &sketch, const records::ToolTrace &trace) {
  TextModule result{.module = std::move(module), .hasOwnLocations = !sketch.locations.empty()};
  MLIRContext *context = &result.module.context();
  DenseMap<int32_t, const Sketch::Op *> byLine;
  for (const Sketch::Op &op : sketch.ops)
    byLine.try_emplace(op.firstLine, &op);
  LocationReader reader(sketch);
  auto placesAt = [&](int32_t line, const Sketch::Op *op) {
    SmallVector<SourcePlace, 1> places = op ? reader.placesOf(*op) : SmallVector<SourcePlace, 1>();
    auto traced = llvm::lower_bound(trace.lines(), line);
    if (traced != trace.lines().end() && *traced == line)
      if (int32_t position = trace.place_of(traced - trace.lines().begin()); position >= 0) {
        const records::ToolTrace::Place &place = trace.places(position);
        places = {{place.name(), place.file(), place.line(), place.column()}};
      }
    return places;
  };

  DenseMap<Operation *, Location> placesInText;
  result.module.get()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
    // An implicit op has the place of the op that holds it.
    auto around = placesInText.find(op->getParentOp());
    const bool isImplicit = around != placesInText.end() && around->second == op->getLoc();
    const int32_t line = place && !isImplicit ? static_cast<int32_t>(place.getLine()) - 1 : -1;
    const Sketch::Op *sketched = line < 0 ? nullptr : byLine.lookup(line);
    result.lines.emplace_back(line, sketched ? sketched->lastLine : line);
    if (op->getNumRegions() > 0)
      placesInText.try_emplace(op, op->getLoc());

    auto parts = llvm::map_to_vector(placesAt(line, sketched), [&](const SourcePlace &each) {
      return locationOf(each, context);
    });
    if (!parts.empty())
      op->setLoc(FusedLoc::get(context, parts));
    else if (line < 0 && op->getParentOp())
      op->setLoc(op->getParentOp()->getLoc());
    else if (auto named = dyn_cast<NameLoc>(op->getLoc()))
      op->setLoc(NameLoc::get(named.getName()));
    else
      op->setLoc(UnknownLoc::get(context));
  });
  return result;
}

/// JAX gives the names of a function's arguments as their locations.
void nameArguments(ModuleOp module, const Sketch &sketch) {
  LocationReader reader(sketch);
  for (const Sketch::Op &op : sketch.ops) {
    auto function = op.symbol.empty() || op.regions.empty() || op.regions[0].empty()
                        ? nullptr
                        : module.lookupSymbol<func::FuncOp>(op.symbol);
    if (!function || !function.isPublic() || op.regions[0][0].ops.empty())
      continue;
    const char *body = sketch.ops[op.regions[0][0].ops[0]].name.data();
    SetVector<StringRef> names;
    for (StringRef location : sketch.locations)
      if (location.data() > op.symbol.data() && location.data() < body)
        for (const SourcePlace &place : reader.placesIn(location))
          if (!place.name.empty())
            names.insert(place.name);
    if (names.size() == function.getNumArguments())
      for (auto [position, name] : llvm::enumerate(names))
        function.setArgAttr(position, "onnx.name", StringAttr::get(module.getContext(), name));
  }
}

} // namespace

llvm::Expected<TextModule> parseStageText(StringRef text, const records::ToolTrace &trace) {
  const Sketch sketch = Sketch::of(text);
  const std::string plain = withoutLocations(text, sketch);
  std::optional<OwnedModule> module;
  auto parse = [&](StringRef readable) { return parseText(readable).moveInto(module); };
  if (llvm::Error error = needsConverter(sketch)
                              ? Converter::convert(plain, Converter::ToGenericForm, parse)
                              : parse(plain))
    return error;
  TextModule result = locate(std::move(*module), sketch, trace);
  if (needsConverter(sketch))
    nameArguments(result.module.get(), sketch);
  return result;
}

TextModule readStageText(StringRef text, const records::ToolTrace &trace,
                         function_ref<std::string()> restore) {
  const Sketch sketch = Sketch::of(text);
  if (!hasUnknownDialect(sketch))
    if (auto parsed = llvm::expectedToOptional(parseStageText(restore(), trace)))
      return std::move(*parsed);
  TextModule result = locate(moduleOf(sketch), sketch, trace);
  result.isSketch = true;
  return result;
}

} // namespace stairwell
