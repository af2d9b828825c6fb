// Lays the page out, with a section for each part that the runs have.
"use strict";

/** @param {[string, string][]} rows */
function factTable(rows) {
  return html(
    "table",
    {},
    rows.map(([name, value]) =>
      html("tr", {}, [html("th", { scope: "row" }, [name]), html("td", {}, [clipped(value, 300)])]),
    ),
  );
}

/**
 * @param {Facts} run
 * @param {Children} heading
 */
function runCard(run, heading) {
  const first = ["model", "seed", "status", "ticks", "fingerprint", "error"];
  return html("div", {}, [
    html("h3", {}, heading),
    run.status === "finished"
      ? ""
      : html("p", { class: "warning" }, [`This run has not finished: it is ${run.status}.`]),
    html("div", { class: "facts" }, [
      factTable(run.facts.filter(([name]) => first.includes(name))),
      factTable(run.params),
    ]),
    run.command
      ? html("pre", { class: "command", title: "This reproduces the run" }, [run.command])
      : "",
    html("details", {}, [
      html("summary", {}, ["Provenance"]),
      factTable(run.facts.filter(([name]) => !first.includes(name))),
    ]),
  ]);
}

/** @param {Comparison} comparison */
function comparisonPart({ text }) {
  const [verdict, ...rest] = text.split("\n");
  // What follows the last blank line is the table of inputs and final metrics.
  const cut = Math.max(rest.lastIndexOf("", -2), 0);
  const explanation = rest.slice(0, cut).join("\n").trim();
  return [
    html("h3", {}, [`The runs are ${verdict}.`]),
    explanation ? html("pre", { tabindex: 0 }, [explanation]) : "",
    html("details", {}, [
      html("summary", {}, ["Side by side"]),
      html("pre", { tabindex: 0 }, [rest.slice(cut).join("\n")]),
    ]),
  ];
}

/** @param {ReportData} data */
function layOut(data) {
  const { runs, sweeps, comparison } = data;
  const cards = [
    ...runs.map((run, index) =>
      runCard(run, [runs.length > 1 ? swatch(colourOf(index), titleOf(run)) : titleOf(run)]),
    ),
    ...sweeps.map((sweep) =>
      runCard(sweep.first, [`The first run of ${sweep.name}: ${sweep.first.name}`]),
    ),
  ];
  /** @type {[string, string, Children][]} */
  const sections = [
    ["comparison", "Comparison", comparison ? comparisonPart(comparison) : []],
    ...sweeps.map(
      (sweep, index) =>
        /** @type {[string, string, Children]} */ ([
          `sweep-${index + 1}`,
          `Sweep: ${sweep.name}`,
          sweepPart(sweep),
        ]),
    ),
    ["runs", cards.length > 1 ? "Runs" : "Run", [html("div", { class: "cards" }, cards)]],
    ["metrics", "Metrics", metricsPart(data)],
    ["playback", "Playback", playbackPart(data)],
    ["distributions", "Distributions", distributionsPart(data)],
    ["timeline", "Task agents", perRun(runs, stateTimeline)],
    ["sequence", "Messages", perRun(runs, sequenceChart)],
    ["traffic", "Traffic between roles", perRun(runs, trafficMatrix)],
  ];
  const present = sections.filter(([, , content]) => content.length > 0);
  const title = distinct(
    [...runs, ...sweeps.map((sweep) => sweep.first)].map((run) => run.model),
  ).join(", ");
  document.title = `${title}: Lockstep report`;
  document.body.append(
    html("header", {}, [
      html("h1", {}, [title]),
      html(
        "nav",
        {},
        present.map(([id, name]) => html("a", { href: `#${id}` }, [name])),
      ),
    ]),
    html(
      "main",
      {},
      present.map(([id, name, content]) =>
        html("section", { id }, [html("h2", {}, [name]), ...content]),
      ),
    ),
  );
}

layOut(JSON.parse(document.getElementById("data")?.textContent ?? ""));
