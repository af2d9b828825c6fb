#include <fmt/format.h>

#include <lockstep/schema/layout/batch_statement.hpp>
#include <lockstep/schema/layout/event_sinks.hpp>
#include <lockstep/schema/values/batch_buffer.hpp>

namespace lockstep::detail::schema {
namespace {

class EventSink : public Sink {
 public:
  /// It holds `most_held` events, unless one tick has more.
  EventSink(const std::vector<ColumnLayout>& columns, std::size_t most_held)
      : held_(columns), most_held_(most_held) {}

  void start(std::int64_t run) override {
    run_ = run;
    held_.truncate(0);
    mark_.reset();
  }

  void append(const Batch& batch) override {
    held_.append(batch);
    if (!mark_) keep();
  }

  void mark() override { mark_ = held_.size(); }

  void keep() override {
    mark_.reset();
    if (held_.size() >= most_held_) flush();
  }

  void take_back() override { held_.truncate(*std::exchange(mark_, std::nullopt)); }

  void flush() override {
    const Batch events = held_.view();
    const std::int64_t* const keys = events.columns[0].integers;
    order_.resize(events.end);
    for (std::size_t row = 0; row < events.end; ++row) order_[row] = {keys[row], row};
    std::ranges::stable_sort(order_, {}, &Event::key);
    for (auto first = order_.begin(), last = first; first != order_.end(); first = last) {
      last =
          std::find_if(first, order_.end(), [&](Event event) { return event.key != first->key; });
      fold(events, {first, last});
    }
    store();
    held_.truncate(0);
  }

 protected:
  struct Event {
    std::int64_t key;
    std::size_t row;
  };

  /// Takes the events of one key, in the order in which they happened. The keys ascend.
  virtual void fold(const Batch& events, std::span<const Event> of_key) = 0;

  /// Comes after all keys.
  virtual void store() = 0;

  [[nodiscard]] std::int64_t run() const { return run_; }

