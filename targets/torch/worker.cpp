#include "targets/torch/worker.h"

#include <stdexcept>

#include <nlohmann/json.hpp>

#include "graph/case/version_range.h"
#include "graph/print/python_compile.h"
#include "graph/support/algorithm.h"
#include "graph/support/files.h"
#include "oracle/target.h"
#include "targets/torch/environment.h"

namespace skew {
namespace {

using Json = nlohmann::json;

constexpr Seconds start_up_timeout{600};
constexpr size_t most_growth_bytes = size_t{1} << 30U;

// The current folder comes last, for a user's own backend.
constexpr std::string_view bootstrap =
    "import os, sys; sys.path = [sys.argv[1], *filter(None, sys.path), os.getcwd()]; "
    "import torch; from skew_worker.main import main; main(sys.argv[1])";

std::vector<std::string> install(const std::string& python, const std::filesystem::path& folder) {
  const std::initializer_list<std::pair<std::string_view, std::string_view>> files{
#include "worker_files.inc"
  };
  std::filesystem::create_directory(folder / "skew_worker");
  for (const auto& [name, text] : files) {
    write_file(folder / "skew_worker" / name, text);
  }
  return {python, "-c", std::string(bootstrap), folder};
}

std::vector<std::byte> from_hex(const std::string& text) {
  const auto digit = [](char letter) { return letter <= '9' ? letter - '0' : letter - 'a' + 10; };
  std::vector<std::byte> bytes(text.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<std::byte>((digit(text[2 * i]) * 16) + digit(text[(2 * i) + 1]));
  }
  return bytes;
}

// Throws a ProgramError for a dtype that skew does not know.
Snapshot read_snapshot(const Json& json) {
  const std::string name = json.at("dtype");
  const std::optional<DType> dtype = find_dtype(name);
  if (!dtype) {
    throw ProgramError(formatted("skew cannot read a tensor of {}", name));
  }
  return {.is_tensor = json.value("is_tensor", true),
          .dtype = *dtype,
          .size = json.at("size").get<Ints>(),
          .stride = json.at("stride").get<Ints>(),
          .offset = json.at("offset"),
          .requires_grad = json.value("requires_grad", false),
          .storage = json.value("storage", -1),
          .bytes = from_hex(json.value("bytes", ""))};
}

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

CallReport read_report(const Json& json) {
  CallReport report{.graphs = json.value("graphs", size_t{0}),
                    .graph_breaks = json.value("graph_breaks", std::vector<std::string>())};
  if (json.contains("error")) {
    report.error = read_error(json.at("error"));
    return report;
  }
  try {
    report.observation.inputs = mapped(json.at("inputs"), read_snapshot);
    report.observation.outputs = mapped(json.at("outputs"), read_snapshot);
    report.observation.gradients = mapped(json.value("gradients", Json::array()), read_snapshot);
    for (const Json& prediction : json.at("predictions")) {
      report.observation.predictions.push_back({.real = read_snapshot(prediction.at("real")),
                                                .predicted = read_snapshot(prediction.at("fake"))});
      report.predicted_results.emplace_back(prediction.at("node"), prediction.at("result"));
    }
  } catch (const ProgramError& error) {
    report.error = {{.type = "Unsupported", .message = error.what()}};
  }
  return report;
}

std::string line_of(const Json& request) {
  return request.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string last_line(std::string_view text) {
  text = trimmed(text);
  return one_line(text.substr(text.rfind('\n') + 1));
}

}  // namespace

struct Worker::Session {
  Session(const std::string& python, const std::filesystem::path& scratch, bool share_work)
      : folder(scratch),
        process(install(python, folder.path()),
                for_pytorch({"TORCHINDUCTOR_COMPILE_THREADS=1", "PYTHONHASHSEED=0",
                             share_work ? "SYMPY_CACHE_SIZE=100000" : "SYMPY_CACHE_SIZE=1000"}),
                folder.path() / "log") {
    const Json hello =
        Json::parse(process.read_line(start_up_timeout).value_or(""), nullptr, false);
    if (!hello.contains("version")) {
      const std::string ending = to_text(process.stop());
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
    process.write_line(line_of(request));
    if (const std::optional<std::string> line = process.read_line(start_up_timeout)) {
      return Json::parse(*line).at("done");
    }
    dead = true;
    const std::string ending = to_text(process.stop());
    throw std::runtime_error(
        formatted("the Python worker failed to start ({}):\n{}", ending, process.log_tail()));
  }

  ScratchFolder folder;
  Process process;
  std::string version;
  std::vector<std::string> backends;
  std::optional<InductorFacts> inductor;
  size_t warm_bytes = 0;
  bool dead = false;
};

CallReport read_call_report(std::string_view json) {
  return read_report(Json::parse(json));
}

std::string default_python() {
  constexpr std::string_view built_with = SKEW_DEFAULT_PYTHON;
  std::error_code ignored;
  return std::string(std::filesystem::exists(built_with, ignored) ? built_with : "python3");
}

Worker::Worker(std::string python, std::filesystem::path scratch, bool share_work)
    : python_(std::move(python)), scratch_(std::move(scratch)), share_work_(share_work) {}

Worker::Session& Worker::session() {
  if (!session_ || session_->dead || !session_->process.is_mine()) {
    session_.reset();
    session_ = std::make_shared<Session>(python_, scratch_, share_work_);
    session_->ask({{"do", "ready"}, {"share_work", share_work_}});
    if (!switches_.empty()) {
      session_->ask(Json::parse(switches_));
    }
    session_->warm_bytes = session_->process.resident_bytes();
  }
  return *session_;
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
  std::vector<std::string> known{"builtin", "meta", "aoti", "piecewise"};
  append(known, answer.at("known").get<std::vector<std::string>>());
  throw InputError(unknown_name("target", name, known));
}

const InductorFacts& Worker::warm_up_inductor() {
  Session& current = session();
  if (!current.inductor) {
    const Json answer =
        current.ask({{"do", "warm_up"},
                     {"mend", formatted("import ctypes, os, sys\n{}", python_sleef_mend())}});
    if (answer.contains("error")) {
      throw std::runtime_error("Inductor cannot compile even exp(x) here: " +
                               to_text(read_error(answer.at("error"))));
    }
    current.inductor = {.vector_isa = answer.at("isa"),
                        .vectorised = answer.at("vectorised"),
                        .can_pool = answer.at("pools")};
  }
  return *current.inductor;
}

WorkerRun Worker::run_eager(const WorkerProgram& program, Seconds timeout) {
  return collect(line_of({{"do", "eager"}, {"source", program.source}, {"seed", program.seed}}), 1,
                 timeout);
}

WorkerRun Worker::run_compiled(std::span<const WorkerProgram> programs, Seconds timeout) {
  const Json list = mapped(programs, [](const WorkerProgram& program) {
    constexpr auto kernels = names_of<Kernels>("kernels", "plain", "pooled", "skipped");
    return Json{
        {"source", program.source}, {"seed", program.seed}, {"kernels", kernels[program.kernels]}};
  });
  return collect(line_of({{"do", "compiled"}, {"programs", list}}), programs.size(), timeout);
}

WorkerRun Worker::collect(const std::string& request, size_t programs, Seconds timeout) {
  begin(request);
  WorkerRun run{.reports = std::vector<std::vector<CallReport>>(programs)};
  Seconds allowed = timeout;
  while (const std::optional<std::string> line = hear(allowed)) {
    const Json reply = Json::parse(*line, nullptr, false);
    if (reply.contains("done")) {
      return run;
    }
    if (reply.contains("building")) {
      run.running.reset();
      allowed = timeout * (1 + (reply.at("building").get<double>() / 8));
    } else if (reply.contains("program")) {
      const size_t program = reply.at("program");
      run.running = program;
      allowed = timeout;
      if (reply.contains("observation")) {
        run.reports.at(program).push_back(read_report(reply.at("observation")));
      }
    }
  }
  run.death = abandon();
  if (stop_ && stop_()) {
    throw Interrupted();
  }
  return run;
}

void Worker::begin(const std::string& request) {
  session().process.clear_log();
  tell(request);
}

void Worker::tell(const std::string& line) {
  session_->process.write_line(line);
}

std::optional<std::string> Worker::hear(Seconds timeout) {
  return session_->process.read_line(timeout, stop_);
}

Failure Worker::abandon() {
  session_->dead = true;
  const Ending ending = session_->process.stop();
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
  switches_ = line_of(request);
}

void Worker::retire_if_bloated() {
  if (session_ && !session_->dead &&
      session_->process.resident_bytes() > session_->warm_bytes + most_growth_bytes) {
    session_.reset();
  }
}

}  // namespace skew
