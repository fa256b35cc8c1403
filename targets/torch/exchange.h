// An exchange of many messages with a Python process that halts at compiled calls.
#pragma once

#include <optional>
#include <string>

#include "base/process/channel.h"
#include "oracle/observation.h"

namespace skew {

class Exchange {
 public:
  Exchange() = default;
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  virtual ~Exchange() = default;

  virtual void tell(const Json& request) = 0;
  // Nothing if the process died or the time ran out. `abandon` then ends it and says which.
  virtual std::optional<Json> hear(double timeout_seconds) = 0;
  virtual ByteSpan attached() const = 0;
  virtual Failure abandon() = 0;
  // The end of what the process has printed.
  virtual std::string output() const = 0;
  virtual void retire() = 0;
};

}  // namespace skew
