// The reducer's steps. Each proposes one sort of edit wherever it applies; reducer.cpp orders them.
#pragma once

#include "oracle/reduce/search.h"

namespace skew {

// graph_steps.cpp
void drop_calls(Search& search);
void drop_outputs(Search& search);
void keep_only(Search& search, size_t call, const std::string& output);  // It runs once.
void shrink_huge_sizes(Search& search);  // They make every check slow.
void drop_all_options(Search& search);   // Some make every later check slow.
void drop_options(Search& search);       // And marks on dimensions, roles and grad modes.
void cut_tail(Search& search);           // An intermediate becomes the output.
void isolate_nodes(Search& search);      // One node's results become the only outputs.
void remove_nodes(Search& search);       // Checks, writes and others whose results go unused.
void bypass_nodes(Search& search);       // An operand takes the result's place.
void replace_operators(Search& search);  // By the stand-in.

// region_steps.cpp
void dissolve_constructs(Search& search);  // One region, run once, takes a construct's place.
void drop_region_results(Search& search);
void hoist_nodes(Search& search);  // Out of their regions, where the other steps reach further.

// surrounding_steps.cpp
void drop_all_surroundings(Search& search);
void drop_surroundings(Search& search);

// freeze_steps.cpp: intermediates become inputs, with their layout and values.
void cut_head(Search& search);
void freeze_nodes(Search& search);

// argument_steps.cpp
void inline_numbers(Search& search);  // Expressions that no call changes become literals.
// Those on a node's own operands too. Until then they follow the tensors as these shrink.
void inline_operand_sizes(Search& search);
// A result that is only asked for a size gives way to an operand that has the same.
void ask_operands_for_sizes(Search& search);
void simplify_arguments(Search& search);

// shape_steps.cpp
void shrink_symbols(Search& search);
void shrink_sizes(Search& search);
void drop_dimensions(Search& search);
void lengthen_empty_sizes(Case& test, int64_t length);

// input_steps.cpp
void make_up_data(Search& search);   // For all large inputs at once.
void drop_autograd(Search& search);  // For all inputs and calls at once.
void simplify_layouts(Search& search);
void simplify_dtypes(Search& search);
void simplify_data(Search& search);
void convert(TensorSpec& spec, DType dtype);

// ingredient_steps.cpp
void drop_ingredients(Search& search);

}  // namespace skew
