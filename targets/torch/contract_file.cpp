#include "targets/torch/contract_file.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/algorithm.h"
#include "graph/yaml/document.h"

namespace skew {
namespace {

constexpr std::string_view contract_format = "1";

constexpr auto shipped_contracts = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "contracts.inc"
});

template <typename Owner>
using Switch = std::pair<std::string_view, bool Owner::*>;

constexpr auto promise_words = std::to_array<Switch<Promises>>({
    {"strides", &Promises::strides},
    {"aliasing", &Promises::aliasing},
    {"mutation", &Promises::mutation},
    {"gradients", &Promises::gradients},
    {"errors", &Promises::errors},
});

constexpr auto lack_words = std::to_array<Switch<Domain>>({
    {"empty", &Domain::empty},
    {"zero_dim", &Domain::zero_dim},
    {"dynamic", &Domain::dynamic},
    {"data_dependent", &Domain::data_dependent},
    {"nan", &Domain::nan},
    {"number_outputs", &Domain::number_outputs},
});

class ContractReader {
 public:
  ContractReader(const Document& document, TorchRow& row)
      : document_(document), row_(row), contract_(row.contract) {}

  void read(const Document::Entry& entry) {
    Domain& domain = contract_.domain;
    if (entry.name == "through") {
      read_route(entry);
    } else if (entry.name == "promises") {
      read_switches(entry, promise_words, contract_.promises, true);
    } else if (entry.name == "lacks") {
      read_switches(entry, lack_words, domain, false);
    } else if (entry.name == "dtypes") {
      domain.dtypes = mapped(items_of(entry), [&](const YamlNode& item) { return dtype_in(item); });
      if (!contains(domain.dtypes, DType::float32)) {
        document_.fail(entry.value, "the dtypes must include float32");
      }
    } else if (entry.name == "most_rank") {
      domain.most_rank = number_in(entry, 2, 64);
    } else if (entry.name == "integer_bits") {
      domain.integer_bits = number_in(entry, 8, 64);
    } else if (entry.name == "precision") {
      contract_.precision = dtype_in(entry.value);
      if (!is_floating(*contract_.precision)) {
        document_.fail(entry.value, "the precision must be a floating dtype");
      }
    } else if (entry.name == "declines_with") {
      for (const YamlNode& item : items_of(entry)) {
        row_.declining.push_back(declining_in(item));
      }
    }
  }

 private:
  // One alone needs no brackets.
  std::vector<YamlNode> items_of(const Document::Entry& entry) const {
    return entry.value.is_scalar() ? std::vector{entry.value}
                                   : document_.items(entry.value, entry.name);
  }

  // Without quotes, `Type: words` is a mapping.
  Declining declining_in(const YamlNode& item) const {
    if (const std::vector pair = item.children(); item.is_mapping() && pair.size() == 2) {
      return {document_.text(pair[0], "an exception"), document_.text(pair[1], "its words")};
    }
    const std::string text = document_.text(item, "an exception");
    const size_t colon = std::min(text.find(':'), text.size());
    return {text.substr(0, colon),
            std::string(trimmed(std::string_view(text).substr(std::min(colon + 1, text.size()))))};
  }

  DType dtype_in(const YamlNode& node) const {
    const std::string name = document_.text(node, "a dtype");
    const std::optional<DType> dtype = find_dtype(name);
    if (!dtype) {
      document_.fail(node, unknown_name("dtype", name, dtype_names.all()));
    }
    return *dtype;
  }

  int number_in(const Document::Entry& entry, int lowest, int highest) const {
    const std::string text = document_.text(entry.value, entry.name);
    const char* end = text.data() + text.size();
    int number = 0;
    if (std::from_chars(text.data(), end, number).ptr != end || number < lowest ||
        number > highest) {
      document_.fail(entry.value, formatted("{} must be a whole number from {} to {}", entry.name,
                                            lowest, highest));
    }
    return number;
  }

  template <typename Words, typename Owner>
  void read_switches(const Document::Entry& entry, const Words& words, Owner& owner,
                     bool if_named) const {
    for (const auto& [word, member] : words) {
      owner.*member = !if_named;
    }
    for (const YamlNode& item : items_of(entry)) {
      const std::string word = document_.text(item, entry.name);
      const auto found = std::ranges::find(words, word, &Switch<Owner>::first);
      if (found == words.end()) {
        const auto known = mapped(words, [](const auto& one) { return std::string(one.first); });
        document_.fail(item, unknown_name("word", word, known));
      }
      owner.*found->second = if_named;
    }
  }

  void read_route(const Document::Entry& entry) {
    const std::string route = document_.text(entry.value, entry.name);
    if (route != "export" && route != "torch.compile") {
      document_.fail(entry.value, unknown_name("route", route, {"export", "torch.compile"}));
    }
    if (route == "export" && row_.loader.empty() && contains(row_.name, ':')) {
      row_ = through_export(row_, formatted("loader_named({})", in_quotes(row_.name)));
    } else if ((route == "export") != row_.exports) {
      document_.fail(entry.value,
                     formatted("the target {} does not go through {}", row_.name, route));
    }
  }

  const Document& document_;
  TorchRow& row_;
  Contract& contract_;
};

}  // namespace

TorchRow with_contract(TorchRow row, std::string_view text, const std::string& file_name) {
  const Document document(std::string(text), file_name);
  std::vector<Document::Entry> entries =
      document.entries(document.root(), "a contract",
                       {"format", "through", "promises", "dtypes", "most_rank", "integer_bits",
                        "lacks", "precision", "declines_with"});
  const auto format = std::ranges::find(entries, "format", &Document::Entry::name);
  if (format == entries.end()) {
    document.fail(document.root(), "the contract has no 'format'");
  }
  if (const std::string given = document.text(format->value, "format"); given != contract_format) {
    document.fail(format->value, formatted("this skew reads format {}, not '{}'", contract_format,
                                           one_line(given)));
  }
  // The route brings defaults, which the other keys change.
  std::ranges::stable_partition(entries, [](const auto& entry) { return entry.name == "through"; });
  ContractReader reader(document, row);
  for (const Document::Entry& entry : entries) {
    reader.read(entry);
  }
  Contract& contract = row.contract;
  contract.is_assumed = false;
  contract.takes_gradients = contract.takes_gradients && contract.promises.gradients;
  // State is kept by writing to it.
  contract.language = contract.promises.mutation ? contract.language : Language::flat;
  return row;
}

TorchRow with_shipped_contract(TorchRow row, std::string_view file_name) {
  const auto* found =
      std::ranges::find(shipped_contracts, file_name, [](const auto& file) { return file.first; });
  return with_contract(std::move(row), found->second, std::string(file_name));
}

}  // namespace skew
