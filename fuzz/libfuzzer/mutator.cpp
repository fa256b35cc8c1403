#include "fuzz/libfuzzer/mutator.h"

#include <algorithm>

#include "base/algorithm.h"
#include "base/text.h"
#include "generator/generator.h"

namespace skew {
namespace {

using Records = std::vector<Script>;

// With so many slots, few of a step's questions share one.
constexpr size_t record_bytes = 64;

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

Script fresh_record(Choices& dice) {
  Script record(record_bytes);
  std::ranges::generate(record, [&] { return dice.below(insisting); });
  return record;
}

Records fresh_records(Choices& dice) {
  Records records(1 + dice.between(1, default_menu().profile().most_steps));
  std::ranges::generate(records, [&] { return fresh_record(dice); });
  return records;
}

// A short script is quicker to check, and a change to it more often falls on the step that matters.
void drop_steps(Records& records, Choices& dice) {
  const size_t begin = 1 + dice.below(records.size() - 1);
  if (dice.percent(40)) {
    records = {records.front(), records[begin]};
    return;
  }
  const size_t count = std::min(1 + dice.below(records.size() - begin), records.size() - 2);
  const auto first = records.begin() + static_cast<std::ptrdiff_t>(begin);
  records.erase(first, first + static_cast<std::ptrdiff_t>(count));
}

// A place between two steps, or at either end of them.
size_t any_gap(const Records& records, Choices& dice) {
  return 1 + dice.below(records.size());
}

void move_or_repeat_step(Records& records, Choices& dice) {
  const size_t step = 1 + dice.below(records.size() - 1);
  Script record = records[step];
  if (dice.percent(30)) {
    erase_at(records, step);
  }
  insert_at(records, any_gap(records, dice), std::move(record));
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
    if (const uint64_t read = (spent.slots_read(i) & Slots(~uint64_t{0})).to_ullong(); read != 0) {
      slots_read_[hash_of(records[i]) % slots_read_.size()] = read;
    }
  }
}

// Most answers matter little, so several change at once.
void Mutator::change_answers(Script& record, Choices& dice) const {
  const uint64_t read = slots_read_[hash_of(record) % slots_read_.size()];
  record.resize(record_bytes);
  std::vector<size_t> slots;
  for (size_t slot = seed_bytes; slot < record_bytes; ++slot) {
    if (read == 0 || ((read >> slot) & 1U) != 0) {
      slots.push_back(slot);
    }
  }
  const size_t count = slots.empty() ? 0 : 1 + dice.below(1 + (slots.size() / 3));
  for (size_t i = 0; i < count; ++i) {
    uint8_t& byte = record[dice.pick_from(slots)];
    byte = byte != insisting && dice.percent(30) ? insisting : dice.below(insisting);
  }
}

// New programs keep coming, since many bugs lie on edges that have long been taken. They are
// larger than the frontier's, and so take about half of the time.
Script Mutator::next(Bytes suggested, size_t most_bytes, uint64_t seed) {
  const size_t roll = Choices(~seed).below(100);
  if (roll < 25) {
    return mutate({}, most_bytes, seed);
  }
  if (roll < 30) {
    return mutate(suggested, most_bytes, seed);
  }
  return roll < 33 ? cross(frontier_.rarest(), suggested, most_bytes, seed)
                   : mutate(frontier_.rarest(), most_bytes, seed);
}

Script Mutator::mutate(Bytes script, size_t most_bytes, uint64_t seed) {
  begun_ = true;
  Choices dice(seed);
  Records records = split_records(script);
  const size_t steps = records.size() - 1;
  const size_t roll = dice.below(100);
  if (steps == 0) {
    records = fresh_records(dice);
  } else if (dice.percent(static_cast<int>(std::min<size_t>(12 * (steps - 1), 50)))) {
    drop_steps(records, dice);
  } else if (roll < 20) {
    change_answers(records.front(), dice);
  } else if (roll < 80) {
    change_answers(records[1 + dice.below(steps)], dice);
  } else if (roll < 93) {
    insert_at(records, any_gap(records, dice), fresh_record(dice));
  } else {
    move_or_repeat_step(records, dice);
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
