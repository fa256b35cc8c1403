// Where a program finds a value that is not passed to it. Before each call the value is put there,
// so a compiler must guard on that place.
#pragma once

#include <cstdint>

#include "base/names.h"

namespace skew {

// Simpler ones first: the reducer moves towards the front.
enum class Home : uint8_t {
  // The program can assign to these.
  global,
  attribute,
  closure,
  list,
  dict,
  object,
  child,
  class_attribute,
  buffer,
  // It can only read these.
  new_child,
  hook,
  default_argument,
  literal,
  child_class,
  length,
  key,
  optional,
  training,
};
inline constexpr auto home_names =
    names_of<Home>("home", "global", "attribute", "closure", "list", "dict", "object", "child",
                   "class_attribute", "buffer", "new_child", "hook", "default", "literal",
                   "child_class", "length", "key", "optional", "training");

// What a variable holds in every call. A count is an int from 0 to `longest_list`.
enum class Content : uint8_t { tensor, parameter, number, count, flag };
inline constexpr int64_t longest_list = 1000;

constexpr bool is_assignable(Home home) {
  return home <= Home::buffer;
}

constexpr bool can_hold(Home home, Content content) {
  switch (home) {
    case Home::buffer:
    case Home::literal:
      return content == Content::tensor;
    case Home::child_class:
      return content >= Content::number;
    case Home::length:
      return content == Content::count;
    case Home::key:
    case Home::optional:
    case Home::training:
      return content == Content::flag;
    default:
      return true;
  }
}

}  // namespace skew
