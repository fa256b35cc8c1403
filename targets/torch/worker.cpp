#include "targets/torch/worker.h"

#include <stdexcept>

#include "base/algorithm.h"
#include "base/process/scratch_folder.h"
#include "graph/case/version_range.h"
#include "oracle/target.h"
#include "targets/selection.h"
#include "targets/torch/confirm.h"
#include "targets/torch/environment.h"
#include "targets/wire.h"

namespace skew {
namespace {

constexpr double start_up_timeout = 600;
constexpr size_t most_growth_bytes = size_t{1} << 30U;

PythonError read_error(const Json& json) {
  return mapped(json, [](const Json& exception) {
    return PythonException{.type = exception.at("type"),
                           .message = exception.at("message"),
                           .frames = exception.at("frames").get<std::vector<std::string>>(),
                           .bases = exception.value("bases", std::vector<std::string>()),
                           .from_python = exception.value("from_python", false),
                           .graph_break = exception.value("graph_break", ""),
                           .code = exception.value("code", 0)};
  });
}

std::string last_line(std::string_view text) {
  text = trimmed(text);
  return one_line(text.substr(text.rfind('\n') + 1));
}

}  // namespace

struct Worker::Session {
  Session(const std::string& python, const std::filesystem::path& scratch, bool share_work)
      : folder(scratch),
        process({running_module(python, folder.path(), "worker"),
                 for_pytorch(python,
                             {"TORCHINDUCTOR_COMPILE_THREADS=1", "PYTHONHASHSEED=0",
                              // Asking the driver whether there is a GPU would spoil the forks.
                              "PYTORCH_NVML_BASED_CUDA_CHECK=1",
                              share_work ? "SYMPY_CACHE_SIZE=100000" : "SYMPY_CACHE_SIZE=1000"}),
                 folder.path() / "log"}) {
    const Json hello = process.receive(start_up_timeout).value_or(Json());
    if (!hello.contains("version")) {
      const std::string ending = to_text(process.end());
      const std::string said = last_line(process.log_tail());
      throw InputError(formatted("{} is not a Python that can import torch: {}", in_quotes(python),
                                 said.empty() ? ending : said));
    }
    version = hello.at("version");
    if (!version_in_range(version, ">=2.10")) {
      throw InputError(
          formatted("{} has PyTorch {}; skew needs 2.10 or later", in_quotes(python), version));
    }
  }

  // For requests that run no case: a death here is the environment's failure.
  Json ask(const Json& request) {
    process.channel().send(request);
    if (const std::optional<Json> reply = process.receive(start_up_timeout)) {
      return reply->at("done");
    }
    dead = true;
    const std::string ending = to_text(process.end());
    throw std::runtime_error(
        formatted("the Python worker failed to start ({}):\n{}", ending, process.log_tail()));
  }

