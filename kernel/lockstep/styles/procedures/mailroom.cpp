#include <lockstep/styles/procedures/mailroom.hpp>

namespace lockstep::detail {

Ref<MailLine> Mailroom::line_for(AgentRef agent, Channel& channel) {
  if (agent.slot == no_slot) return new MailLine;
  auto& lines = mail_lines_[agent.address.id];
  for (const Ref<MailLine>& line : lines) {
    if (line->channel == &channel) return line;
  }
  channel.note_awaited(agent.slot);
  MailLine& line = *lines.emplace_back(new MailLine);
  line.channel = &channel;
  line.owner = agent.slot;
  return &line;
}

Ref<AnswerLine> Mailroom::line_for_answer(const Receipt& request) {
  Ref<AnswerLine> line(new AnswerLine);
  if (request) answer_lines_.emplace(request.id, line);
  return line;
}

void Mailroom::close(Address agent) {
  while (auto entry = agent == anyone && !mail_lines_.empty()
                          ? mail_lines_.extract(mail_lines_.begin())
                          : mail_lines_.extract(agent.id)) {
    for (const Ref<MailLine>& line : entry.mapped()) line->channel = nullptr;
  }
}

bool Mailroom::on_arrival(Slot receiver, const Channel& channel, Place place) {
  const Envelope& envelope = channel.envelope(place);
  if (&channel == &answers_) {
    if (const auto entry = answer_lines_.extract(envelope.reply_to)) {
      if (receiver == no_slot) return false;
      entry.mapped()->result = answers_.payload(place).value;
      entry.mapped()->nudge();
      return false;
    }
  }
  const auto lines = mail_lines_.find(envelope.receiver.id);
  if (receiver == no_slot || lines == mail_lines_.end()) return true;
  for (const Ref<MailLine>& line : lines->second) {
    // Not a nudge, because the message is not yet in the mailbox.
    if (line->channel == &channel && !line->waits.empty()) line->waits.front().notify();
  }
  return true;
}

}  // namespace lockstep::detail
