// The command line: its flags and help, and the exit code for each way of failing.
#pragma once

namespace skew {

int run_command_line(int argc, char** argv);

}  // namespace skew
