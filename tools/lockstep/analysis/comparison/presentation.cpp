#include <fmt/format.h>

#include <lockstep/analysis/comparison/presentation.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

Report to_json(const StoredRun& run) {
  return {{"db", run.file()},
          {"run", run.id()},
          {"status", run.text("status")},
          {"ticks", run.last_tick() >= 0 ? Report(run.last_tick()) : Report()},
          {"fingerprint",
           run.text("fingerprint").empty() ? Report() : Report(run.text("fingerprint"))}};
}

Report to_json(const std::vector<Difference>& differences) {
  Report all = Report::object();
  for (const auto& [name, a, b] : differences)
    all[name] = {{"a", Report::parse(a)}, {"b", Report::parse(b)}};
  return all;
}

Report to_json(const Finding& finding) {
  const Track& track = finding.track;
  Report result{{"kind", name_of(track.kind)}};
  if (const auto agent = finding.agent()) result["agent"] = agent->id;
  if (!track.source.empty()) result[std::string(name_of(track.kind))] = track.source;
  if (!track.column.empty()) result["field"] = track.column;
  if (!finding.entry.name.empty()) result[std::string(name_of(track.kind))] = finding.entry.name;
  if (track.kind == Track::Kind::message) result["message"] = finding.entry.key[0];
  if (track.kind == Track::Kind::table) result["row"] = finding.entry.key[0];
  for (std::size_t key = 0; key < finding.keys.size(); ++key)
    result[finding.keys[key]] = finding.entry.key.at(key);
  for (const auto& [side, value] : {std::pair{"a", finding.a}, {"b", finding.b}}) {
    result[side] = value ? to_report(*value) : Report();
    if (value && track.kind == Track::Kind::message) {
      const Report parsed = Report::parse(std::get<std::string>(*value), nullptr, false);
      if (!parsed.is_discarded()) result[side] = parsed;
    }
  }
  result["differing"] = finding.differing;
  return result;
}

Report to_json(const std::optional<std::vector<ReceivedMessage>>& messages) {
  if (!messages) return {};
  Report all = Report::array();
  for (const ReceivedMessage& message : *messages) {
    const Report payload = Report::parse(message.payload, nullptr, false);
    all.push_back({{"id", message.id},
                   {"sender", message.sender.id},
                   {"subject", message.subject},
                   {"payload", payload.is_discarded() ? Report(message.payload) : payload}});
  }
  return all;
}

Report to_json(const Divergence& divergence, const ComparedRuns& runs) {
  const Explanation& explanation = runs.explanation;
  Report result{{"tick", divergence.tick},
                {"exact", divergence.exact()},
                {"last_same", divergence.last_same >= 0 ? Report(divergence.last_same) : Report()},
                {"reason", name_of(divergence.reason)},
                {"parts", divergence.parts}};
  if (explanation.findings.empty()) return result;
  result.update(to_json(explanation.findings.front()));
  result["source"] = name_of(explanation.source);
  result["received"] = {{"a", to_json(explanation.received[0])},
                        {"b", to_json(explanation.received[1])}};
  for (const Finding& finding : explanation.findings)
    result["findings"].push_back(to_json(finding));
  result["spread"] = Report::array();
  for (const auto& [tick, differing, compared] : explanation.spread) {
    result["spread"].push_back({{"tick", tick}, {"differing", differing}, {"compared", compared}});
  }
  return result;
}

// Those that either run has, by name.
std::map<std::string, std::array<schema::Value, 2>> final_metrics(const ComparedRuns& runs) {
  std::map<std::string, std::array<schema::Value, 2>> metrics;
  for (std::size_t side = 0; const StoredRun* run : {&runs.a, &runs.b}) {
    for (auto& [name, value] : run->archive().final_metrics(run->id()))
      metrics[name].at(side) = value;
    ++side;
  }
  return metrics;
}

