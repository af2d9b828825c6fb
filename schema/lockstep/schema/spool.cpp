#include <fmt/core.h>

#include <filesystem>
#include <lockstep/schema/spool.hpp>
#include <lockstep/schema/values/packing.hpp>
#include <system_error>

namespace lockstep::detail::schema {
namespace {

// A record is its size, the call that it stands for, and that call's arguments.
enum class Call : std::uint8_t {
  begin,
  append,
  open_tick,
  close_tick,
  commit,
  amend,
  undeliver,
  end
};

constexpr std::size_t spool_block = std::size_t{1} << 20;

[[noreturn]] void fail_in_temporary_folder() {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(),
                          fmt::format("the temporary folder {} (TMPDIR chooses it)",
                                      std::filesystem::temp_directory_path().string()));
}

class SpoolWriter final : public RunSink {
 public:
  SpoolWriter(Spool& spool, std::int64_t run) : spool_(spool), run_(run) {}

  void note(Call call, const auto&... arguments) {
    note_with(call, [&](Packer& pack) { pack(arguments...); });
  }

  [[nodiscard]] std::int64_t run() const override { return run_; }
  [[nodiscard]] std::string file() const override { return ""; }
  [[nodiscard]] bool has_readers() const override { return false; }

  void append(const TableLayout& table, const Batch& batch) override {
    note_with(Call::append, [&](Packer& pack) {
      pack(table, batch.ticks, batch.begin, batch.end);
      for (std::size_t index = 0; const ColumnView& column : batch.columns) {
        const SqlType type = table.columns[index++].type;
        const std::size_t reals = type == SqlType::real ? batch.end : 0;
        const std::size_t letters = type == SqlType::text ? column.start_of(batch.end) : 0;
        pack(std::span(column.integers, batch.end - reals), std::span(column.reals, reals),
             std::span(column.text, letters), column.nulls);
      }
    });
    if (waiting_.size() >= spool_block) write();
  }

  void open_tick() override { note(Call::open_tick); }
  void close_tick(bool keep) override { note(Call::close_tick, keep); }
  void amend(const std::string& experiment) override { note(Call::amend, experiment); }
  void undeliver(std::int64_t tick) override { note(Call::undeliver, tick); }

  void commit(const TickDigest& reached, double seconds) override {
    note(Call::commit, reached, seconds);
    write();
    is_whole_ = true;
  }

  void end(const std::string& status, const Failure& failure, double time) override {
    // Left open, the run is cut back to its last commit by end_run_at().
    if (!is_whole_) throw std::runtime_error(failure.message);
    note(Call::end, status, failure, time);
    write();
  }

 private:
  void note_with(Call call, const auto& pack_arguments) {
    const std::size_t start = waiting_.size();
    Packer pack(waiting_);
    pack(start, call);
    pack_arguments(pack);
    const std::size_t size = waiting_.size() - start;
    std::memcpy(waiting_.data() + start, &size, sizeof size);
  }

  void write() {
    is_whole_ = false;
    spool_.append(waiting_);
    waiting_.clear();
  }

  Spool& spool_;
  std::int64_t run_;
  std::string waiting_;
  bool is_whole_ = true;  // Whether the file ends with a commit.
};

class SpoolReader {
 public:
  SpoolReader(const Spool& spool, std::int64_t offset) : spool_(spool), offset_(offset) {}

  /// The next record after its size. Nothing at the end, or at one that was cut short.
  std::optional<Unpacker> next() {
    if (!load(sizeof(std::size_t))) return std::nullopt;
    const auto size = Unpacker(here()).take<std::size_t>();
    if (!load(size)) return std::nullopt;
    const Unpacker record(here() + sizeof size);
    offset_ += static_cast<std::int64_t>(size);
    return record;
  }

  [[nodiscard]] std::int64_t offset() const { return offset_; }

 private:
  [[nodiscard]] const char* here() const { return block_.data() + (offset_ - block_start_); }

  bool load(std::size_t size) {
    if (offset_ - block_start_ + size <= block_.size()) return true;
    block_start_ = offset_;
    block_.resize(std::min<std::size_t>(std::max(size, spool_block), end_ - offset_));
    spool_.read(offset_, block_);
    return size <= block_.size();
  }

