#include "targets/builtin/gpu_process.h"

#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "compiler/backends/cuda/kernel_cache.h"
#include "graph/support/algorithm.h"
#include "graph/torch/gpu.h"
#include "graph/yaml/case_file.h"
#include "targets/builtin/builtin_target.h"
#include "targets/process/lifetime.h"
#include "targets/process/packed.h"

namespace skew {
namespace {

using Json = nlohmann::json;

// A case that hangs the compiler is to be blamed when it runs, and not while it is rehearsed.
constexpr double rehearsal_seconds = 60;

void send(const LineSocket& socket, const Json& message) {
  socket.send(packed(message) + '\n');
}

std::optional<Json> receive(LineSocket& socket, double seconds) {
  const std::optional<std::string> line = socket.receive(seconds);
  if (!line) {
    return std::nullopt;
  }
  Json message = unpacked(*line);
  if (message.contains("bad_input")) {
    throw InputError(message["bad_input"].get<std::string>());
  }
  if (message.contains("error")) {
    throw std::runtime_error(message["error"].get<std::string>());
  }
  return message;
}

// What fails here fails again when its case runs, and is reported then.
void build_kernels(compiler::Settings settings, const Json& cases) {
  settings.rehearses = true;
  BuiltinTarget understudy(settings);
  for (const Json& text : cases) {
    try {
      Case test = read_case(text.get<std::string>());
      test.device = "cpu";
      understudy.run_compiled(test);
    } catch (const InputError&) {
      continue;
    }
  }
  try {
    settings.kernels->build_wanted();
  } catch (const compiler::cuda::SourceError&) {
    return;
  }
}

Json answer(const compiler::Settings& settings, const Json& request) {
  if (request.contains("rehearse")) {
    build_kernels(settings, request["rehearse"]);
    return nullptr;
  }
  Case test = read_case(request["case"].get<std::string>());
  test.device = settings.uses_gpu() ? "cuda" : "cpu";
  BuiltinTarget target(settings);
  const bool is_eager = request["side"] == GpuProcess::Side::eager;
  return to_message(is_eager ? target.run_eager(test) : target.run_compiled(test));
}

[[noreturn]] void serve(compiler::Settings settings, LineSocket& parent) {
  settings.poisons_memory = true;
  if (!settings.kernels) {
    settings.kernels = std::make_shared<compiler::cuda::KernelCache>();
  }
  const std::string problem = settings.uses_gpu() ? why_no_cuda() : "";
  while (const std::optional<Json> request = receive(parent, for_ever)) {
    try {
      send(parent, problem.empty() ? answer(settings, *request) : Json{{"bad_input", problem}});
    } catch (const InputError& error) {
      send(parent, {{"bad_input", error.what()}});
    } catch (const std::exception& error) {
      send(parent, {{"error", error.what()}});
    }
  }
  _exit(0);
}

}  // namespace

std::string why_no_cuda() {
  std::vector problems{load_cuda_libtorch(), compiler::cuda::why_no_gpu()};
  std::erase(problems, "");
  return problems.empty() ? "" : "cannot use CUDA: " + join(problems, ", and ");
}

int GpuProcess::start(const compiler::Settings& settings) {
  const std::array<int, 2> sockets = open_socket_pair();
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ == 0) {
    tie_to_parent(parent);
    close(sockets[0]);
    // The driver prints a line for each thread whose assertion fails.
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    LineSocket socket(sockets[1]);
    serve(settings, socket);
  }
  const std::error_code cause(errno, std::generic_category());
  close(sockets[1]);
  if (pid_ < 0) {
    close(sockets[0]);
    throw std::system_error(cause, "cannot start a process for the GPU");
  }
  return sockets[0];
}

// It gets to end by itself, so that a tool that watches it can write its report.
GpuProcess::~GpuProcess() {
  constexpr double grace_seconds = 2;
  if (is_alive()) {
    socket_.stop_sending();
    socket_.receive(grace_seconds);
    end();
  }
}

std::string GpuProcess::end() {
  kill(pid_, SIGKILL);
  return to_text(reap(std::exchange(pid_, -1)));
}

Observations GpuProcess::observe(Side side, const Case& test) {
  send(socket_, {{"side", side}, {"case", to_yaml(test)}});
  if (const std::optional<Json> calls = receive(socket_, for_ever)) {
    return observations_in(*calls);
  }
  const Observation crash{.failure = Failure{.type = Failure::Class::crash, .message = end()}};
  return {test.calls.size(), crash};
}

void GpuProcess::build_kernels_of(std::span<const Case> cases) {
  send(socket_, {{"rehearse", mapped(cases, to_yaml)}});
  if (!receive(socket_, rehearsal_seconds)) {
    end();
  }
}

}  // namespace skew