std::string verdict(const Divergence& divergence, bool tolerant) {
  const Tick tick = divergence.tick;
  const std::string gap =
      divergence.exact() || tolerant
          ? ""
          : fmt::format(
                "\nThe runs share no digest from tick {} to {}, so a difference may start there.",
                divergence.last_same + 1, tick - 1);
  switch (divergence.reason) {
    case Divergence::Reason::digest:
      if (divergence.parts.empty()) {
        return fmt::format("different at some tick from {} to {}, and the same again at tick {}",
                           divergence.last_same + 1, tick - 1, tick);
      }
      return fmt::format("different {} tick {}, in {}{}", divergence.exact() ? "from" : "by", tick,
                         fmt::join(divergence.parts, ", "), gap);
    case Divergence::Reason::values:
      return fmt::format("different{} at tick {}, in the recorded values{}",
                         tolerant ? " beyond the tolerance" : "", tick, gap);
    case Divergence::Reason::length:
      return fmt::format("different: only one run reaches tick {}{}", tick, gap);
    case Divergence::Reason::ending:
      return fmt::format("different: the same up to tick {}, but they end in different ways", tick);
    case Divergence::Reason::unknown:
      break;
  }
  return "cannot tell whether they are the same";
}

std::string agreement(const ComparedRuns& runs) {
  const std::int64_t digests = runs.comparison.digests_checked;
  const Tick last = runs.a.last_tick();
  if (runs.tolerant)
    return fmt::format("the same within the tolerance, in all {} values that both recorded",
                       runs.explanation.values_compared);
  if (!runs.comparison.has_gaps) return fmt::format("identical at every tick from 0 to {}", last);
  return fmt::format("identical: the same build and inputs, and equal digests at {} ticks up to {}",
                     digests, last);
}

std::string shown(const std::optional<schema::Value>& value) {
  if (!value) return "none";
  return value->index() == 0 ? "NULL" : fmt::format("{:.200}", to_text(*value));
}

std::string label(const Finding& finding) {
  const Report facts = to_json(finding);
  std::vector<std::string> words;
  for (const auto& [key, value] : facts.items()) {
    if (key == "kind" || key == "a" || key == "b" || key == "differing") continue;
    const std::string text = value.is_string() ? printable(value.get<std::string>()) : value.dump();
    words.push_back(fmt::format("{} {}", key, text));
  }
  if (finding.differing > 1) words.push_back(fmt::format("and {} more", finding.differing - 1));
  return fmt::format("{}", fmt::join(words, ", "));
}

std::string details(const ComparedRuns& runs) {
  const Explanation& explanation = runs.explanation;
  if (explanation.findings.empty()) return "";
  Lines lines{{"", "A", "B"}};
  for (const Finding& finding : explanation.findings)
    lines.push_back({label(finding), shown(finding.a), shown(finding.b)});
  std::string text =
      fmt::format("\nThe first differences, from {}:\n{}",
                  explanation.source == Explanation::Source::rerun ? "a rerun" : "the record",
                  aligned(lines, "  "));
  constexpr std::size_t most_messages = 10;
  Lines mail;
  for (std::size_t side = 0; side < 2; ++side) {
    const auto messages = explanation.received.at(side).value_or(std::vector<ReceivedMessage>());
    const std::string run = side == 0 ? "in A" : "in B";
    for (const ReceivedMessage& message :
         std::span(messages).first(std::min(messages.size(), most_messages))) {
      mail.push_back({run, fmt::format("message {} from agent {}", message.id, message.sender.id),
                      shown(message.subject), shown(message.payload)});
    }
    if (messages.size() > most_messages)
      mail.push_back({run, fmt::format("and {} more", messages.size() - most_messages)});
  }
  if (!mail.empty()) {
    text += fmt::format("\nAgent {} had just received:\n{}",
                        explanation.findings.front().agent()->id, aligned(mail, "  "));
  }
  return text;
}

