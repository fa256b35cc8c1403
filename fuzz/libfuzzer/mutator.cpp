#include "fuzz/libfuzzer/mutator.h"

#include <algorithm>

#include "base/algorithm.h"
#include "base/text.h"
#include "generator/generator.h"

namespace skew {
namespace {

using Records = std::vector<Script>;

// More than nearly any step reads.
constexpr size_t record_bytes = 96;

Records split_records(Bytes script) {
  return mapped(records_of(script),
                [](Bytes record) { return Script(record.begin(), record.end()); });
}

Script joined(const Records& records, size_t most_bytes) {
  Script script;
  for (const Script& record : records) {
    if (script.size() + 1 + record.size() > most_bytes) {
      break;
    }
    script.push_back(record.size());
    append(script, record);
  }
  return script;
}

// Keeps the first `kept` answers, and draws the others anew.
Script redrawn(Script record, size_t kept, Choices& dice) {
  record.resize(std::min(kept, record.size()));
  while (record.size() < record_bytes) {
    record.push_back(dice.below(256));
  }
  return record;
}

Records fresh_records(Choices& dice) {
  Records records(1 + dice.between(1, default_menu().profile().most_steps));
  std::ranges::generate(records, [&] { return redrawn({}, 0, dice); });
  return records;
}

// A place between two steps, or at either end of them.
size_t any_gap(const Records& records, Choices& dice) {
  return 1 + dice.below(records.size());
}

void rearrange_steps(Records& records, Choices& dice) {
  const size_t step = 1 + dice.below(records.size() - 1);
  Script record = records[step];
  const int way = dice.pick({0, 0, 1, 2});
  if (way != 2) {
    erase_at(records, step);  // Alone this drops the step; with what follows, it moves it.
  }
  if (way != 0) {
    insert_at(records, any_gap(records, dice), std::move(record));
  }
}

}  // namespace

Bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

uint64_t hash_of(Bytes bytes) {
  return mix(stable_hash({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
}

Script random_script(uint64_t seed) {
  Choices dice(seed);
  return joined(fresh_records(dice), longest_script);
}

void Mutator::observe(Bytes script, const Choices& spent) {
  const std::vector<Bytes> records = records_of(script);
  for (size_t i = 0; i < records.size(); ++i) {
    if (const size_t read = records[i].size() - spent.unread()[i].size(); read > 0) {
      bytes_read_[hash_of(records[i]) % bytes_read_.size()] = read;
    }
  }
}

void Mutator::change_answer(Script& record, Choices& dice) const {
  const size_t read = bytes_read_[hash_of(record) % bytes_read_.size()];
  record = redrawn(record, record.size(), dice);
  const size_t place = dice.below(std::min(read > 0 ? read : record_bytes, record.size()));
  if (dice.percent(25)) {
    record = redrawn(record, place, dice);
  } else {
    record[place] += 1 + dice.below(255);
  }
}

Script Mutator::mutate(Bytes script, size_t most_bytes, uint64_t seed) {
  begun_ = true;
  Choices dice(seed);
  Records records = split_records(script);
  const size_t roll = dice.below(100);
  // New programs keep coming, since many bugs lie on edges that the corpus has long covered.
  if (records.size() == 1 || roll < 15) {
    records = fresh_records(dice);
  } else if (roll < 25) {
    change_answer(records.front(), dice);
  } else if (roll < 55) {
    change_answer(records[1 + dice.below(records.size() - 1)], dice);
  } else if (roll < 65) {
    records[1 + dice.below(records.size() - 1)] = redrawn({}, 0, dice);
  } else if (roll < 85) {
    const size_t gap = dice.percent(50) ? records.size() : any_gap(records, dice);
    insert_at(records, gap, redrawn({}, 0, dice));
  } else {
    rearrange_steps(records, dice);
  }
  return joined(records, most_bytes);
}

Script Mutator::cross(Bytes first, Bytes second, size_t most_bytes, uint64_t seed) {
  begun_ = true;
  Choices dice(seed);
  Records records = split_records(first);
  const Records donor = split_records(second);
  if (donor.size() == 1) {
    return mutate(first, most_bytes, seed);
  }
  const size_t gap = any_gap(records, dice);
  const int64_t start = dice.between(1, std::ssize(donor) - 1);
  int64_t end = std::ssize(donor);
  if (dice.percent(50)) {
    records.resize(gap);
  } else {
    end = std::min(end, start + dice.between(1, 3));
  }
  records.insert(records.begin() + static_cast<std::ptrdiff_t>(gap), donor.begin() + start,
                 donor.begin() + end);
  return joined(records, most_bytes);
}

Mutator& process_mutator() {
  static Mutator mutator;
  return mutator;
}

}  // namespace skew
