// Reads a graph from text, as NetworkX, igraph, R and spreadsheets write it.
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>
#include <cmath>
#include <lockstep/styles/spaces/graph.hpp>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

namespace lockstep {
namespace {

constexpr std::string_view blanks = " \t";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

template <class N>
std::optional<N> number(std::string_view text) {
  N value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

// The first of these that occurs outside quotes. Spaces and tabs are one kind without a tab.
std::string_view separators_of(std::string_view line) {
  std::string bare;
  for (bool quoted = false; const char letter : line) {
    quoted = quoted != (letter == '"');
    if (!quoted) bare += letter;
  }
  for (const std::string_view separator : {"\t", ";", ","}) {
    if (bare.find(separator) != std::string::npos) return separator;
  }
  return bare.find(' ') != std::string::npos ? blanks : "";
}

// Takes a quoted cell off the line. A doubled quote stands for one.
std::string take_quoted(std::string_view& line) {
  std::string cell;
  while (line.starts_with('"')) {
    const std::size_t end = line.find('"', 1);
    if (end == std::string_view::npos) throw InputError("a quote is not closed");
    cell += line.substr(1, end);
    line.remove_prefix(end + 1);
  }
  cell.pop_back();
  return cell;
}

void split(std::string_view line, std::string_view separators, std::vector<std::string>& cells) {
  cells.clear();
  while (!line.empty()) {
    std::string& cell = cells.emplace_back(line.starts_with('"') ? take_quoted(line) : "");
    const std::size_t end = std::min(line.find_first_of(separators), line.size());
    cell += trimmed(line.substr(0, end));
    line = line.substr(std::min(end + 1, line.size()));
    line.remove_prefix(
        std::min(line.find_first_not_of(separators == "\t" ? " " : blanks), line.size()));
  }
  // Spreadsheets pad short rows, and NetworkX ends an edge without data with {}.
  while (!cells.empty() && (cells.back().empty() || cells.back() == "{}")) cells.pop_back();
}

bool is_header(const std::vector<std::string>& cells) {
  constexpr std::array headers{"source target", "from to", "src dst", "node1 node2"};
  const auto lower = [](const std::string& text) {
    return boost::to_lower_copy(text, std::locale::classic());
  };
  return cells.size() >= 2 && std::ranges::count(headers, lower(cells[0] + ' ' + cells[1])) > 0;
}

class EdgeListReader {
 public:
  void read(std::string_view line) {
    if (line.empty() || line.starts_with('#') || line.starts_with('%')) return;
    if (separators_.empty()) separators_ = separators_of(line);
    split(line, separators_, cells_);
    if (cells_.empty()) return;
    if (is_header(cells_)) {
      if (graph_.nodes == 0) return;
      throw InputError("a header must come first; put # before a title");
    }
    if (cells_.size() > 1 && is_header({cells_[1], cells_[0]}))
      throw InputError("the source must come before the target");
    if (cells_.size() > 3) {
      throw InputError(fmt::format(
          "it has {} values, and an edge is two nodes and perhaps a weight", cells_.size()));
    }
    if (cells_.size() == 1 && !line.starts_with('"') && !separators_of(cells_[0]).empty() &&
        line.find_first_of(separators_) == std::string_view::npos) {
      throw InputError("its values are separated differently from those of the lines before");
    }
    const int from = node(cells_[0]);
    if (cells_.size() == 1) return;
    graph_.edges.push_back({from, node(cells_[1]), weight()});
    if (std::exchange(edge_width_, cells_.size()) != cells_.size() && graph_.edges.size() > 1) {
      throw InputError("either every edge has a weight, or none has");
    }
  }

  Graph finish() && {
    if (graph_.nodes == 0) throw InputError("it has no nodes");
    const auto is_number = [](const std::string& name) {
      return number<std::int64_t>(name).has_value();
    };
    const auto numbers = std::ranges::count_if(graph_.names, is_number);
    if (numbers == graph_.nodes) sort_by_number();
    if (numbers > 0 && numbers == graph_.nodes - 2 && !is_number(graph_.names[0]) &&
        !is_number(graph_.names[1])) {
      throw InputError(fmt::format(
          "'{}' and '{}' look like a header, as all other nodes are numbers: call the columns "
          "source and target, or put # before that line",
          graph_.names[0], graph_.names[1]));
    }
    return std::move(graph_);
  }

 private:
  int node(const std::string& name) {
    if (name.empty()) throw InputError("a node has no name");
    const auto [entry, added] = numbers_.try_emplace(name, graph_.nodes);
    if (added) {
      graph_.names.push_back(name);
      ++graph_.nodes;
    }
    return entry->second;
  }

  [[nodiscard]] double weight() const {
    const std::optional<double> value = cells_.size() < 3 ? 1 : number<double>(cells_[2]);
    if (value && std::isfinite(*value)) return *value;
    throw InputError(
        fmt::format("the weight '{:.40}' is not a finite number such as 0.5", cells_[2]));
  }

  void sort_by_number() {
    std::vector<std::pair<std::int64_t, int>> order;
    order.reserve(graph_.names.size());
    for (const std::string& name : graph_.names) {
      order.emplace_back(*number<std::int64_t>(name), order.size());
    }
    std::ranges::sort(order);
    std::vector<int> rank(order.size());
    std::vector<std::string> old = std::exchange(graph_.names, {});
    for (const auto& [value, node] : order) {
      rank[node] = static_cast<int>(graph_.names.size());
      graph_.names.push_back(std::move(old[node]));
    }
    for (Graph::Edge& edge : graph_.edges) edge = {rank[edge.from], rank[edge.to], edge.weight};
  }

  Graph graph_;
  std::unordered_map<std::string, int> numbers_;
  std::string_view separators_;
  std::vector<std::string> cells_;
  std::size_t edge_width_ = 0;
};

}  // namespace

Graph Graph::parse(std::string_view edge_list) {
  if (edge_list.find('\0') != std::string_view::npos) {
    throw InputError("it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  }
  if (edge_list.starts_with("\xef\xbb\xbf")) edge_list.remove_prefix(3);
  EdgeListReader reader;
  for (std::size_t line = 1; !edge_list.empty(); ++line) {
    const std::size_t end = std::min(edge_list.find_first_of("\r\n"), edge_list.size());
    try {
      reader.read(trimmed(edge_list.substr(0, end)));
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {}: {}", line, error.what()));
    }
    edge_list.remove_prefix(end);
    edge_list.remove_prefix(edge_list.starts_with("\r\n") ? 2 : edge_list.empty() ? 0 : 1);
  }
  return std::move(reader).finish();
}

}  // namespace lockstep
