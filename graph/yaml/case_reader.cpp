// The reading half of case_file.h.
#include <algorithm>
#include <map>

#include "base/algorithm.h"
#include "base/files.h"
#include "graph/case/options.h"
#include "graph/case/regions.h"
#include "graph/case/version_range.h"
#include "graph/run/inputs.h"
#include "graph/syntax/node_parser.h"
#include "graph/yaml/call_reader.h"
#include "graph/yaml/case_file.h"
#include "graph/yaml/value_reader.h"

namespace skew {
namespace {

using Entry = Document::Entry;

constexpr int64_t most_bytes_in_a_call = int64_t{4} << 30U;

const YamlLimits& case_limits() {
  const auto section = [](const char* key, size_t most, std::string_view what) {
    return KeyLimit{.key = key,
                    .most = most,
                    .complaint = formatted("a case may have {} {} at most", most, what),
                    .is_top_level = true,
                    .counts_lines = what == "nodes"};
  };
  const auto by_dimension = [](const char* key) {
    return KeyLimit{key, highest_rank,
                    formatted("this input's rank is above the limit of {}", highest_rank)};
  };
  static const YamlLimits limits{
      .most_items = 5'000'000,
      .keys = {section("calls", 1000, "calls"), section("inputs", 10'000, "inputs"),
               section("graph", 100'000, "nodes"), by_dimension("size"), by_dimension("stride"),
               by_dimension("dims")}};
  return limits;
}

void check_total_size(const std::vector<Placement>& placements) {
  int64_t bytes = 0;
  for (size_t i = 0; i < placements.size(); ++i) {
    const Placement& input = placements[i];
    bytes += input.owner == i ? input.storage_elements * element_bytes(input.spec->dtype) : 0;
    if (bytes > most_bytes_in_a_call) {
      throw BadInput(i, "with it the inputs pass the limit of 4 GiB in all");
    }
  }
}

class CaseReader {
 public:
  CaseReader(const Document& document, Detail detail) : document_(document), detail_(detail) {}

  void read_up_to_graph() {
    check_format();
    for (const Entry& entry :
         document_.entries(document_.root(), "a case",
                           {"format", "title", "device", "seed", "calls", "inputs", "graph",
                            "outputs", "dims", "options", "expect", "homes"})) {
      sections_.emplace(entry.name, entry.value);
    }
    read_settings();
    const std::vector<Entry> inputs = document_.entries(section("inputs"), "inputs");
    for (const Entry& input : inputs) {
      input_numbers_.emplace(input.name, input_numbers_.size());
    }
    read_symbols(mapped(inputs, &Entry::name));
    names_ = symbols_;
    for (const Entry& input : inputs) {
      read_input(input);
    }
    read_variations();
    check_inputs(inputs);
  }

  Case read() {
    read_up_to_graph();
    read_homes();
    read_graph();
    read_outputs();
    check_regions();
    for (const YamlNode& item : document_.items(section("expect"), "expect")) {
      read_expectation(item);
    }
    settle_data();
    return std::move(test_);
  }

 private:
  YamlNode section(const std::string& name) const {
    const auto found = sections_.find(name);
    return found == sections_.end() ? YamlNode() : found->second;
  }

  YamlNode required(const std::string& name) const {
    if (!sections_.contains(name)) {
      document_.fail(document_.root(), formatted("the case has no '{}'", name));
    }
    return section(name);
  }

  // Before all else: a later format may have keys that this one does not know.
  void check_format() const {
    for (const Entry& entry : document_.entries(document_.root(), "a case")) {
      const auto is_stated = [&](int format) {
        return read_literal(document_, entry.value, true) == format ||
               entry.value.text() == std::to_string(format);
      };
      if (entry.name == "format" && !is_stated(1) && !is_stated(case_format)) {
        document_.fail(entry.value, formatted("this skew reads formats 1 and {}, not '{}'",
                                              case_format, one_line(entry.value.text())));
      }
    }
  }

  void read_settings() {
    required("format");
    if (!section("title").is_null()) {
      test_.title = one_line(document_.text(section("title"), "title"));
    }
    if (sections_.contains("device")) {
      test_.device = read_device(section("device"));
    }
    if (sections_.contains("seed")) {
      const Value seed = read_literal(document_, section("seed"));
      test_.seed = located(document_, section("seed"), [&] { return seed.to_integer(); });
    }
    if (sections_.contains("dims")) {
      test_.dynamism = read_enum(document_, section("dims"), dynamism_names);
      if (test_.dynamism == Dynamism::unbacked) {
        document_.fail(section("dims"), "only an input's own dims can be unbacked");
      }
    }
    for (const Entry& entry : document_.entries(section("options"), "options")) {
      const Value& value = test_.options[entry.name] = read_literal(document_, entry.value, true);
      located(document_, entry.key, [&] { check_case_option(entry.name, value); });
    }
  }

  std::string read_device(const YamlNode& node) const {
    std::string device = document_.text(node, "device");
    if (device != "cpu" && device != "cuda") {
      document_.fail(node, unknown_name("device", device, {"cpu", "cuda"}));
    }
    return device;
  }

  void read_symbols(const std::vector<std::string>& input_names) {
    call_nodes_ = document_.items(section("calls"), "calls");
    test_.calls.resize(std::max<size_t>(call_nodes_.size(), 1));
    for (size_t i = 0; i < call_nodes_.size(); ++i) {
      for (const Entry& entry : document_.entries(call_nodes_[i], "a call")) {
        if (entry.name == "with") {
          read_call_modes(document_, entry.value, test_.calls[i]);
        } else if (entry.value.is_mapping() && !input_numbers_.contains(entry.name)) {
          document_.fail(entry.key, unknown_name("input", entry.name, input_names));
        } else if (!input_numbers_.contains(entry.name)) {
          read_symbol(entry, test_.calls[i], i == 0);
        }
      }
      for (const auto& [name, type] : symbols_) {
        if (!test_.calls[i].symbols.contains(name)) {
          document_.fail(call_nodes_[i], formatted("this call gives '{}' no value", name));
        }
      }
    }
  }

  void read_symbol(const Entry& entry, Call& call, bool first_call) {
    const Value value = read_literal(document_, entry.value);
    const BaseType type = type_of(Expr(value), {});
    if (first_call) {
      located(document_, entry.key, [&] { check_new_name(entry.name, 0, symbols_); });
      symbols_[entry.name] = type;
    } else if (!symbols_.contains(entry.name)) {
      const auto known = mapped(symbols_, [](const auto& symbol) { return symbol.first; });
      document_.fail(entry.key, unknown_name("symbol", entry.name, known) +
                                    " (the first call must name them all)");
    } else if (symbols_[entry.name] != type) {
      symbols_[entry.name] = BaseType::scalar;
    }
    call.symbols[entry.name] = value;
  }

  void read_input(const Entry& description) {
    located(document_, description.key, [&] { check_new_name(description.name, 0, names_); });
    std::vector<std::string> keys = spec_keys();
    append(keys, std::array{"dims", "role", "kept"});
    const std::vector<Entry> entries = document_.entries(description.value, "an input", keys);
    if (!contains(mapped(entries, &Entry::name), "size")) {
      document_.fail(description.key, formatted("the input '{}' has no size", description.name));
    }
    Input input{.name = description.name};
    input.spec.data.seed = std::ssize(test_.inputs);
    read_spec(document_, entries, symbols_, detail_, input.spec);
    for (const Entry& entry : entries) {
      if (entry.name == "role") {
        input.role = read_enum(document_, entry.value, role_names);
      } else if (entry.name == "kept") {
        input.kept = document_.flag(entry.value, entry.name);
      } else if (entry.name == "dims") {
        for (const YamlNode& item : document_.items(entry.value, "dims")) {
          input.dims.push_back(read_enum(document_, item, dynamism_names));
        }
      }
    }
    names_[input.name] = BaseType::tensor;
    test_.inputs.push_back(std::move(input));
  }

  void read_variations() {
    for (size_t i = 0; i < call_nodes_.size(); ++i) {
      for (const Entry& entry : document_.entries(call_nodes_[i], "a call")) {
        if (const auto input = input_numbers_.find(entry.name); input != input_numbers_.end()) {
          TensorSpec spec = test_.inputs[input->second].spec;
          read_spec(document_, document_.entries(entry.value, "a change to an input", spec_keys()),
                    symbols_, detail_, spec);
          test_.calls[i].inputs[entry.name] = std::move(spec);
        }
      }
    }
  }

  void check_inputs(const std::vector<Entry>& inputs) const {
    for (size_t i = 0; i < test_.calls.size(); ++i) {
      try {
        check_total_size(place_inputs(test_, test_.calls[i]));
      } catch (const BadInput& error) {
        const std::string call = test_.calls.size() > 1 ? formatted(" in call {}", i + 1) : "";
        const Entry& input = inputs[error.input()];
        document_.fail(input.key,
                       formatted("the input '{}'{}: {}", input.name, call, error.what()));
      }
    }
  }

  void read_homes() {
    const auto known = mapped(names_, [](const auto& entry) { return entry.first; });
    for (const Entry& entry : document_.entries(section("homes"), "homes", known)) {
      const Home home = test_.homes[entry.name] = read_enum(document_, entry.value, home_names);
      const auto input = input_numbers_.find(entry.name);
      if (input != input_numbers_.end() && test_.inputs[input->second].role == Role::constant) {
        document_.fail(entry.key, "a constant is a global already, and takes no home");
      }
      if (!can_hold(home, content_of(test_, entry.name))) {
        document_.fail(entry.value,
                       formatted("the home {} cannot hold '{}'", home_names[home], entry.name));
      }
    }
  }

  void check_regions() const {
    if (const std::optional<Flaw> flaw = flaw_in(test_)) {
      if (flaw->node == lines_.size()) {
        document_.fail(section("outputs"), flaw->cause);
      }
      document_.fail(lines_[flaw->node].first, lines_[flaw->node].second, flaw->cause);
    }
  }

  void read_graph() {
    const YamlNode graph = required("graph");
    for (const YamlNode& block :
         graph.is_scalar() ? std::vector{graph} : document_.items(graph, "graph")) {
      const std::string text = document_.text(block, "a line of the graph");
      for (size_t start = 0; start < text.size();) {
        const std::string_view line = first_line(std::string_view(text).substr(start));
        try {
          if (std::optional<Node> node = parse_node(line, names_)) {
            test_.graph.nodes.push_back(std::move(*node));
            lines_.emplace_back(block, start + line.find_first_not_of(" \t"));
          }
        } catch (const SyntaxError& error) {
          document_.fail(block, start + error.offset(), error.what());
        }
        start += line.size() + 1;
      }
    }
  }

  void read_outputs() {
    const YamlNode outputs = required("outputs");
    for (const YamlNode& item :
         outputs.is_scalar() ? std::vector{outputs} : document_.items(outputs, "outputs")) {
      std::string name = document_.text(item, "an output");
      if (!names_.contains(name)) {
        const auto known = mapped(names_, [](const auto& entry) { return entry.first; });
        document_.fail(item, unknown_name("name", name, known));
      }
      test_.graph.outputs.push_back(std::move(name));
    }
  }

  void read_expectation(const YamlNode& node) {
    Expectation expectation;
    bool has_verdict = false;
    for (const Entry& entry :
         document_.entries(node, "an expectation", {"target", "torch", "device", "verdict"})) {
      if (entry.name == "target") {
        expectation.target = document_.text(entry.value, entry.name);
      } else if (entry.name == "device") {
        expectation.device = read_device(entry.value);
      } else if (entry.name == "verdict") {
        expectation.verdict = read_enum(document_, entry.value, verdict_names);
        has_verdict = true;
      } else {
        expectation.torch = document_.text(entry.value, entry.name);
        located(document_, entry.value, [&] { return version_in_range("0", expectation.torch); });
      }
    }
    if (expectation.target.empty() || !has_verdict) {
      document_.fail(node, "an expectation needs a target and a verdict");
    }
    test_.expectations.push_back(std::move(expectation));
  }

  // Drops what has no effect, so that equal cases compare equal.
  void settle_data() {
    for_each_spec(test_, [](TensorSpec& spec) {
      if (!spec.alias.empty()) {
        spec.data = {};
      } else if (!uses_seed(spec.data.fill)) {
        spec.data.seed = 0;
      }
    });
  }

  const Document& document_;
  Detail detail_;
  std::map<std::string, size_t> input_numbers_;
  std::map<std::string, YamlNode> sections_;
  std::vector<YamlNode> call_nodes_;
  std::vector<std::pair<YamlNode, size_t>> lines_;  // Where each node starts.
  NameTypes symbols_;
  NameTypes names_;
  Case test_;
};

}  // namespace

Case read_case(std::string_view text, const std::string& file_name) {
  const Document document(std::string(text), file_name, case_limits());
  return CaseReader(document, Detail::whole).read();
}

Case load_case(const std::filesystem::path& path) {
  std::string text = read_file(path);
  const Document document(std::move(text), path.string(), case_limits(),
                          std::filesystem::absolute(path).parent_path());
  CaseReader(document, Detail::sketch).read_up_to_graph();
  return CaseReader(document, Detail::whole).read();
}

bool is_named_as_case(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return (extension == ".yaml" || extension == ".yml") &&
         !path.filename().string().starts_with('.');
}

}  // namespace skew
