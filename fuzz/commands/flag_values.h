// The values of flags. Each throws an InputError that shows the form it takes.
#pragma once

#include <cstdint>
#include <string_view>

#include "fuzz/campaign/lanes.h"

namespace skew {

// "90", "45s", "10m", "1.5h", "1h30m", in seconds.
double parse_duration(std::string_view text);

// Decimal, whatever its leading zeros; "50_000" and "50,000" are fine too.
uint64_t parse_count(std::string_view text);

// "500MB", "2 GiB", "1.5g", in bytes. Each unit is 1024 times the one before.
uint64_t parse_bytes(std::string_view text);

// "2/8", counted from 0.
Shard parse_shard(std::string_view text);

}  // namespace skew
