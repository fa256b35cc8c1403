// Edits that keep a case well formed, for the generator, the oracle and the reducer.
#pragma once

#include <map>
#include <string>
#include <unordered_set>

#include "graph/case/case.h"

namespace skew {

using NameSet = std::unordered_set<std::string>;

// The inputs and symbols.
NameSet argument_names(const Case& test);

// Every name that the case defines.
NameSet defined_names(const Case& test);

// `stem` and a number: a name not yet in `taken`, to which it is added.
std::string fresh_name(std::string_view stem, NameSet& taken);

// Replaces uses of `name` in arguments and, if the replacement is a name, among the outputs.
void replace_uses(Graph& graph, const std::string& name, const Expr& replacement);

// Renames definitions and uses, all at once.
void rename_all(Case& test, const std::map<std::string, std::string>& new_names);

// Removes the nodes that reach no output, no check and no effect. Constructs stay.
void remove_dead_nodes(Graph& graph);

// Removes the inputs and symbols that nothing uses.
void remove_unused_inputs(Case& test);

}  // namespace skew
