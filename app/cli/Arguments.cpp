#include "app/cli/Arguments.h"

#include "compiler_core/support/ByteSizes.h"

#include "llvm/ADT/StringExtras.h"

// Optimising these templates takes long and saves nothing that can be measured.
#ifdef __clang__
#pragma clang optimize off
#endif
#include <CLI/CLI.hpp>
#ifdef __clang__
#pragma clang optimize on
#endif

#include <cmath>
#include <map>

using llvm::StringRef;

namespace stairwell {
namespace {

class SubcommandOptions : public Options {
public:
  explicit SubcommandOptions(CLI::App &app) : app(app) {}

  void add(const char *names, std::string &value, const char *help) override {
    last = app.add_option(names, value, help);
  }
  void add(const char *names, int &value, const char *help) override {
    last = app.add_option(names, value, help)->check(notNegative);
  }
  void add(const char *names, double &value, const char *help) override {
    last = app.add_option(names, value, help)->check(notNegative);
  }
  void add(const char *names, std::vector<std::string> &values, const char *help) override {
    last = app.add_option(names, values, help)->allow_extra_args(false);
  }
  void addRest(const char *name, std::vector<std::string> &words, const char *help) override {
    last = app.add_option(name, words, help);
  }
  void add(const char *names, bool &value, const char *help) override {
    last = app.add_flag(names, value, help);
  }
  void require() override { last->required(); }
  void allowOnly(const std::vector<std::string> &choices) override {
    last->check(CLI::IsMember(choices));
  }

  /// Passes each value to `take`, which returns false for one that is not of the form `form`.
  void addEach(const char *name, const char *form, const char *help,
               const std::function<bool(StringRef)> &take) {
    auto takeAll = [=](const std::vector<std::string> &values) {
      for (const std::string &value : values)
        if (!take(value))
          throw CLI::ValidationError(name, "expected " + std::string(form) + ", not " + value);
      return true;
    };
    last = app.add_option(name, CLI::callback_t(takeAll), help)->type_name(form)->take_all();
  }

