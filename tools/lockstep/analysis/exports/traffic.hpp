// What went on between the agents of one run, in the formats of graph and trace viewers.
#pragma once

#include <iosfwd>
#include <lockstep/schema/archive.hpp>

namespace lockstep::detail {

/// A node for each agent, and an edge for each sender, receiver and subject.
void write_graphml(const schema::Archive& archive, std::int64_t run, std::ostream& out);

/// Tasks, procedures and messages, in Chrome's trace format.
void write_trace_events(const schema::Archive& archive, std::int64_t run, std::ostream& out);

}  // namespace lockstep::detail