  const Spool& spool_;
  std::int64_t end_ = spool_.size();
  std::int64_t offset_;
  std::int64_t block_start_ = offset_;
  std::string block_;
};

void play_append(Unpacker& record, RunSink& sink) {
  TableLayout table;
  Batch batch;
  record(table, batch.ticks, batch.begin, batch.end);
  batch.columns.resize(table.columns.size());
  for (ColumnView& column : batch.columns) {
    column.integers = record.take<std::span<const std::int64_t>>().data();
    column.reals = record.take<std::span<const double>>().data();
    column.text = record.take<std::span<const char>>().data();
    record(column.nulls);
  }
  sink.append(table, batch);
}

void play_call(Call call, Unpacker& record, RunSink& sink) {
  if (call == Call::append) play_append(record, sink);
  if (call == Call::open_tick) sink.open_tick();
  if (call == Call::close_tick) sink.close_tick(record.take<bool>());
  if (call == Call::amend) sink.amend(record.take<std::string>());
  if (call == Call::undeliver) sink.undeliver(record.take<std::int64_t>());
  if (call == Call::commit) {
    const auto reached = record.take<TickDigest>();
    sink.commit(reached, record.take<double>());
  }
}

}  // namespace

Spool::Spool() {
  std::string path = std::filesystem::temp_directory_path() / "lockstep-XXXXXX";
  file_ = Descriptor(mkostemp(path.data(), O_APPEND | O_CLOEXEC));
  if (!file_) fail_in_temporary_folder();
  unlink(path.c_str());
}

std::unique_ptr<RunSink> Spool::add_run(const RunInputs& inputs, Tables tables) {
  std::vector<TableLayout> layouts;
  for (const TableLayout* table : tables) layouts.push_back(*table);
  auto writer = std::make_unique<SpoolWriter>(*this, inputs.id.value());
  writer->note(Call::begin, inputs, layouts);
  return writer;
}

bool Spool::end_run_at(std::int64_t offset, const std::string& status, const Failure& failure) {
  std::int64_t committed = offset;
  for (SpoolReader reader(*this, offset); std::optional<Unpacker> record = reader.next();) {
    if (record->take<Call>() == Call::commit) committed = reader.offset();
  }
  truncate(committed);
  if (committed > offset) SpoolWriter(*this, 0).end(status, failure, wall_time());
  return committed > offset;
}

void Spool::play(const std::function<std::unique_ptr<RunSink>(const RunInputs&, Tables)>& open,
                 const std::function<void(const Ending&)>& ended) const {
  std::unique_ptr<RunSink> sink;
  for (SpoolReader reader(*this, 0); std::optional<Unpacker> record = reader.next();) {
    const auto call = record->take<Call>();
    if (call == Call::begin) {
      const auto inputs = record->take<RunInputs>();
      const auto layouts = record->take<std::vector<TableLayout>>();
      std::vector<const TableLayout*> tables;
      tables.reserve(layouts.size());
      for (const TableLayout& layout : layouts) tables.push_back(&layout);
      sink = open(inputs, tables);
    } else if (sink && call == Call::end) {
      const std::int64_t run = sink->run();
      const auto status = record->take<std::string>();
      const auto failure = record->take<Failure>();
      std::exchange(sink, nullptr)->end(status, failure, record->take<double>());
      ended({run, status, failure.message});
    } else if (sink) {
      play_call(call, *record, *sink);
    }
  }
}

void Spool::truncate(std::int64_t size) {
  if (ftruncate(file_.number(), size) != 0) fail_in_temporary_folder();
}

void Spool::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file_.number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_in_temporary_folder();
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void Spool::read(std::int64_t offset, std::string& bytes) const {
  std::int64_t filled = 0;
  for (ssize_t got = 1; got != 0; filled += std::max<ssize_t>(got, 0)) {
    got = pread(file_.number(), bytes.data() + filled, bytes.size() - filled, offset + filled);
    if (got < 0 && errno != EINTR) fail_in_temporary_folder();
  }
  bytes.resize(filled);
}

}  // namespace lockstep::detail::schema
