#include <sqlite3.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <support/scratch.hpp>

namespace support {

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "lockstep-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void Scratch::write(const std::string& name, const std::string& contents) const {
  std::ofstream(folder_ / name, std::ios::binary) << contents;
}

std::vector<std::string> Scratch::files() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder_))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::string read_file(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

Sql::Sql(const std::string& file) {
  sqlite3* db = nullptr;
  const int status = sqlite3_open(file.c_str(), &db);
  db_.reset(db, sqlite3_close);
  if (status != SQLITE_OK) throw std::runtime_error("cannot open " + file);
  sqlite3_busy_timeout(db, 60'000);
  const auto count = [](void* hundreds) {
    ++*static_cast<std::int64_t*>(hundreds);
    return 0;
  };
  sqlite3_progress_handler(db, 100, count, hundreds_.get());
}

Json Sql::operator()(const std::string& statement) const {
  sqlite3_stmt* prepared = nullptr;
  int status = sqlite3_prepare_v2(db_.get(), statement.c_str(), -1, &prepared, nullptr);
  const std::shared_ptr<sqlite3_stmt> owner(prepared, sqlite3_finalize);
  *hundreds_ = 1;
  Json rows = Json::array();
  while (prepared != nullptr && (status = sqlite3_step(prepared)) == SQLITE_ROW) {
    Json& row = rows.emplace_back(Json::array());
    for (int i = 0; i < sqlite3_column_count(prepared); ++i) {
      const int type = sqlite3_column_type(prepared, i);
      Json& cell = row.emplace_back();
      if (type == SQLITE_INTEGER) cell = sqlite3_column_int64(prepared, i);
      if (type == SQLITE_FLOAT) cell = sqlite3_column_double(prepared, i);
      if (type != SQLITE_TEXT && type != SQLITE_BLOB) continue;
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(prepared, i));
      cell = std::string(text, sqlite3_column_bytes(prepared, i));
    }
  }
  if (status != SQLITE_DONE)
    throw std::runtime_error(sqlite3_errmsg(db_.get()) + (": " + statement));
  return rows;
}

Json Sql::column(const std::string& statement) const {
  Json values = Json::array();
  for (const Json& row : (*this)(statement)) values.push_back(row[0]);
  return values;
}

}  // namespace support
