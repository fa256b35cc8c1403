// An eager run that also knows how far each value can be trusted. It is the one check that a case
// stays clear of undefined behaviour: the generator, the oracle and the reducer all use it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "graph/case/case.h"
#include "graph/case/precision.h"
#include "graph/run/hazards.h"

namespace skew {

enum class Quality : uint8_t {
  exact,        // Every correct compiler gives these very values.
  rounded,      // They may differ by rounding, and by what follows from that.
  unspecified,  // Random, uninitialised or left open by PyTorch: only dtype and sizes count.
};

// Whether random numbers count as unspecified, or as the same on both sides.
enum class Draws : uint8_t { open, shared };

// Whether it writes that argument's elements, whatever its schema says.
bool writes_to(const Operator& op, size_t position);
// The tensors whose elements the node writes.
std::vector<std::string> written_names(const Node& node);

// Follows one call, node by node.
class Audit {
 public:
  struct Storage {
    Tensor keep;  // So that no other storage takes its address.
    Quality quality = Quality::exact;
    bool is_input = false;
    int64_t promised_bytes = 0;       // A kernel may allocate more than its result spans.
    std::vector<bool> unset;          // By byte; empty if all were written.
    std::optional<DType> written_as;  // By the latest write. `quality` holds for that dtype.
    std::string_view cause;           // Of an unspecified `quality`.
  };

  // The storages that a node is about to write, with their content.
  using Checkpoint = std::vector<std::pair<Storage, std::vector<std::byte>>>;

  Audit() = default;
  explicit Audit(const Scope& inputs, Draws draws = Draws::open, Precision precision = {});

  void define(const std::string& name, Value input);

  // Runs the node, and returns the quality of what it computed. Throws ProgramError or
  // UndefinedBehaviour. The node may then be forgotten, and its names used again, once what it
  // wrote has been restored.
  Quality run(const Node& node);
  Checkpoint checkpoint(const Node& node) const;
  void restore(const Checkpoint& checkpoint);

  const Scope& scope() const { return scope_; }
  Draws draws() const { return draws_; }
  Quality quality_of(const std::string& name) const;
  bool lies_in_an_input(const std::string& name) const;
  // What makes its values unspecified; empty if nothing does.
  std::string_view open_cause_of(const std::string& name) const;
  // If a tensor's own dtype shows bits that are not promised: another in which its whole storage
  // can be compared, and the quality there.
  std::optional<std::pair<DType, Quality>> legible_as(const std::string& name) const;
  // Whether as_strided, on an intermediate, reached elements that its argument does not have.
  bool read_outside_argument() const { return read_outside_argument_; }

 private:
  struct Trust {
    Quality quality = Quality::exact;
    std::string_view cause;
  };

  Trust trust_in(const Tensor& tensor) const;
  Trust trust_in(const std::string& name) const;
  Trust trust_in_operands(const Node& node) const;
  void note_growth(const Tensor& target);
  Quality note_results(const Node& node, const Values& arguments, const Values& results,
                       Trust given);
  void check_strided_view(const Node& node, const Values& arguments);
  void check_bases_of_writes(const Node& node) const;
  void note_bases(const Node& node);
  void note_new(const Tensor& tensor, Trust trust, bool initialised);
  void note_write(const Tensor& target, Trust trust);

  Draws draws_ = Draws::open;
  Precision precision_;
  Scope scope_;
  std::unordered_map<const void*, Storage> storages_;
  std::unordered_map<std::string, Trust> numbers_;
  std::unordered_map<std::string, std::string> bases_;  // What each view was taken of.
  bool read_outside_argument_ = false;
};

// A whole call, as far as it ran.
struct CallAudit {
  Audit audit;
  std::vector<Quality> nodes;  // What `run` returned for each node that finished.
  std::optional<std::string> error;
  std::optional<std::string> undefined;
  std::optional<Case> unrolled;  // What was audited, unless that is the case itself.
};

CallAudit audit_call(const Case& test, const Call& call, Draws draws = Draws::open);

}  // namespace skew
