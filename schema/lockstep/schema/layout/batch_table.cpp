#include <fmt/format.h>
#include <sqlite3.h>

#include <lockstep/schema/layout/batch_table.hpp>

namespace lockstep::detail::schema {
namespace {

struct Table : sqlite3_vtab {
  const BatchTable* source;
};

struct Cursor : sqlite3_vtab_cursor {
  const ColumnLayout* layouts;
  const ColumnView* columns;
  std::size_t row;
  std::size_t end;
};

Cursor& own(sqlite3_vtab_cursor* cursor) { return *static_cast<Cursor*>(cursor); }

int connect(sqlite3* db, void* source, int /*count*/, const char* const* /*arguments*/,
            sqlite3_vtab** table, char** /*error*/) {
  const auto* batch_table = static_cast<const BatchTable*>(source);
  std::string declaration = "CREATE TABLE batch(";
  for (std::size_t index = 0; index < batch_table->columns.size(); ++index)
    declaration += fmt::format("v{},", index);
  declaration.back() = ')';
  const int status = sqlite3_declare_vtab(db, declaration.c_str());
  if (status == SQLITE_OK) *table = new Table{{}, batch_table};
  return status;
}

int rewind(sqlite3_vtab_cursor* cursor, int /*plan*/, const char* /*plan_text*/, int /*count*/,
           sqlite3_value** /*arguments*/) {
  const BatchTable& source = *static_cast<Table*>(cursor->pVtab)->source;
  own(cursor) = {*cursor, source.columns.data(), source.batch->columns.data(), source.batch->begin,
                 source.batch->end};
  return SQLITE_OK;
}

int read_cell(sqlite3_vtab_cursor* cursor, sqlite3_context* result, int index) {
  const std::size_t row = own(cursor).row;
  const ColumnView& column = own(cursor).columns[index];
  if (column.is_null(row)) return SQLITE_OK;
  switch (own(cursor).layouts[index].type) {
    case SqlType::integer:
      sqlite3_result_int64(result, column.integers[row]);
      break;
    case SqlType::real:
      sqlite3_result_double(result, column.reals[row]);
      break;
    case SqlType::text:
      const std::int64_t start = column.start_of(row);
      sqlite3_result_text64(result, column.text + start, column.integers[row] - start,
                            SQLITE_STATIC, SQLITE_UTF8);
  }
  return SQLITE_OK;
}

// Without xCreate, the module is itself a table.
constexpr sqlite3_module batch_module = [] {
  sqlite3_module callbacks{};
  callbacks.xConnect = connect;
  callbacks.xBestIndex = [](sqlite3_vtab*, sqlite3_index_info*) { return SQLITE_OK; };
  callbacks.xDisconnect = [](sqlite3_vtab* table) {
    delete static_cast<Table*>(table);
    return SQLITE_OK;
  };
  callbacks.xOpen = [](sqlite3_vtab*, sqlite3_vtab_cursor** cursor) {
    *cursor = new Cursor{};
    return SQLITE_OK;
  };
  callbacks.xClose = [](sqlite3_vtab_cursor* cursor) {
    delete &own(cursor);
    return SQLITE_OK;
  };
  callbacks.xFilter = rewind;
  callbacks.xNext = [](sqlite3_vtab_cursor* cursor) {
    ++own(cursor).row;
    return SQLITE_OK;
  };
  callbacks.xEof = [](sqlite3_vtab_cursor* cursor) {
    return int{own(cursor).row == own(cursor).end};
  };
  callbacks.xColumn = read_cell;
  callbacks.xRowid = [](sqlite3_vtab_cursor* cursor, sqlite3_int64* id) {
    *id = static_cast<sqlite3_int64>(own(cursor).row);
    return SQLITE_OK;
  };
  return callbacks;
}();

}  // namespace

BatchTable::BatchTable(SQLite::Database& db, std::vector<ColumnLayout> columns)
    : name(fmt::format("_batch_{}", static_cast<void*>(this))),
      columns(std::move(columns)),
      db_(db) {
  db.check(sqlite3_create_module(db.getHandle(), name.c_str(), &batch_module, this));
}

BatchTable::~BatchTable() {
  sqlite3_create_module(db_.getHandle(), name.c_str(), nullptr, nullptr);
}

void BatchTable::feed(SQLite::Statement& statement, const Batch& rows) {
  batch = &rows;
  statement.exec();
  statement.reset();
}

}  // namespace lockstep::detail::schema
