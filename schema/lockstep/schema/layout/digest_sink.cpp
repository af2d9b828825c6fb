#include <boost/algorithm/hex.hpp>
#include <charconv>
#include <lockstep/schema/layout/digest_sink.hpp>

namespace lockstep::detail::schema {
namespace {

constexpr std::size_t hash_digits = 16;

bool is_hash(std::string_view text) {
  return text.size() == hash_digits && std::ranges::all_of(text, [](char digit) {
           return (digit >= '0' && digit <= '9') || (digit >= 'a' && digit <= 'f');
         });
}

}  // namespace

DigestSink::DigestSink(SQLite::Database& db, Statements& statements)
    : statements_(statements),
      insert_(db, "INSERT OR FAIL INTO _digests VALUES (?, ?, ?, ?, ?, ?)") {}

void DigestSink::start(std::int64_t run) {
  run_ = run;
  form_ = statements_.integer("SELECT max(form) FROM _digest_forms WHERE run = ?", {run});
  changing_.clear();
  last_parts_.clear();
  last_json_.clear();
}

// The last part has no hash, and its lead ends the object.
std::vector<DigestSink::Part> DigestSink::parts_of(std::string_view json) {
  constexpr std::string_view before_hash = R"(":")";
  std::vector<Part> parts;
  for (std::size_t at = 0; (at = json.find(before_hash, at)) != std::string_view::npos;) {
    at += before_hash.size();
    if (!is_hash(json.substr(at, hash_digits))) continue;
    parts.push_back({json.substr(0, at), json.substr(at, hash_digits)});
    json.remove_prefix(std::exchange(at, 0) + hash_digits);
  }
  parts.push_back({json, {}});
  return parts;
}

bool DigestSink::note_changes(const std::vector<Part>& parts) {
  bool fits = std::ranges::equal(parts, last_parts_, {}, &Part::lead, &Part::lead);
  if (!fits) return false;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (is_blank_[index] || parts[index].hash == last_parts_[index].hash) continue;
    changing_.emplace(parts[index].lead);
    fits = false;
  }
  return fits;
}

void DigestSink::store_form(const std::vector<Part>& parts) {
  ++form_;
  is_blank_.clear();
  std::string text;
  std::int64_t blank = 0;
  for (const Part& part : parts) {
    text += part.lead;
    is_blank_.push_back(changing_.contains(part.lead));
    if (is_blank_.back() || part.hash.empty()) {
      statements_.run("INSERT OR FAIL INTO _digest_forms VALUES (?, ?, ?, ?)",
                      {run_, form_, blank++, text});
      text.clear();
    } else {
      text += part.hash;
    }
  }
}

void DigestSink::store(std::int64_t tick, std::string_view digest, std::string_view json,
                       const Cell& history) {
  // Half of the stops of a clock that jumps change nothing. The view looks only one row back.
  const bool repeats = json == last_json_ && last_has_hashes_;
  last_has_hashes_ = !repeats;
  std::string hashes;
  if (!repeats) {
    const std::vector<Part> parts = parts_of(json);
    if (!note_changes(parts)) store_form(parts);
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (is_blank_[index]) boost::algorithm::unhex(parts[index].hash, std::back_inserter(hashes));
    }
    last_json_ = json;
    last_parts_ = parts;
    const auto moved = [&](std::string_view text) {
      return std::string_view(last_json_).substr(text.data() - json.data(), text.size());
    };
    for (Part& part : last_parts_)
      part = {moved(part.lead), part.hash.empty() ? "" : moved(part.hash)};
  }
  std::uint64_t bits = 0;
  std::from_chars(digest.begin(), digest.end(), bits, 16);
  insert_.clearBindings();
  insert_.bind(1, run_);
  insert_.bind(2, tick);
  insert_.bind(3, static_cast<std::int64_t>(bits));
  if (history.index() != 0) insert_.bind(4, std::get<std::int64_t>(history));
  insert_.bind(5, form_);
  if (!repeats) insert_.bind(6, hashes.data(), static_cast<int>(hashes.size()));
  insert_.exec();
  insert_.reset();
}

void DigestSink::append(const Batch& batch) {
  batch.for_each_tick([&](std::int64_t tick, std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      store(tick, batch.columns[0].text_at(row), batch.columns[1].text_at(row),
            batch.columns.size() > 2 ? batch.columns[2].cell(SqlType::integer, row) : Cell());
    }
  });
}

}  // namespace lockstep::detail::schema
