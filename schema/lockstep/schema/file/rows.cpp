#include <sqlite3.h>

#include <boost/algorithm/hex.hpp>
#include <lockstep/schema/file/readable_file.hpp>
#include <lockstep/schema/file/rows.hpp>

namespace lockstep::detail::schema {
namespace {

// Throws a Refusal if the statement is at fault, and another error if the storage is.
[[noreturn]] void fail(sqlite3* db) {
  const int code = sqlite3_errcode(db);
  if (code == SQLITE_ERROR || code == SQLITE_MISMATCH || code == SQLITE_TOOBIG) {
    throw Refusal(sqlite3_errmsg(db));
  }
  // A query writes only the temporary files in which SQLite sorts and indexes.
  if (code == SQLITE_FULL || sqlite3_extended_errcode(db) == SQLITE_IOERR_WRITE) {
    throw std::runtime_error(
        "the temporary folder has no room for this query; set TMPDIR to a folder with more");
  }
  throw std::runtime_error(std::string(sqlite3_db_filename(db, "main")) + ": " +
                           sqlite3_errmsg(db));
}

// Null if only blanks and comments are left.
std::shared_ptr<sqlite3_stmt> prepare_next(sqlite3* db, const char*& sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(db, sql, -1, &statement, &sql) != SQLITE_OK) fail(db);
  return {statement, sqlite3_finalize};
}

}  // namespace

Rows::Rows(sqlite3* db, const std::string& sql, const std::vector<Value>& arguments,
           ReadFiles files)
    : files_(std::move(files)) {
  const char* rest = sql.c_str();
  statement_ = prepare_next(db, rest);
  sqlite3_stmt* const statement = statement_.get();
  if (statement == nullptr) throw Refusal("there is no SQL statement");
  if (sqlite3_stmt_readonly(statement) == 0) throw Refusal("a query is read-only, and this writes");
  if (prepare_next(db, rest)) throw Refusal("give one SQL statement at a time");
  restart(arguments);
}

std::vector<std::string> Rows::parameters() const {
  std::vector<std::string> names;
  for (int place = 1; place <= sqlite3_bind_parameter_count(statement_.get()); ++place) {
    const char* name = sqlite3_bind_parameter_name(statement_.get(), place);
    names.push_back(name != nullptr ? name + 1 : std::to_string(place));
  }
  return names;
}

void Rows::restart(const std::vector<Value>& arguments) {
  sqlite3_stmt* const statement = statement_.get();
  steps_ = 0;
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
  for (int place = 1; const Value& argument : arguments) {
    if (const auto* integer = std::get_if<std::int64_t>(&argument)) {
      sqlite3_bind_int64(statement, place, *integer);
    } else if (const auto* real = std::get_if<double>(&argument)) {
      sqlite3_bind_double(statement, place, *real);
    } else if (const auto* text = std::get_if<std::string>(&argument)) {
      sqlite3_bind_text64(statement, place, text->data(), text->size(), SQLITE_TRANSIENT,
                          SQLITE_UTF8);
    }
    ++place;
  }
}

std::vector<std::string> Rows::columns() const {
  std::vector<std::string> names(sqlite3_column_count(statement_.get()));
  for (int column = 0; std::string & name : names)
    name = sqlite3_column_name(statement_.get(), column++);
  return names;
}

bool Rows::next() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW || steps_++ % 1024 == 0) {
    for (const auto& file : files_) file->check_unchanged();
  }
  if (status != SQLITE_ROW && status != SQLITE_DONE) fail(sqlite3_db_handle(statement_.get()));
  return status == SQLITE_ROW;
}

Rows::Cell Rows::cell(std::size_t column) const {
  switch (sqlite3_column_type(statement_.get(), static_cast<int>(column))) {
    case SQLITE_INTEGER:
      return integer(column);
    case SQLITE_FLOAT:
      return sqlite3_column_double(statement_.get(), static_cast<int>(column));
    case SQLITE_TEXT:
      return text(column);
    case SQLITE_BLOB:
      hex_ = boost::algorithm::hex(std::string(text(column)));
      return hex_;
    default:
      return {};
  }
}

Value Rows::value(std::size_t column) const {
  return std::visit(
      []<class T>(T held) -> Value {
        if constexpr (std::is_same_v<T, std::string_view>) {
          return std::string(held);
        } else {
          return held;
        }
      },
      cell(column));
}

std::int64_t Rows::integer(std::size_t column) const {
  return sqlite3_column_int64(statement_.get(), static_cast<int>(column));
}

std::string_view Rows::text(std::size_t column) const {
  const void* bytes = sqlite3_column_blob(statement_.get(), static_cast<int>(column));
  const int size = sqlite3_column_bytes(statement_.get(), static_cast<int>(column));
  return {static_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

}  // namespace lockstep::detail::schema
