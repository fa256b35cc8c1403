#include "graph/torch/dispatcher.h"

#include <algorithm>
#include <map>
#include <sstream>

#include <ATen/ScalarOps.h>
#include <ATen/core/dispatch/Dispatcher.h>

#include "base/algorithm.h"
#include "base/error.h"
#include "graph/case/devices.h"
#include "graph/torch/aten.h"
#include "graph/torch/gpu.h"
#include "graph/value/limit_error.h"

namespace skew {
namespace {

BaseType base_type_of(const c10::Type& type) {
  switch (type.kind()) {
    case c10::TypeKind::TensorType:
      return BaseType::tensor;
    case c10::TypeKind::NumberType:
    case c10::TypeKind::ComplexType:
      return BaseType::scalar;
    case c10::TypeKind::IntType:
    case c10::TypeKind::SymIntType:
      return BaseType::integer;
    case c10::TypeKind::FloatType:
    case c10::TypeKind::SymFloatType:
      return BaseType::real;
    case c10::TypeKind::BoolType:
    case c10::TypeKind::SymBoolType:
      return BaseType::boolean;
    case c10::TypeKind::StringType:
      return BaseType::text;
    case c10::TypeKind::ScalarTypeType:
      return BaseType::dtype;
    case c10::TypeKind::LayoutType:
      return BaseType::layout;
    case c10::TypeKind::MemoryFormatType:
      return BaseType::memory_format;
    case c10::TypeKind::DeviceObjType:
      return BaseType::device;
    default:
      return BaseType::opaque;
  }
}

Type type_of(const c10::Argument& argument) {
  c10::TypePtr inner = argument.real_type();
  const auto unwrap = [&](c10::TypeKind wrapper) {
    const bool wrapped = inner->kind() == wrapper;
    if (wrapped) {
      inner = inner->containedType(0);
    }
    return wrapped;
  };
  Type type;
  type.optional = unwrap(c10::TypeKind::OptionalType);
  type.list = unwrap(c10::TypeKind::ListType);
  type.optional_items = unwrap(c10::TypeKind::OptionalType);
  type.base = base_type_of(*inner);
  return type;
}

// The dispatcher holds dtypes, layouts and memory formats as integers; `base` tells them apart.
Value unbox(const c10::IValue& boxed, BaseType base) {
  if (boxed.isTensor()) {
    return boxed.toTensor().defined() ? Value(from_aten(boxed.toTensor())) : Value();
  }
  if (boxed.isList()) {
    return mapped(boxed.toListRef(), [&](const c10::IValue& item) { return unbox(item, base); });
  }
  if (boxed.isInt()) {
    switch (base) {
      case BaseType::dtype:
        return from_aten(boxed.toScalarType());
      case BaseType::memory_format:
        return static_cast<Keyword>(boxed.toInt());
      case BaseType::layout:
        return Keyword::strided;
      case BaseType::real:
        return static_cast<double>(boxed.toInt());
      default:
        return boxed.toInt();
    }
  }
  if (boxed.isBool()) {
    return boxed.toBool();
  }
  if (boxed.isDouble()) {
    return boxed.toDouble();
  }
  if (boxed.isComplexDouble()) {
    return static_cast<std::complex<double>>(boxed.toComplexDouble());
  }
  return boxed.isString() ? Value(boxed.toStringRef()) : Value();
}

at::Scalar to_scalar(const Value& value) {
  if (value.is<bool>()) {
    return value.as<bool>();
  }
  if (value.is_real()) {
    return value.is<double>() ? at::Scalar(value.as<double>()) : at::Scalar(value.as<int64_t>());
  }
  return c10::complex<double>(value.to_complex());
}

// A number in a Tensor slot is a wrapped number, which promotes more weakly than a 0-d tensor.
at::Tensor to_tensor(const Value& value) {
  return value.is<Tensor>() ? to_aten(value.as<Tensor>())
                            : at::native::wrapped_scalar_tensor(to_scalar(value));
}

// A case that names the GPU is still audited on the CPU.
c10::Device to_device(const Value& value) {
  const c10::Device device(value.as<std::string>());
  return device.is_cuda() && !OnDevice::is_gpu() ? c10::Device(c10::kCPU) : device;
}

c10::IValue box_item(const Value& value, BaseType base) {
  if (value.is<None>()) {
    return {};
  }
  switch (base) {
    case BaseType::tensor:
      return to_tensor(value);
    case BaseType::scalar:
      return to_scalar(value);
    case BaseType::integer:
      return value.to_integer();
    case BaseType::real:
      return value.to_real();
    case BaseType::boolean:
      return value.to_bool();
    case BaseType::text:
      return value.as<std::string>();
    case BaseType::dtype:
      return to_aten(value.as<DType>());
    case BaseType::layout:
      return at::kStrided;
    case BaseType::memory_format:
      return static_cast<int64_t>(value.as<Keyword>());
    case BaseType::device:
      return to_device(value);
    case BaseType::opaque:
      break;
  }
  throw ProgramError("this argument takes only None");
}

c10::IValue box(const Value& value, const Type& type, const c10::Argument& argument) {
  if (!type.list || value.is<None>()) {
    return box_item(value, type.base);
  }
  const c10::TypePtr& list_type =
      type.optional ? argument.type()->containedType(0) : argument.type();
  c10::impl::GenericList list(list_type->containedType(0));
  list.reserve(value.as<Values>().size());
  for (const Value& item : value.as<Values>()) {
    list.push_back(box_item(item, type.base));
  }
  return list;
}

struct BoxedCall {
  c10::OperatorHandle handle;
  std::vector<Type> parameters;
  std::vector<Type> results;
  std::optional<size_t> device;  // A constructor's parameter.

