// What the users of one Store share: the open file, and all that has been prepared for it.
#pragma once

#include <lockstep/schema/format.hpp>
#include <lockstep/schema/layout/layout.hpp>

namespace lockstep::detail::schema {

class Connection {
 public:
  explicit Connection(std::unique_ptr<WritableFile> opened) : file(std::move(opened)) {}

  const std::unique_ptr<WritableFile> file;
  Statements statements{file->db()};
  Layout layout{file->db()};

  Sink& sink(const TableLayout& table) {
    std::unique_ptr<Sink>& made = sinks_[table];
    if (!made) made = layout.sink_for(table);
    return *made;
  }

  /// Also drops the sinks, because the rollback may remove their tables. It is safe to call after
  /// SQLite has rolled back by itself.
  void roll_back() {
    sinks_.clear();
    file->roll_back();
  }

 private:
  std::map<TableLayout, std::unique_ptr<Sink>> sinks_;
};

}  // namespace lockstep::detail::schema