std::string spread(const ComparedRuns& runs) {
  const Comparison& comparison = runs.comparison;
  Lines lines;
  for (const auto& [tick, differing, compared] : runs.explanation.spread) {
    lines.push_back(
        {fmt::format("tick {}", tick), fmt::format("{} of {} agents differ", differing, compared)});
  }
  if (!runs.tolerant && comparison.last_shared > comparison.divergence->tick) {
    lines.push_back({fmt::format("tick {}", comparison.last_shared),
                     comparison.last_parts.empty()
                         ? "the same again"
                         : fmt::format("different in {}", fmt::join(comparison.last_parts, ", "))});
  }
  return lines.empty() ? "" : "\nHow it spreads:\n" + aligned(lines, "  ");
}

std::string side_by_side(const ComparedRuns& runs) {
  const Comparison& comparison = runs.comparison;
  Lines lines{{"", "A: " + runs.a.name(), "B: " + runs.b.name()}};
  const auto plain = [](const Report& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
  };
  for (const char* key : {"status", "ticks", "fingerprint"}) {
    lines.push_back({key, plain(to_json(runs.a)[key]), plain(to_json(runs.b)[key])});
  }
  const auto add = [&](const std::string& name, const Difference& difference) {
    lines.push_back(
        {shown(name), fmt::format("{:.60}", difference.a), fmt::format("{:.60}", difference.b)});
  };
  if (runs.a.text("error") != runs.b.text("error"))
    add("error", {"", shown(runs.a.text("error")), shown(runs.b.text("error"))});
  for (const Difference& input : comparison.inputs)
    add(input.name == "ticks" ? "tick limit" : input.name, input);
  for (const Difference& param : comparison.params) add("param " + param.name, param);
  for (const Difference& fact : comparison.provenance) add(fact.name, fact);
  if (!comparison.divergence) return aligned(lines, "  ");
  for (const auto& [name, values] : final_metrics(runs))
    add("final " + name, {"", to_text(values[0]), to_text(values[1])});
  return aligned(lines, "  ");
}

}  // namespace

Report to_json(const ComparedRuns& runs) {
  const Comparison& comparison = runs.comparison;
  const bool is_unknown =
      comparison.divergence && comparison.divergence->reason == Divergence::Reason::unknown;
  Report result{{"identical", !comparison.divergence},
                {"verdict", !comparison.divergence ? "identical"
                            : is_unknown           ? "cannot tell"
                                                   : "different"}};
  if (!comparison.divergence && !runs.tolerant) result["proof"] = name_of(comparison.proof);
  if (comparison.divergence) {
    result["divergence"] = to_json(*comparison.divergence, runs);
    result["last_digest"] = {{"tick", comparison.last_shared}, {"parts", comparison.last_parts}};
  }
  result["digests_checked"] = comparison.digests_checked;
  result["every_tick"] = !comparison.has_gaps && !runs.tolerant;
  if (runs.tolerant) result["values_compared"] = runs.explanation.values_compared;
  result["unseen"] = runs.explanation.unseen;
  result["inputs"] = to_json(comparison.inputs);
  result["params"] = to_json(comparison.params);
  result["provenance"] = to_json(comparison.provenance);
  result["metrics"] = Report::object();
  for (const auto& [name, values] : final_metrics(runs)) {
    result["metrics"][name] = {{"a", to_report(values[0])}, {"b", to_report(values[1])}};
  }
  result["a"] = to_json(runs.a);
  result["b"] = to_json(runs.b);
  return result;
}

std::string to_text(const ComparedRuns& runs) {
  const std::optional<Divergence>& divergence = runs.comparison.divergence;
  std::string text = (divergence ? verdict(*divergence, runs.tolerant) : agreement(runs)) + '\n';
  for (const std::string& note : runs.explanation.unseen) text += note + '\n';
  if (divergence) text += details(runs) + spread(runs) + '\n';
  return text + side_by_side(runs);
}

}  // namespace lockstep::detail
