#include <fmt/core.h>

#include <lockstep/analysis/exports/traffic.hpp>
#include <lockstep/analysis/exports/xml.hpp>
#include <ostream>
#include <span>

namespace lockstep::detail {
namespace {

struct Key {
  const char* name;
  const char* type;
  std::size_t column;
};

constexpr const char* graph_nodes = R"(
    WITH ends (agent) AS (
      SELECT sender FROM messages WHERE run = ?1
      UNION SELECT receiver FROM messages WHERE run = ?1 AND receiver NOT NULL
      UNION SELECT agent FROM agents WHERE run = ?1)
    SELECT ends.agent, iif(ends.agent = 0, 'outside world', type), name
    FROM ends LEFT JOIN agents ON run = ?1 AND agents.agent = ends.agent)";

constexpr const char* graph_edges = R"(
    SELECT sender, receiver, subject, count(*), min(sent), max(sent) FROM messages
    WHERE run = ?1 AND receiver NOT NULL GROUP BY sender, receiver, subject)";

constexpr std::array node_keys{Key{"type", "string", 1}, Key{"name", "string", 2}};
constexpr std::array edge_keys{Key{"subject", "string", 2}, Key{"weight", "long", 3},
                               Key{"first_sent", "long", 4}, Key{"last_sent", "long", 5}};

void declare(std::span<const Key> keys, const char* owner, std::ostream& out) {
  for (const Key& key : keys) {
    out << fmt::format(R"(  <key id="{0}" for="{1}" attr.name="{0}" attr.type="{2}"/>)", key.name,
                       owner, key.type)
        << '\n';
  }
}

void write_data(std::span<const Key> keys, const schema::Rows& row, std::ostream& out) {
  for (const Key& key : keys) {
    const schema::Rows::Cell cell = row.cell(key.column);
    if (cell.index() == 0) continue;
    const auto* text = std::get_if<std::string_view>(&cell);
    out << fmt::format(R"(<data key="{}">{}</data>)", key.name,
                       text != nullptr ? xml_text(*text) : std::to_string(row.integer(key.column)));
  }
}

}  // namespace

void write_graphml(const schema::Archive& archive, std::int64_t run, std::ostream& out) {
  out << R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
)";
  declare(node_keys, "node", out);
  declare(edge_keys, "edge", out);
  out << "  <graph edgedefault=\"directed\">\n";
  for (schema::Rows node = archive.query(graph_nodes, {run}); out && node.next();) {
    write_data(node_keys, node, out << fmt::format(R"(    <node id="{}">)", node.integer(0)));
    out << "</node>\n";
  }
  for (schema::Rows edge = archive.query(graph_edges, {run}); out && edge.next();) {
    write_data(edge_keys, edge,
               out << fmt::format(R"(    <edge source="{}" target="{}">)", edge.integer(0),
                                  edge.integer(1)));
    out << "</edge>\n";
  }
  out << "  </graph>\n</graphml>\n";
}

void write_trace_events(const schema::Archive& archive, std::int64_t run, std::ostream& out) {
  out << R"({"displayTimeUnit":"ms","traceEvents":[)";
  const char* separator = "\n";
  for (schema::Rows event = archive.trace_events(run); out && event.next(); separator = ",\n") {
    out << separator << event.text(0);
  }
  out << "\n]}\n";
}

}  // namespace lockstep::detail
