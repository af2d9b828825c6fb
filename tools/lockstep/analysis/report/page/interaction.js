// Messages as a sequence chart and as a matrix, and the states of task agents as a timeline.
"use strict";

/**
 * A figure for each run that has something to show.
 * @param {Run[]} runs
 * @param {(run: Run) => Children} draw
 */
function perRun(runs, draw) {
  const figures = runs.flatMap((run) => {
    const content = draw(run);
    return content.length > 0 ? [figure(runs.length > 1 ? titleOf(run) : "", content)] : [];
  });
  return figures.length > 0 ? [html("div", { class: "cards" }, figures)] : [];
}

/** @param {Run} run */
function sequenceChart({ sequence: { agents, messages, notes: remarks } }) {
  if (messages.length === 0) return [];
  const gap = Math.min(170, 1000 / agents.length);
  const [width, height] = [80 + gap * agents.length, 56 + 26 * messages.length];
  const xOf = (/** @type {number} */ id) =>
    80 + gap * (agents.findIndex((agent) => agent.id === id) + 0.5);
  const chart = svg(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": "Messages in the order of sending",
    },
    [svg("text", { x: 0, y: 16, "font-weight": 600 }, ["tick sent"])],
  );
  for (const { id, label } of agents) {
    chart.append(
      svg("line", { x1: xOf(id), x2: xOf(id), y1: 24, y2: height, stroke: "#b5bcc2" }),
      svg("text", { x: xOf(id), y: 16, "text-anchor": "middle", "font-weight": 600 }, [
        clipped(label, Math.floor(gap / 7.5)),
      ]),
    );
  }
  const kinds = distinct(messages.map((message) => message.kind));
  messages.forEach((message, index) => {
    const y = 54 + 26 * index;
    const from = xOf(message.from);
    const to =
      message.to === null || message.to === message.from ? from + gap / 3 : xOf(message.to);
    const back = to > from ? -9 : 9;
    const colour = colourOf(kinds.indexOf(message.kind));
    const fate =
      message.delivered === null ? message.fate : `delivered at tick ${message.delivered}`;
    if (message.sent !== messages[index - 1]?.sent)
      chart.append(svg("text", { x: 0, y: y + 4 }, [shown(message.sent)]));
    chart.append(
      svg("g", { class: "message" }, [
        svg("title", {}, [`${message.kind} ${message.subject} ${message.payload}, ${fate}`]),
        svg("line", {
          x1: from,
          x2: to,
          y1: y,
          y2: y,
          stroke: colour,
          "stroke-width": 1.5,
          "stroke-dasharray": message.kind === "answer" ? "5 3" : "none",
        }),
        svg("path", {
          d: `M${to} ${y} l${back} -4 v8 z`,
          stroke: colour,
          fill: message.delivered === null ? "#fff" : colour,
        }),
        svg(
          "text",
          { x: from - back, y: y - 5, class: "halo", "text-anchor": to > from ? "start" : "end" },
          [clipped(message.subject, 24) + (message.delivered === null ? ` (${message.fate})` : "")],
        ),
      ]),
    );
  });
  return [
    html(
      "div",
      { class: "legend" },
      kinds.map((kind, index) => swatch(colourOf(index), kind)),
    ),
    chart,
    ...notes(remarks),
  ];
}

/** @param {Run} run */
function trafficMatrix({ traffic: { roles, counts, notes: remarks } }) {
  const all = roles.map((_, role) => role);
  const senders = all.filter((from) => all.some((to) => counts[from][to] > 0));
  const receivers = all.filter((to) => all.some((from) => counts[from][to] > 0));
  if (senders.length === 0) return [];
  const most = Math.max(...counts.flat());
  const cellOf = (/** @type {number} */ count) =>
    html("td", { style: `background: rgba(86, 180, 233, ${(0.8 * count) / most})` }, [
      shown(count),
    ]);
  const table = html("table", { class: "grid" }, [
    html("tr", {}, [
      html("th", {}, ["messages from ↓ to →"]),
      ...receivers.map((to) => html("th", { scope: "col" }, [roles[to]])),
    ]),
    ...senders.map((from) =>
      html("tr", {}, [
        html("th", { scope: "row" }, [roles[from]]),
        ...receivers.map((to) => cellOf(counts[from][to])),
      ]),
    ),
  ]);
  return [table, ...notes(remarks)];
}

/** @param {Run} run */
function stateTimeline({ timeline: { agents, changes, end, notes: remarks } }) {
  if (changes.length === 0) return [];
  const colours = new Map([
    ["idle", "#eceff1"],
    ["waiting-for-answer", "#e69f00"],
    ["busy", "#0072b2"],
  ]);
  const [left, width, bottom] = [130, 1100, 24 * agents.length];
  const xOf = (/** @type {number} */ tick) =>
    left + ((width - left - 30) * tick) / Math.max(end, 1);
  const chart = svg("svg", {
    width,
    height: bottom + 44,
    viewBox: `0 0 ${width} ${bottom + 44}`,
    role: "img",
    "aria-label": "The states of task agents over time",
  });
  agents.forEach(({ id, label }, row) => {
    chart.append(
      svg("text", { x: left - 10, y: 24 * row + 14, "text-anchor": "end" }, [clipped(label, 17)]),
    );
    /** @type {typeof changes} */
    const own = [[0, id, "idle"], ...changes.filter(([, agent]) => agent === id)];
    own.forEach(([from, , state], index) => {
      const to = own[index + 1]?.[0] ?? end;
      if (to === from) return;
      chart.append(
        svg(
          "rect",
          {
            class: state,
            x: xOf(from),
            y: 24 * row,
            width: Math.max(xOf(to) - xOf(from), 0.5),
            height: 20,
            fill: colours.get(state) ?? "#000",
          },
          [svg("title", {}, [`${label}: ${state} from tick ${from} to ${to}`])],
        ),
      );
    });
  });
  for (const tick of roundSteps(0, Math.max(end, 1)).filter(Number.isInteger)) {
    chart.append(
      svg("line", {
        x1: xOf(tick),
        x2: xOf(tick),
        y1: bottom - 2,
        y2: bottom + 3,
        stroke: "#535c65",
      }),
      svg("text", { x: xOf(tick), y: bottom + 16, "text-anchor": "middle" }, [shown(tick)]),
    );
  }
  chart.append(svg("text", { x: xOf(end / 2), y: bottom + 38, "text-anchor": "middle" }, ["tick"]));
  return [
    html(
      "div",
      { class: "legend" },
      [...colours].map(([state, colour]) => swatch(colour, state)),
    ),
    chart,
    ...notes(remarks),
  ];
}