  void addText(const char *name, const char *form, const char *help,
               const std::function<void(std::string)> &take) {
    addEach(name, form, help, [=](StringRef value) {
      take(value.str());
      return true;
    });
  }

private:
  const CLI::Validator notNegative{
      [](std::string &text) { return text.starts_with('-') ? "must not be negative" : ""; }, ""};
  CLI::App &app;
  CLI::Option *last = nullptr;
};

bool readSize(StringRef text, int64_t &size) {
  return !text.trim().getAsInteger(10, size) && size >= 0;
}

void addRecipeOptions(SubcommandOptions &options, Arguments &arguments) {
  records::Recipe &recipe = arguments.recipe;
  options.add("FILE", *recipe.mutable_file(),
              "An ONNX model, MLIR, a workspace, or a log or folder of dumps");
  options.require();
  if (arguments.command->takesSecondFile()) {
    options.add("OTHER", arguments.secondFile, "The one to set against it");
    options.require();
  }
  options.add("--variant", arguments.variants,
              "Use this variant of the workspace; once for each file");
  options.addEach("-O", "0|3", "-O0 for plain loops, -O3 (the default) for tuned code",
                  [&](StringRef level) {
                    recipe.set_level(level == "0" ? records::Recipe::O0 : records::Recipe::O3);
                    arguments.namesLevel = true;
                    return level == "0" || level == "3";
                  });
  options.addText("--pipeline", "PASSES", "MLIR's pipeline syntax, in place of the default",
                  [&](std::string text) { arguments.pipeline = std::move(text); });
  options.add("--function", *recipe.mutable_function(),
              "The entry, in a file with several; '*' for all");
  options.addEach("--part", "N", "The part between // ----- lines, from 0", [&](StringRef text) {
    int64_t part = 0;
    bool isGood = readSize(text, part) && part <= INT32_MAX;
    recipe.set_part(part);
    return isGood;
  });
  options.addEach("--dim", "NAME=N", "Fix a named size", [&](StringRef text) {
    auto [name, size] = text.rsplit('=');
    return readSize(size, (*recipe.mutable_dims())[name.str()]);
  });
  options.addEach("--shape", "INPUT=1x3x224x224", "Fix an input's shape", [&](StringRef text) {
    auto [name, sizes] = text.rsplit('=');
    records::Shape &shape = (*recipe.mutable_shapes())[name.str()] = {};
    if (sizes.empty())
      return text.contains('=');
    return llvm::all_of(llvm::split(sizes, sizes.contains(',') ? ',' : 'x'), [&](StringRef size) {
      return readSize(size, *shape.mutable_sizes()->Add());
    });
  });
  options.addText("--constant", "NAME=FILE",
                  "Compile an input in; an .npz alone gives those that it names",
                  [&](std::string file) { recipe.add_constants(std::move(file)); });
  options.addEach("--threads", "N", "Threads to run on (default: all cores)", [&](StringRef text) {
    int64_t threads = 0;
    bool isGood = readSize(text, threads) && threads > 0 && threads <= INT32_MAX;
    recipe.set_threads(threads);
    return isGood;
  });
  options.addEach("--memory-budget", "SIZE",
                  "The largest pool allowed: bytes, or as 1.5MB or 512KiB", [&](StringRef text) {
                    const std::optional<int64_t> bytes = parseByteSize(text.str());
                    recipe.set_memory_budget(bytes.value_or(0));
                    return bytes.has_value();
                  });
  options.add("--schedules", arguments.schedules,
              "A file of schedules, as `schedules` and `tune` write it");
  options.addText(
      "--unfuse", "NODE", "Store this node's result, and fuse nothing after it",
      [&](std::string node) { recipe.mutable_steering()->add_unfused(std::move(node)); });
  options.add("--cpu", *recipe.mutable_cpu(), "The CPU to compile for (default: this one)");
  options.add("--target", *recipe.mutable_triple(), "The triple to compile for");
  options.add("--load-pass-plugin", arguments.passPlugins, "Load passes from a shared library");
  options.add("--load-dialect-plugin", arguments.dialectPlugins, "Load dialects from one");
}

void addToolOptions(SubcommandOptions &options, ToolOptions &tool) {
  options.add("--tool", tool.program, "A program like mlir-opt, whose passes run first");
  options.addText("--tool-pipeline", "PASSES", "Its passes (default: those of the file's RUN line)",
                  [&](std::string text) { tool.pipeline = std::move(text); });
  options.add("--tool-arg", tool.arguments, "Another flag for it, as in --tool-arg=--flag=1");
  options.add("--tool-timeout", tool.seconds, "The seconds that one of its passes may take");
  options.add("--run-line", tool.followsRunLine, "Use the tool and passes of the file's RUN line");
  options.add("--allow", tool.allowed, "Agree for good that files may start this program");
}

/// Also takes a fraction, such as 1/255.
bool readNumber(StringRef text, double &number) {
  auto [dividend, divisor] = text.trim().split('/');
  double by = 1;
  bool isGood = !dividend.empty() && llvm::to_float(dividend, number) &&
                (!text.contains('/') || llvm::to_float(divisor, by));
  number /= by;
  return isGood && std::isfinite(number);
}

void addImageOptions(SubcommandOptions &options, records::Inputs &inputs) {
  using Settings = records::ImageSettings;
  options.addEach("--image-resize", "crop|stretch|keep", "How a picture gets the input's size",
                  [&](StringRef text) {
                    Settings::Resize resize{};
                    bool isGood = Settings::Resize_Parse(text.upper(), &resize);
                    inputs.mutable_image()->set_resize(resize);
                    return isGood;
                  });
  options.addEach("--image-layout", "nchw|nhwc", "Where its channels go (default: by the shape)",
                  [&](StringRef text) {
                    Settings::Layout layout{};
                    bool isGood = Settings::Layout_Parse(text.upper(), &layout);
                    inputs.mutable_image()->set_layout(layout);
                    return isGood;
                  });
  options.addEach("--image-channels", "rgb|bgr", "The order of its channels", [&](StringRef text) {
    inputs.mutable_image()->set_bgr(text.lower() == "bgr");
    return text.lower() == "rgb" || text.lower() == "bgr";
  });
  options.addEach("--image-scale", "X", "Multiplies its pixels (default: 1/255, or 1 for integers)",
                  [&](StringRef text) {
                    double scale = 0;
                    bool isGood = readNumber(text, scale);
                    inputs.mutable_image()->set_scale(scale);
                    return isGood;
                  });
  auto readEach = [](StringRef text, google::protobuf::RepeatedField<double> &numbers) {
    numbers.Clear();
    return llvm::all_of(llvm::split(text, ','),
                        [&](StringRef part) { return readNumber(part, *numbers.Add()); });
  };
  options.addEach("--image-mean", "X[,X,X]", "Is then subtracted", [&, readEach](StringRef text) {
    return readEach(text, *inputs.mutable_image()->mutable_mean());
  });
  options.addEach("--image-std", "X[,X,X]", "Then divides them", [&, readEach](StringRef text) {
    return readEach(text, *inputs.mutable_image()->mutable_deviation());
  });
}

void addInputOptions(SubcommandOptions &options, records::Inputs &inputs) {
  options.addText("--input", "[NAME=]FILE",
                  "An input as .npy, .npz, .pb, .csv, .png or .jpg; unnamed in order",
                  [&](std::string file) { inputs.add_files(std::move(file)); });
  options.addText("--values", "NAME=VALUES", "An input typed out, such as 'x=[[1, 2], [3, 4]]'",
                  [&](std::string values) { inputs.add_values(std::move(values)); });
  options.add("--data", *inputs.mutable_data_folder(), "An ONNX test-data folder");
  options.addEach("--seed", "N", "The seed of inputs that are not given", [&](StringRef text) {
    uint64_t seed = 0;
    bool isGood = !text.getAsInteger(10, seed);
    inputs.set_seed(seed);
    return isGood;
  });
  options.addEach("--range", "LOW:HIGH", "The range of their values", [&](StringRef text) {
    double lowest = 0;
    double highest = 0;
    bool isGood = llvm::to_float(text.split(':').first, lowest) && text.contains(':') &&
                  llvm::to_float(text.split(':').second, highest) && lowest <= highest;
    inputs.mutable_range()->set_lowest(lowest);
    inputs.mutable_range()->set_highest(highest);
    return isGood;
  });
}

} // namespace

std::variant<Arguments, ExitStatus> parseArguments(int argc, char **argv) {
  CLI::App app("Compiles, runs and explores ML models.", "stairwell-cli");
  app.set_version_flag("--version", STAIRWELL_VERSION);
  app.require_subcommand(1);

  std::map<StringRef, const Commands::entry *> entries;
  for (const Commands::entry &entry : Commands::entries())
    entries[entry.getName()] = &entry;
  if (argc > 1 && argv[1][0] != '-' && !entries.contains(argv[1])) {
    llvm::errs() << "error: there is no command '" << argv[1]
                 << "'; the commands are: " << llvm::join(llvm::make_first_range(entries), ", ")
                 << '\n';
    return WrongUsage;
  }
  Arguments arguments;
  for (auto [name, entry] : entries) {
    SubcommandOptions options(*app.add_subcommand(name.str(), entry->getDesc().str()));
    if (argc < 2 || name != argv[1])
      continue;
    arguments.command = entry->instantiate();
    arguments.command->addOptions(options);
    options.add("--json", arguments.json, "Print one JSON object");
    if (!arguments.command->takesFile())
      continue;
    addRecipeOptions(options, arguments);
    addToolOptions(options, arguments.tool);
    addInputOptions(options, *arguments.recipe.mutable_inputs());
    addImageOptions(options, *arguments.recipe.mutable_inputs());
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &complaint) {
    return app.exit(complaint) == 0 ? Success : WrongUsage;
  }
  if (!arguments.command)
    return WrongUsage;
  return arguments;
}

} // namespace stairwell
