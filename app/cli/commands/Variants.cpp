#include "compiler_core/records/Variants.h"
#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "app/cli/Workspaces.h"
#include "compiler_core/session/Experiments.h"
#include "compiler_core/support/errors/Files.h"

#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

class Variants : public Command {
public:
  void addOptions(Options &options) override {
    options.add("--keep", name, "Measure what the other options give, and keep it under this name");
    options.add("-o,--output", output, "The workspace to write with it");
  }

  llvm::Error run(Invocation &invocation) override {
    if (name.empty() != output.empty())
      return badInput("--keep and -o go together");
    records::Workspace workspace = invocation.savedWorkspace();
    if (!name.empty())
      if (llvm::Error error = keep(workspace, invocation))
        return error;
    llvm::json::Array rows;
    if (!invocation.json)
      invocation.out() << "       ms   pool bytes  name\n";
    for (const records::Variant &variant : workspace.variants()) {
      const records::Measures &found = variant.measures();
      const double ms = found.has_profile() ? found.profile().total_ms() : NAN;
      if (invocation.json)
        rows.push_back(llvm::json::Object{{"name", variant.name()},
                                          {"ms", jsonNumber(ms)},
                                          {"pool_bytes", found.has_pool_bytes()
                                                             ? llvm::json::Value(found.pool_bytes())
                                                             : nullptr}});
      else
        invocation.out() << llvm::formatv(
            "{0,9} {1,12}  {2}\n", found.has_profile() ? llvm::formatv("{0:f3}", ms).str() : "-",
            found.has_pool_bytes() ? std::to_string(found.pool_bytes()) : "-", variant.name());
    }
    if (invocation.json)
      invocation.print(llvm::json::Object{{"variants", std::move(rows)}});
    return llvm::Error::success();
  }

private:
  llvm::Error keep(records::Workspace &workspace, Invocation &invocation) const {
    if (findVariant(workspace, name))
      return badInput("there is a variant '{0}' already", name);
    records::MeasureRequest request;
    *request.mutable_recipe() = invocation.recipe;
    *request.mutable_inputs() = invocation.recipe.inputs();
    records::Variant &variant = *workspace.add_variants();
    variant.set_name(name);
    *variant.mutable_recipe() = workspace.recipe();
    if (llvm::Error error =
            measure(request, invocation.session).moveInto(*variant.mutable_measures()))
      return error;
    return writeWorkspace(workspace, output);
  }

  std::string name, output;
};

Commands::Add<Variants> command("variants", "List a workspace's variants, or add one");

} // namespace
} // namespace stairwell
