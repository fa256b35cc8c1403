#include "oracle/gpu_failures.h"

#include <algorithm>

namespace skew {

void account_for_gpu(Observation& observation, const std::optional<GpuLoss>& loss) {
  if (loss) {
    const bool asserted = loss->code == GpuLoss::device_side_assertion;
    observation = {
        .failure = Failure{
            .type = asserted ? Failure::Class::raised : Failure::Class::crash,
            .message = formatted("the GPU's context was lost: {}", first_line(loss->message)),
            .loses_gpu = true}};
  }
}

bool has_lost_context(const Observation& observation) {
  return observation.failure && observation.failure->loses_gpu;
}

Observations observe_past_losses(const Case& test,
                                 const std::function<Observations(const Case&)>& run,
                                 const std::function<void()>& replace_process) {
  Observations all;
  for (Case rest = test; !rest.calls.empty();) {
    const Observations some = run(rest);
    auto end = std::ranges::find_if(some, has_lost_context);
    if (end != some.end()) {
      ++end;
      replace_process();
    }
    all.insert(all.end(), some.begin(), end);
    rest.calls.erase(rest.calls.begin(), rest.calls.begin() + (end - some.begin()));
  }
  return all;
}

}  // namespace skew
