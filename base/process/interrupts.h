// Ctrl-C, SIGTERM and SIGHUP as a request to wind up. A second one ends the process at once.
#pragma once

namespace skew {

void catch_interrupts();
bool was_interrupted();

}  // namespace skew
