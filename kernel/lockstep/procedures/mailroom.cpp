#include <lockstep/procedures/mailroom.hpp>

namespace lockstep {

Ref<Line> Mailroom::line_for(Address agent, const Channel& channel) {
  auto& lines = lines_[agent.id];
  for (const auto& [other, line] : lines) {
    if (other == &channel) return line;
  }
  return lines.emplace_back(&channel, new Line).second;
}

void Mailroom::expect_answer(MessageId request, Ref<Pigeonhole> pigeonhole) {
  pigeonholes_.emplace(request, std::move(pigeonhole));
}

bool Mailroom::ring(Slot /*receiver*/, const Channel& channel, Place place) {
  const Envelope& envelope = channel.envelope(place);
  if (&channel == &answers_) {
    if (const auto entry = pigeonholes_.extract(envelope.reply_to)) {
      entry.mapped()->result = answers_.payload(place).value;
      entry.mapped()->nudge();
      return false;
    }
  }
  const auto lines = lines_.find(envelope.receiver.id);
  if (lines == lines_.end()) return true;
  for (const auto& [other, line] : lines->second) {
    // Not a nudge, because the message is not yet in the mailbox.
    if (other == &channel && !line->waits.empty()) line->waits.front().notify();
  }
  return true;
}

}  // namespace lockstep