 private:
  std::int64_t run_ = 0;
  BatchBuffer held_;
  std::size_t most_held_;
  std::optional<std::size_t> mark_;
  std::vector<Event> order_;
};

std::string names_of(std::span<const ColumnLayout> columns, const char* pattern) {
  std::vector<std::string> names;
  for (const ColumnLayout& column : columns)
    names.push_back(fmt::format(fmt::runtime(pattern), column.name));
  return fmt::format("{}", fmt::join(names, ", "));
}

// OR FAIL spares SQLite a journal for the statement; any error ends the transaction anyway.
BatchStatement insertion_into(SQLite::Database& db, const std::string& target,
                              const std::vector<ColumnLayout>& columns,
                              const std::string& upsert = "") {
  return {db, columns, [=](const std::vector<std::string>& values, const std::string& table) {
            return fmt::format("INSERT OR FAIL INTO {} (run, {}) SELECT ?1, {} FROM {} {}", target,
                               names_of(columns, "{}"), fmt::join(values, ", "), table, upsert);
          }};
}

class KeyedSink final : public EventSink {
 public:
  KeyedSink(SQLite::Database& db, const std::string& table,
            const std::vector<ColumnLayout>& columns, std::size_t changing)
      : EventSink(columns, 16'000),  // Few enough to be stored while the model makes the next.
        fixed_(columns.size() - changing),
        rows_(columns),
        upsert_(insertion_into(
            db, table, columns,
            "WHERE true ON CONFLICT DO UPDATE SET " +
                names_of(std::span(columns).last(changing), "{0} = excluded.{0}"))) {}

 private:
  void fold(const Batch& events, std::span<const Event> of_key) override {
    for (std::size_t index = 0; index < events.columns.size(); ++index) {
      const Event event = index < fixed_ ? of_key.front() : of_key.back();
      rows_.add(index, events.columns[index].cell(upsert_.columns()[index].type, event.row));
    }
    rows_.end_row();
  }

  void store() override {
    upsert_.run(run(), rows_.view());
    rows_.truncate(0);
  }

  std::size_t fixed_;
  BatchBuffer rows_;
  BatchStatement upsert_;
};

class LifeSink final : public EventSink {
 public:
  LifeSink(SQLite::Database& db, Statements& statements, const std::vector<ColumnLayout>& columns)
      : EventSink(columns, 600'000),  // Enough that most short lives end before they are stored.
        statements_(statements),
        insert_(insertion_into(db, "_lives",
                               {{"agent", SqlType::integer},
                                {"type", SqlType::text},
                                {"name", SqlType::text},
                                {"born", SqlType::integer},
                                {"died", SqlType::integer},
                                {"group_name", SqlType::text},
                                {"role", SqlType::text},
                                {"joined", SqlType::integer},
                                {"left_at", SqlType::integer}})),
        rows_(insert_.columns()),
        doomed_(db, {{"agent", SqlType::integer}}),
        bury_(db, fmt::format("UPDATE OR FAIL _lives SET died = iif(born IS NULL, NULL, ?2), "
                              "left_at = iif(joined IS NULL, NULL, coalesce(left_at, ?2)) "
                              "WHERE _zero = 0 AND run = ?1 AND agent IN (SELECT v0 FROM {})",
                              doomed_.name)) {}

 private:
  struct Membership {
    Cell group{};
    Cell role{};
    Cell joined{};
    Cell left_at{};
  };

  void fold(const Batch& events, std::span<const Event> of_agent) override {
    const std::int64_t agent = of_agent[0].key;
    Cell type;
    Cell name;
    Cell born;
    Cell died;
    memberships_.clear();
    for (const Event event : of_agent) {
      const std::int64_t tick = events.columns[2].integers[event.row];
      const auto text = [&](std::size_t column) {
        return events.columns[column].cell(SqlType::text, event.row);
      };
      switch (static_cast<LifeEvent>(events.columns[1].integers[event.row])) {
        case LifeEvent::birth:
          std::tie(type, name, born) = std::tuple(text(3), text(4), tick);
          break;
        case LifeEvent::death:
          died = tick;
          if (born.index() == 0) deaths_[tick].push_back(agent);
          break;
        case LifeEvent::role_taken:
          memberships_.push_back({text(3), text(4), tick});
          break;
        case LifeEvent::role_left:
          end_membership(agent, {text(3), text(4), {}, tick});
      }
    }
    if (memberships_.empty() && born.index() != 0) memberships_.emplace_back();
    for (const Membership& membership : memberships_) {
      const bool ends_in_death = membership.joined.index() != 0 && membership.left_at.index() == 0;
      rows_.add_row({agent, type, name, born, born.index() != 0 ? died : Cell(), membership.group,
                     membership.role, membership.joined,
                     ends_in_death ? died : membership.left_at});
      type = name = born = Cell();
    }
  }

  // Searches backwards, because a membership that ends is usually one of the agent's latest.
  void end_membership(std::int64_t agent, const Membership& ending) {
    const auto held =
        std::find_if(memberships_.rbegin(), memberships_.rend(), [&](const Membership& membership) {
          return membership.role == ending.role && membership.group == ending.group;
        });
    if (held != memberships_.rend()) {
      held->left_at = ending.left_at;
      return;
    }
    static const std::string update =
        "UPDATE OR FAIL _lives SET left_at = ? WHERE rowid = (SELECT rowid FROM _lives "
        "WHERE _zero = 0 AND run = ? AND agent = ? AND group_name = ? AND role = ? "
        "ORDER BY rowid DESC LIMIT 1)";
    statements_.run(update, {ending.left_at, run(), agent, ending.group, ending.role});
  }

  void store() override {
    for (const auto& [tick, agents] : std::exchange(deaths_, {})) {
      bury_.bind(1, run());
      bury_.bind(2, tick);
      doomed_.feed(bury_, {.columns = {{agents.data()}}, .ticks = {}, .end = agents.size()});
    }
    insert_.run(run(), rows_.view());
    rows_.truncate(0);
  }

  Statements& statements_;
  BatchStatement insert_;
  BatchBuffer rows_;
  BatchTable doomed_;
  SQLite::Statement bury_;
  std::vector<Membership> memberships_;
  std::map<std::int64_t, std::vector<std::int64_t>> deaths_;  // Of agents that are stored, by tick.
};

}  // namespace

std::unique_ptr<Sink> keyed_sink(SQLite::Database& db, const std::string& table,
                                 const std::vector<ColumnLayout>& columns, std::size_t changing) {
  return std::make_unique<KeyedSink>(db, table, columns, changing);
}

std::unique_ptr<Sink> life_sink(SQLite::Database& db, Statements& statements,
                                const std::vector<ColumnLayout>& columns) {
  return std::make_unique<LifeSink>(db, statements, columns);
}

}  // namespace lockstep::detail::schema
