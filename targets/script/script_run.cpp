#include "targets/script/script_run.h"

#include "base/algorithm.h"
#include "graph/case/precision.h"

namespace skew {
namespace {

using Texts = std::vector<std::string>;

constexpr std::string_view option_prefix = "inductor.";

Json json_of(const Value& value) {
  if (value.is<bool>()) {
    return value.as<bool>();
  }
  if (value.is_real()) {
    return value.is<double>() ? Json(value.as<double>()) : Json(value.as<int64_t>());
  }
  return value.is<std::string>() ? Json(value.as<std::string>()) : Json();
}

Value value_of(const Json& json) {
  if (json.is_boolean()) {
    return json.get<bool>();
  }
  if (json.is_number()) {
    return json.is_number_float() ? Value(json.get<double>()) : Value(json.get<int64_t>());
  }
  return json.get<std::string>();
}

Dynamism dynamism_of(const Json& json) {
  return dynamism_names.parse(json.get<std::string>());
}

ScriptCall read_call(const Json& json) {
  ScriptCall call{.function = json.at("function"),
                  .line = json.at("line"),
                  .backend = json.at("backend"),
                  .own_backend = json.at("own_backend"),
                  .ahead_of_time = json.at("ahead_of_time"),
                  .may_decline = json.at("may_decline"),
                  .source = json.at("source"),
                  .inputs = json.at("inputs"),
                  .dynamism = dynamism_of(json.at("dims")),
                  .grad = json.at("grad"),
                  .notes = json.at("notes")};
  for (const auto& option : json.at("options").items()) {
    call.options[option.key()] = value_of(option.value());
  }
  return call;
}

Complaint read_complaint(const Json& json) {
  return {.error = read_call_report(json).error,
          .place = json.at("place"),
          .line = json.at("line"),
          .stops = json.at("stops"),
          .is_assertion = json.at("is_assertion"),
          .is_exit = json.at("is_exit"),
          .missing_package = json.at("package")};
}

Place read_place(const Json& json) {
  return {json.value("source", ""), json.value("module", "")};
}

Step read_step(const Json& json) {
  return {json.at("name"), json.at("kind"), read_place(json)};
}

Json json_of(const Piece& piece) {
  return {{"function", piece.function},
          {"call", piece.call},
          {"steps", piece.steps},
          {"apart", piece.apart}};
}

ScriptEnding read_ending(const Json& json) {
  if (json.contains("again")) {
    const Json& again = json.at("again");
    Need need{.inductor = again.contains("inductor"),
              .gpu = again.contains("gpu"),
              .replicas = again.contains("replicas")};
    if (again.contains("backward")) {
      need.backward = {again.at("function"), again.at("backward")};
    }
    return {.need = need};
  }
  return {.complaints = mapped(json.at("complaints"), read_complaint),
          .unchecked = json.at("unchecked"),
          .functions = json.at("functions"),
          .calls = json.at("calls"),
          .steps = mapped(json.value("steps", Json::array()), read_step)};
}

Fact read_fact(const Json& json) {
  return {json.at("name"), json.at("text"),
          verdict_names.parse(json.at("verdict").get<std::string>())};
}

TracedLine read_line(const Json& json) {
  return {json.at("text"),
          mapped(json.at("numbers"),
                 [](const Json& number) {
                   return TracedNumber{number.at("value"), number.at("expression"),
                                       number.at("from_data")};
                 }),
          read_place(json)};
}

// The noise follows the one table of traits.
Json operators_by_trait() {
  Json lists{{"exact", Texts()},       {"cancel", Texts()}, {"uninitialised", Texts()},
             {"interpolate", Texts()}, {"matmul", Texts()}, {"convolution", Texts()},
             {"jump", Texts()}};
  for (const std::string& name : all_operator_names()) {
    const Traits traits = traits_of(name);
    const Operator op{.name = name};
    if (coarse_dtype({.matmul = Float32::medium}, op, DType::float32)) {
      lists["matmul"].push_back(name);
    }
    if (coarse_dtype({.convolution = Float32::medium}, op, DType::float32)) {
      lists["convolution"].push_back(name);
    }
    if (traits.discontinuous || traits.data_dependent) {
      lists["jump"].push_back(name);
    }
    if (traits.hazard == Hazard::uninitialised) {
      lists["uninitialised"].push_back(name);
    } else if (traits.interpolates) {
      lists["interpolate"].push_back(name);
    } else if (traits.cancels || traits.rounding == Rounding::never) {
      lists[traits.cancels ? "cancel" : "exact"].push_back(name);
    }
  }
  return lists;
}

}  // namespace

ScriptRun::ScriptRun(Worker& worker, const UserScript& script, RunSettings settings)
    : worker_(worker), settings_(std::move(settings)) {
  Json options = Json::object();
  for (const auto& [name, value] : settings_.options) {
    options[name.substr(option_prefix.size())] = json_of(value);
  }
  // A path need not be UTF-8, which JSON must be.
  const std::string path = std::filesystem::absolute(script.path);
  worker.begin(
      {{"do", "script"},
       {"path", std::vector<uint8_t>(path.begin(), path.end())},
       {"arguments", script.arguments},
       {"backend", settings_.backend},
       {"options", options},
       {"compiles", settings_.compiles},
       {"halts", settings_.halts},
       {"most_calls", settings_.gpu && !settings_.in_place ? most_checked_calls_with_replicas
                                                           : most_checked_calls},
       {"lenient", settings_.lenient},
       {"eager_numbers", settings_.eager_numbers},
       {"differentiated",
        mapped(settings_.backward, [](const auto& entry) { return entry.first; })},
       {"piece", settings_.piece ? json_of(*settings_.piece) : Json()},
       {"ledger", settings_.ledger.string()},
       {"is_edited", settings_.is_edited},
       {"in_place", settings_.in_place},
       {"gpu", settings_.gpu},
       {"offer_gpu", settings_.offer_gpu},
       {"warm", settings_.gpu || worker.is_inductor_warm()}});
}

ScriptRun::~ScriptRun() {
  try {
    if (state_ == State::halted) {
      worker_.tell({{"do", "stop"}});
      state_ = worker_.hear(settings_.timeout_seconds) ? State::over : State::running;
    }
    if (state_ == State::running) {
      worker_.abandon();
    }
  } catch (const std::exception&) {
    worker_.retire();
  }
}

std::optional<Json> ScriptRun::hear() {
  std::optional<Json> reply = worker_.hear(settings_.timeout_seconds);
  while (reply && reply->contains("alive")) {
    if (reply->contains("backward")) {
      settings_.backward.emplace(reply->at("function"), reply->at("backward"));
    }
    reply = worker_.hear(settings_.timeout_seconds);
  }
  if (!reply) {
    state_ = State::over;
    death_ = worker_.abandon();
    return std::nullopt;
  }
  const bool is_last = reply->contains("done");
  state_ = is_last ? State::over : State::halted;
  if (!is_last && !reply->contains("died")) {
    return reply;
  }
  const Json& ending = is_last ? reply->at("done") : *reply;
  if (ending.at("broken")) {
    throw std::runtime_error("the Python worker failed on a script:\n" + worker_.output());
  }
  death_ = {.type = Failure::Class::crash,
            .message = formatted("{}\n{}", ending.at("died").get<std::string>(), worker_.output())};
  return std::nullopt;
}

std::optional<Json> ScriptRun::ask(const Json& request) {
  if (state_ != State::halted) {
    return std::nullopt;
  }
  state_ = State::running;
  worker_.tell(request);
  std::optional<Json> reply = hear();
  if (reply && reply->contains("again")) {
    take_ending(*reply);
    return std::nullopt;
  }
  return reply;
}

void ScriptRun::take_ending(const Json& message) {
  ending_ = read_ending(message);
  state_ = State::running;
  hear();
  ending_.output = worker_.output();
}

std::optional<ScriptCall> ScriptRun::next_call() {
  const std::optional<Json> reply = state_ == State::running ? hear() : ask({{"do", "proceed"}});
  if (ending_.need) {
    return std::nullopt;
  }
  if (!reply) {
    ending_.hung = death_.type == Failure::Class::hang;
    ending_.death = ending_.hung
                        ? formatted("it ran for {:g} seconds, which is --timeout, without a call",
                                    settings_.timeout_seconds)
                        : std::string(first_line(death_.message));
    return std::nullopt;
  }
  const Json& message = *reply;
  if (message.contains("call")) {
    grad_ = message.at("call").at("grad");
    function_ = message.at("call").at("function");
    presumes_ = settings_.presumes_backward && message.at("call").at("names_backward");
    return read_call(message.at("call"));
  }
  take_ending(message);
  return std::nullopt;
}

void ScriptRun::release() {
  worker_.tell({{"do", "proceed"}});
  state_ = State::over;
}

Sighting ScriptRun::observe(Json request, const Watch& watch) {
  // A function that has yet to be differentiated most likely will be as the first was.
  const auto& contexts = settings_.backward;
  const auto context = contexts.contains(function_) ? contexts.find(function_) : contexts.begin();
  const Json presumed = presumes_ ? Json("") : Json();
  request["watch"] = {{"written", watch.written},
                      {"graded", watch.graded},
                      {"kept", watch.kept},
                      {"notice", request.value("variant", Json()).is_null()},
                      {"backward", contexts.empty() ? presumed : Json(context->second)}};
  const std::optional<Json> reply = ask(request);
  if (!reply) {
    return {.death = death_};
  }
  const Json& json = *reply;
  using Indices = std::vector<size_t>;
  Sighting seen{.report = read_call_report(json, worker_.attached()),
                .outputs = json.value("names", Texts()),
                .traceable = json.value("traceable", size_t{0}),
                .watch = {json.value("written", Indices()), json.value("graded", Indices()),
                          json.value("kept", Texts())},
                .unchecked = json.value("unchecked", Texts()),
                .set_in_compiling = json.value("set_in_compiling", Texts()),
                .drew = json.value("drew", false),
                .drew_in_numpy = json.value("drew_in_numpy", false),
                .random_state = json.value("random_state", ""),
                .inductor = json.value("inductor", false),
                .raced = json.value("raced", false),
                .in_backward = json.value("in_backward", false)};
  seen.report.observation.facts = mapped(json.value("facts", Json::array()), read_fact);
  if (const auto survey = json.find("survey"); survey != json.end()) {
    seen.survey = {survey->at("jumps"), survey->at("kinks"),
                   find_dtype(survey->at("coarsest").get<std::string>()).value_or(DType::float64)};
  }
  return seen;
}

Sighting ScriptRun::eager(const Watch& watch, const std::optional<Variant>& variant) {
  constexpr auto kinds =
      names_of<Variant::Kind>("variant", "draws", "float64", "poisoned", "jitter", "snap",
                              "differentiable", "inputs", "compiling");
  Json rewrite;
  if (variant) {
    static const Json operators = operators_by_trait();
    rewrite = operators;
    rewrite.update({{"kind", kinds[variant->kind]}, {"seed", variant->seed}});
  }
  return observe({{"do", "eager"}, {"variant", rewrite}}, watch);
}

Sighting ScriptRun::compiled(const Watch& watch) {
  return observe({{"do", "compiled"}}, watch);
}

Trace ScriptRun::trace(Tracing way, int64_t most_elements) {
  const std::optional<Json> reply =
      ask({{"do", "trace"}, {"way", tracing_names[way]}, {"most_elements", most_elements}});
  if (!reply) {
    return {.obstacle = formatted("a call that does not end: {}", first_line(death_.message))};
  }
  const Json& json = *reply;
  Trace trace{.lines = mapped(json.at("lines"), read_line),
              .outputs = json.at("results"),
              .symbols = json.at("symbols"),
              .notes = json.at("notes"),
              .obstacle = json.at("obstacle"),
              .opaque = json.at("opaque"),
              .on_gpu = json.at("on_gpu"),
              .grad = grad_};
  for (const auto& option : json.at("precision").items()) {
    trace.precision[option.key()] = value_of(option.value());
  }
  for (Snapshot& snapshot : read_call_report(json, worker_.attached()).observation.inputs) {
    const Json& input = json.at("inputs").at(trace.inputs.size());
    trace.inputs.push_back({.name = input.at("name"),
                            .role = role_names.parse(input.at("role").get<std::string>()),
                            .slot = input.at("slot"),
                            .conj = input.at("conj"),
                            .neg = input.at("neg"),
                            .dims = mapped(input.at("dims"), dynamism_of),
                            .before = std::move(snapshot)});
  }
  return trace;
}

std::string ScriptRun::backend_source() {
  const std::optional<Json> reply = ask({{"do", "backend"}});
  return reply ? reply->at("source").get<std::string>() : "";
}

}  // namespace skew
