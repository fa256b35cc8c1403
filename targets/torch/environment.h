// What the variables of skew's environment mean for a PyTorch that it starts.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace skew {

// With these NAME=value entries added. PATH is the user's, and after it the tools beside the Python
// that skew was built with: Inductor so takes CXX, else the user's g++, else the environment's.
// Dynamo may not hide a compiler's error by running the program eagerly.
std::vector<std::string> for_pytorch(const std::string& python, std::vector<std::string> variables);

// Writes skew's package into the folder, and gives the command that calls that module's `main`.
std::vector<std::string> running_module(const std::string& python,
                                        const std::filesystem::path& folder,
                                        std::string_view module);

// The folder of those tools if this program comes from there, and else empty.
std::string folder_if_lent(const std::string& program);

// Names the variable, if one keeps torch.compile from calling the backend that it is given.
std::optional<std::string> why_compiling_is_off();

}  // namespace skew
