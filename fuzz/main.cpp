// The `skew` program.
#include "fuzz/commands/command_line.h"

int main(int argc, char** argv) {
  return skew::run_command_line(argc, argv);
}