  ScratchFolder folder;
  Child process;
  std::string version;
  std::vector<std::string> backends;
  std::map<std::vector<std::string>, Json> packages;
  std::optional<InductorFacts> inductor;
  size_t warm_bytes = 0;
  bool is_warm = false;   // Dynamo is.
  bool is_blind = false;  // To GPUs.
  bool has_gpu = false;
  bool has_context = false;
  bool dead = false;
  bool was_killed = false;
};

CallReport read_call_report(const Json& json, ByteSpan attached) {
  CallReport report{.graphs = json.value("graphs", size_t{0}),
                    .graph_breaks = json.value("graph_breaks", std::vector<std::string>())};
  if (json.contains("error")) {
    report.error = read_error(json.at("error"));
    return report;
  }
  try {
    report.observation = read_tensors(json, attached);
    for (const Json& prediction : json.at("predictions")) {
      report.observation.predictions.push_back(
          {.real = read_snapshot(prediction.at("real"), {}),
           .predicted = read_snapshot(prediction.at("fake"), {})});
      report.predicted_results.emplace_back(prediction.at("node"), prediction.at("result"));
    }
  } catch (const ProgramError& error) {
    report.error = {{.type = "Unsupported", .message = error.what()}};
  }
  return report;
}

Worker::Worker(std::string python, std::filesystem::path scratch, bool share_work,
               std::string prelude)
    : python_(std::move(python)),
      scratch_(std::move(scratch)),
      share_work_(share_work),
      prelude_(std::move(prelude)) {}

void Worker::repeat_requests() {
  if (!switches_.is_null()) {
    session_->ask(switches_);
  }
  if (follows_coverage_) {
    session_->ask({{"do", "follow_coverage"}});
  }
}

Worker::Session& Worker::session() {
  if (!session_ || session_->dead || !session_->process.is_mine()) {
    session_.reset();
    session_ = std::make_shared<Session>(python_, scratch_, share_work_);
    session_->ask({{"do", "ready"}, {"share_work", share_work_}});
    const Json answer = prelude_.empty()
                            ? Json::object()
                            : session_->ask({{"do", "run_prelude"}, {"source", prelude_}});
    if (answer.contains("error")) {
      session_.reset();
      throw InputError("the prelude fails: " + one_line(to_text(read_error(answer.at("error")))));
    }
    repeat_requests();
    session_->warm_bytes = session_->process.resident_bytes();
  }
  return *session_;
}

Preloader& Worker::preloader() {
  if (!preloader_ || !preloader_->is_usable()) {
    preloader_ = std::make_shared<Preloader>(python_, scratch_);
  }
  return *preloader_;
}

const std::string& Worker::torch_version() {
  return session().version;
}

void Worker::require_backend(const std::string& name) {
  Session& current = session();
  if (contains(current.backends, name)) {
    return;
  }
  const Json answer = current.ask({{"do", "find_backend"}, {"name", name}});
  if (!answer.contains("problem")) {
    current.backends.push_back(name);
    return;
  }
  if (contains(name, ':')) {
    throw InputError(formatted("cannot load the backend {}: {}", in_quotes(name),
                               one_line(answer.at("problem").get<std::string>())));
  }
  std::vector<std::string> known = target_names();
  append(known, answer.at("known").get<std::vector<std::string>>());
  sort_unique(known);
  throw InputError(unknown_name("target", name, known));
}

std::map<std::string, std::string> Worker::require_packages(const std::string& target,
                                                            const std::vector<std::string>& names) {
  Session& current = session();
  Json& versions = current.packages[names];
  if (versions.is_null()) {
    versions = current.ask({{"do", "find_packages"}, {"names", names}});
  }
  std::vector<std::string> missing = names;
  std::erase_if(missing, [&](const std::string& name) { return versions.contains(name); });
  if (!missing.empty()) {
    throw InputError(formatted(
        "the target {} needs packages that its Python lacks. Name another with --python, or "
        "install them:\n  {} -m pip install {}",
        target, shell_word(python_), join(missing, " ")));
  }
  return versions;
}

void Worker::require_gpu() {
  Session& current = session();
  if (current.has_gpu) {
    return;
  }
  const Json answer = current.ask({{"do", "find_gpu"}});
  current.has_gpu = answer.at("found");
  if (const bool has_cuda = answer.at("has_cuda"); !current.has_gpu) {
    throw InputError(formatted("cannot use CUDA: {} has {} PyTorch {}{}", in_quotes(python_),
                               has_cuda ? "CUDA in its" : "a CPU-only", current.version,
                               has_cuda ? ", but finds no GPU" : ""));
  }
  // A process that has been warmed up sees no GPU.
  if (current.inductor || current.is_warm || current.is_blind) {
    retire();
    session().has_gpu = true;
  }
}

void Worker::open_context() {
  require_gpu();
  if (!std::exchange(session_->has_context, true)) {
    session_->ask({{"do", "open_context"}});
    session_->warm_bytes = session_->process.resident_bytes();
  }
}

void Worker::renew_context() {
  if (!session_ || session_->dead || !session_->has_context ||
      !session_->ask({{"do", "renew_context"}})) {
    retire();
    return;
  }
  repeat_requests();
}

const InductorFacts& Worker::warm_up_inductor() {
  if (session().has_gpu) {
    retire();
  }
  Session& current = session();
  if (!current.inductor) {
    const Json answer = current.ask({{"do", "warm_up"}});
    if (answer.contains("error")) {
      throw std::runtime_error("Inductor cannot compile even exp(x) here: " +
                               to_text(read_error(answer.at("error"))));
    }
    current.inductor = {.vector_isa = answer.at("isa"),
                        .vectorised = answer.at("vectorised"),
                        .can_pool = answer.at("pools"),
                        .cxx = answer.at("compiler")};
  }
  return *current.inductor;
}

void Worker::hide_gpus() {
  if (session().has_gpu) {
    retire();
  }
  if (Session& current = session(); !std::exchange(current.is_blind, true)) {
    current.ask({{"do", "hide_gpus"}});
  }
}

void Worker::warm_up_dynamo() {
  if (Session& current = session();
      !current.inductor && !current.has_gpu && !std::exchange(current.is_warm, true)) {
    current.ask({{"do", "warm_up_dynamo"}});
  }
}

Json Worker::ask(const Json& request) {
  return session().ask(request);
}

WorkerRun Worker::run_eager(const WorkerProgram& program, double timeout_seconds) {
  const Json poison = program.poison ? Json(*program.poison) : Json();
  return collect(
      {{"do", "eager"}, {"source", program.source}, {"seed", program.seed}, {"poison", poison}}, 1,
      timeout_seconds);
}

WorkerRun Worker::run_compiled(std::span<const WorkerProgram> programs, double timeout_seconds) {
  const Json list = mapped(programs, [](const WorkerProgram& program) {
    constexpr auto kernels = names_of<Kernels>("kernels", "plain", "pooled", "skipped");
    return Json{{"source", program.source},
                {"title", program.title},
                {"seed", program.seed},
                {"kernels", kernels[program.kernels]},
                {"scalar", program.is_scalar}};
  });
  return collect({{"do", "compiled"}, {"programs", list}}, programs.size(), timeout_seconds);
}

WorkerRun Worker::collect(const Json& request, size_t programs, double timeout_seconds) {
  begin(request);
  WorkerRun run{.reports = std::vector<std::vector<CallReport>>(programs)};
  double allowed = timeout_seconds;
  while (const std::optional<Json> message = hear(allowed)) {
    const Json& reply = *message;
    if (reply.contains("done")) {
      return run;
    }
    if (reply.contains("building")) {
      run.running.reset();
      allowed = timeout_seconds * (1 + (reply.at("building").get<double>() / 8));
    } else if (reply.contains("program")) {
      const size_t program = reply.at("program");
      run.running = program;
      allowed = timeout_seconds;
      if (reply.contains("observation")) {
        run.reports.at(program).push_back(read_call_report(reply.at("observation"), attached()));
      }
    }
  }
  run.death = abandon();
  run.was_killed = session_->was_killed;
  if (stop_ && stop_()) {
    throw Interrupted();
  }
  return run;
}

void Worker::begin(const Json& request) {
  session().process.clear_log();
  tell(request);
}

void Worker::tell(const Json& request) {
  session_->process.channel().send(request);
}

std::optional<Json> Worker::hear(double timeout_seconds) {
  return session_->process.receive(timeout_seconds, stop_);
}

ByteSpan Worker::attached() const {
  return session_->process.channel().attached();
}

Failure Worker::abandon() {
  session_->dead = true;
  const Ending ending = session_->process.end();
  session_->was_killed = ending.was_killed();
  return {.type = ending.timed_out ? Failure::Class::hang : Failure::Class::crash,
          .message = formatted("{}\n{}", to_text(ending), output())};
}

std::string Worker::output() const {
  return session_->process.log_tail();
}

bool Worker::is_inductor_warm() {
  return session().inductor.has_value();
}

void Worker::switch_off(const std::vector<std::string>& switches,
                        const std::filesystem::path& log) {
  const Json request{{"do", "switch_off"}, {"switches", switches}, {"log", log.string()}};
  session().ask(request);
  switches_ = request;
}

void Worker::switch_all_on() noexcept {
  try {
    switch_off({}, "/dev/null");
  } catch (const std::exception&) {
    retire();
  }
  switches_ = nullptr;
}

ReachNews Worker::take_reach() {
  if (!follows_coverage_ && !ask({{"do", "follow_coverage"}})) {
    throw InputError(formatted("following a compiler's coverage takes Python 3.12, and {} is older",
                               in_quotes(python_)));
  }
  follows_coverage_ = true;
  const Json answer = ask({{"do", "take_coverage"}});
  ReachNews news{{answer.at("version"), answer.at("branch_counts"), answer.at("rules")}};
  for (const auto& [title, reach] : answer.at("news").items()) {
    news.by_title[title] = {reach.at("branches"), reach.at("rules")};
  }
  return news;
}

void Worker::retire_if_bloated() {
  if (!session_ || session_->dead) {
    return;
  }
  // A GPU's libraries are mapped as they are first used.
  const size_t most = session_->warm_bytes + ((session_->has_context ? 5 : 1) * most_growth_bytes);
  if (session_->process.resident_bytes() > most) {
    session_.reset();
  }
}

}  // namespace skew