  Values operator()(const Values& arguments) const {
    torch::jit::Stack stack;
    try {
      stack.reserve(arguments.size());
      for (size_t i = 0; i < arguments.size(); ++i) {
        stack.push_back(box(arguments[i], parameters[i], handle.schema().arguments()[i]));
      }
      if (device && stack[*device].isNone() && OnDevice::is_gpu()) {
        stack[*device] = c10::Device(c10::kCUDA);
      }
      handle.callBoxed(stack);
    } catch (const LimitError&) {
      throw;
    } catch (const c10::OutOfMemoryError&) {
      throw LimitError(std::string(out_of_memory_text));
    } catch (const c10::Error& error) {
      throw ProgramError(error.what_without_backtrace());
    } catch (const std::exception& error) {
      throw ProgramError(error.what());
    }
    Values flat;
    for (size_t i = 0; i < stack.size(); ++i) {
      Value result = unbox(stack[i], results[i].base);
      if (const auto* items = result.get<Values>()) {
        append(flat, *items);
      } else {
        flat.push_back(std::move(result));
      }
    }
    return flat;
  }
};

Parameter parameter_of(const c10::Argument& argument) {
  const c10::AliasInfo* alias = argument.alias_info();
  Parameter parameter{.name = argument.name(),
                      .type = type_of(argument),
                      .repeat = static_cast<size_t>(argument.N().value_or(0)),
                      .keyword_only = argument.kwarg_only(),
                      .written = alias != nullptr && alias->isWrite(),
                      .symbolic = argument.real_type()->str().starts_with("SymInt")};
  if (const auto& boxed = argument.default_value()) {
    parameter.default_value = unbox(*boxed, parameter.type.base);
  }
  return parameter;
}

Operator operator_of(const c10::OperatorHandle& handle, std::string_view name) {
  const c10::FunctionSchema& schema = handle.schema();
  const auto is_view = [](const c10::Argument& result) {
    return result.alias_info() != nullptr && !result.alias_info()->isWrite();
  };
  std::ostringstream text;
  text << schema;
  Operator op{.name = std::string(name),
              .overload = schema.overload_name(),
              .schema = text.str(),
              .parameters = mapped(schema.arguments(), parameter_of),
              .results = mapped(schema.returns(), type_of),
              .returns_view = std::ranges::any_of(schema.returns(), is_view),
              .traits = traits_of(name)};
  op.traits.random = handle.hasTag(at::Tag::nondeterministic_seeded);
  op.traits.writes_metadata = handle.hasTag(at::Tag::inplace_view);
  op.call = BoxedCall{handle, mapped(op.parameters, &Parameter::type), op.results,
                      device_parameter_of(op)};
  if (name == "_print") {  // Else a case could write lines of skew's own output.
    op.call = [](const Values& /*arguments*/) { return Values(); };
  }
  return op;
}

using HandlesByName = std::map<std::string, std::vector<c10::OperatorHandle>, std::less<>>;

const HandlesByName& aten_handles() {
  static const HandlesByName handles = [] {
    constexpr std::string_view prefix = "aten::";
    HandlesByName found;
    c10::Dispatcher& dispatcher = c10::Dispatcher::singleton();
    for (const c10::OperatorName& name : dispatcher.getAllOpNames()) {
      const std::optional<c10::OperatorHandle> handle = dispatcher.findSchema(name);
      if (handle && name.name.starts_with(prefix)) {
        found[name.name.substr(prefix.size())].push_back(*handle);
      }
    }
    return found;
  }();
  return handles;
}

}  // namespace

std::vector<Operator> aten_overloads(std::string_view name) {
  const auto found = aten_handles().find(name);
  // It reads from a path and, if shared, writes to it: a case file must not reach outside itself.
  if (found == aten_handles().end() || name == "from_file") {
    return {};
  }
  std::vector<Operator> overloads = mapped(
      found->second, [&](const c10::OperatorHandle& handle) { return operator_of(handle, name); });
  std::ranges::sort(overloads, {}, &Operator::overload);
  return overloads;
}

std::vector<std::string> aten_operator_names() {
  return mapped(aten_handles(), [](const auto& entry) { return entry.first; });
}

}  // namespace skew
