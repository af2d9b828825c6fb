// The parts that Chart.js draws: metrics over time, distributions, and sweeps.
"use strict";

/**
 * @param {string} caption
 * @param {[string, string]} axes
 * @param {"line" | "bar"} type
 * @param {{labels?: string[], datasets: any[]}} data
 * @param {import("chart.js").Plugin[]} [plugins]
 */
function chartFigure(caption, [across, up], type, data, plugins = []) {
  const canvas = html("canvas", {
    role: "img",
    "aria-label": `${caption}: ${up} against ${across}`,
  });
  const result = figure(caption, [html("div", { class: "chart" }, [canvas])]);
  const named = data.datasets.filter((dataset) => dataset.label);
  /** @type {any} */
  const options = {
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: "nearest", axis: "x", intersect: false },
    scales: {
      x: {
        type: data.labels ? "category" : "linear",
        bounds: "data",
        title: { display: true, text: across },
        grid: { display: false },
        ticks: { maxTicksLimit: data.labels ? 6 : 8, maxRotation: 0 },
      },
      y: { title: { display: true, text: up }, ticks: type === "bar" ? { precision: 0 } : {} },
    },
    plugins: {
      legend: {
        display: named.length > 1 && named.length <= 12,
        labels: {
          boxWidth: 24,
          boxHeight: type === "bar" ? 10 : 0.1,
          filter: (/** @type {{text: string}} */ item) => item.text,
        },
        onClick: null,
      },
    },
  };
  new Chart(canvas, { type, data, options, plugins });
  return result;
}

/**
 * @param {HTMLElement} holder
 * @param {HTMLElement[]} figures
 */
function replaceCharts(holder, figures) {
  for (const canvas of holder.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
  holder.replaceChildren(...figures);
}

/** @typedef {[number, number | null][]} Points */

/**
 * A line, and a band around it if there are bounds.
 * @param {string} label
 * @param {number} index
 * @param {Points} middle
 * @param {(Points | undefined)[]} [bounds]
 * @returns {Dataset[]}
 */
function lineWithBand(label, index, middle, [low, high] = []) {
  const colour = colourOf(index);
  const pointsOf = (/** @type {Points} */ points) => points.map(([x, y]) => ({ x, y }));
  const line = {
    label,
    data: pointsOf(middle),
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: 2,
    borderDash: index % 2 ? [6, 3] : [],
    pointRadius: middle.length > 25 ? 0 : 3,
  };
  if (!low || !high) return [line];
  const edge = { label: "", borderWidth: 0, pointRadius: 0, backgroundColor: `${colour}26` };
  return [line, { ...edge, data: pointsOf(low) }, { ...edge, data: pointsOf(high), fill: "-1" }];
}

/**
 * @param {number} tick
 * @returns {import("chart.js").Plugin}
 */
function divergenceMark(tick) {
  return {
    id: "divergence",
    afterDatasetsDraw({ ctx, chartArea, scales }) {
      const x = Math.min(
        Math.max(scales.x.getPixelForValue(tick), chartArea.left),
        chartArea.right,
      );
      const onLeft = x > (chartArea.left + chartArea.right) / 2;
      ctx.save();
      ctx.fillStyle = "#1c2126";
      ctx.fillRect(x - 0.5, chartArea.top, 1, chartArea.bottom - chartArea.top);
      ctx.textAlign = onLeft ? "right" : "left";
      ctx.fillText(`diverge at ${tick}`, x + (onLeft ? -5 : 5), chartArea.top + 10);
      ctx.restore();
    },
  };
}

/** @param {ReportData} data */
function metricsPart({ runs, comparison }) {
  const names = distinct(runs.flatMap((run) => run.metrics.curves.map((curve) => curve.name)));
  if (names.length === 0) return [];
  // The statistics of one field share a chart.
  const fields = names.filter((name) => name.endsWith(".mean")).map((name) => name.slice(0, -4));
  const statisticOf = (/** @type {string} */ name) => {
    const field = fields.find(
      (start) =>
        name.startsWith(start) &&
        /^(mean|min|max|sd|sum|nans|q[\d.]+)$/.test(name.slice(start.length)),
    );
    return field ? name.slice(field.length) : "";
  };
  const marks = typeof comparison?.tick === "number" ? [divergenceMark(comparison.tick)] : [];

  const chartOf = (/** @type {string} */ name) => {
    // Bands on top of each other would hide how the runs differ.
    const banded = statisticOf(name) === "mean" && runs.length === 1;
    const datasets = runs.flatMap((run, index) => {
      const pointsOf = (/** @type {string} */ metric) =>
        run.metrics.curves.find((curve) => curve.name === metric)?.points;
      const middle = pointsOf(name);
      const bounds = banded ? ["min", "max"].map((end) => pointsOf(name.slice(0, -4) + end)) : [];
      return middle ? lineWithBand(titleOf(run), index, middle, bounds) : [];
    });
    const caption = banded ? `${name.slice(0, -5)}: mean and range` : name;
    return chartFigure(caption, ["tick", clipped(name, 32)], "line", { datasets }, marks);
  };

  const holder = html("div", { class: "cards" });
  const statistics = distinct(["mean", ...names.map(statisticOf)]).filter((statistic) => statistic);
  const control = chooser("Statistic", statistics, (chosen) => {
    const visible = names.filter((name) => ["", chosen].includes(statisticOf(name)));
    replaceCharts(holder, visible.map(chartOf));
  });
  return [
    html("div", { class: "controls" }, [control]),
    holder,
    ...notes(runs.flatMap((run) => run.metrics.notes)),
  ];
}

/** @param {ReportData} data */
function distributionsPart({ runs, distributions }) {
  const figures = distributions.map(({ name, labels, start, width, whole, runs: samples }) => {
    const binLabel = (/** @type {number} */ bin) => {
      const from = start + bin * width;
      if (!whole)
        return shown(
          Number((from + width / 2).toPrecision(Math.abs(start) > 100 * width ? 15 : 3)),
        );
      return width === 1 ? shown(from) : `${shown(from)}–${shown(from + width - 1)}`;
    };
    const datasets = samples.map(({ run, counts }) => ({
      label: titleOf(runs[run]),
      data: counts,
      backgroundColor: colourOf(run),
      categoryPercentage: 0.95,
      barPercentage: 1,
    }));
    const caption = `${name} at tick ${distinct(samples.map((sample) => sample.tick)).join(" and ")}`;
    const bins =
      labels?.map((label) => clipped(label, 20)) ??
      samples[0].counts.map((_, bin) => binLabel(bin));
    return chartFigure(caption, [clipped(name, 40), "agents"], "bar", { labels: bins, datasets });
  });
  return figures.length > 0 ? [html("div", { class: "cards small" }, figures)] : [];
}

/**
 * A metric against one parameter, with a line for each setting of the others.
 * @param {Sweep} sweep
 * @param {string} metric
 * @param {number} along
 */
function sweepChart({ params, arms }, metric, along) {
  const numeric = arms.every((arm) => typeof arm.values[along] === "number");
  const labels = distinct(arms.map((arm) => shown(arm.values[along] ?? "all runs")));
  const placeOf = (/** @type {Arm} */ arm) =>
    numeric ? Number(arm.values[along]) : labels.indexOf(shown(arm.values[along] ?? "all runs"));
  const settingOf = (/** @type {Arm} */ arm) =>
    params
      .flatMap((param, i) =>
        i === along ? [] : [`${param} = ${clipped(shown(arm.values[i]), 20)}`],
      )
      .join(", ");
  const settings = distinct(arms.map(settingOf));
  // As in a Latin hypercube, where no two arms share the other values.
  const scattered = settings.length > 12;
  const datasets = (scattered ? [""] : settings).flatMap((setting, index) => {
    const members = arms
      .filter((arm) => scattered || settingOf(arm) === setting)
      .sort((a, b) => placeOf(a) - placeOf(b));
    /** @type {(key: "mean" | "low" | "high") => Points} */
    const pointsOf = (key) =>
      members.map((arm) => [
        placeOf(arm),
        arm.metrics.find(({ name }) => name === metric)?.[key] ?? null,
      ]);
    const [line, ...band] = lineWithBand(setting || metric, index, pointsOf("mean"), [
      pointsOf("low"),
      pointsOf("high"),
    ]);
    if (!scattered && labels.length > 1) return [line, ...band];
    const bars = band[0].data.flatMap((low, i) => [low, band[1].data[i], { x: low.x, y: null }]);
    return [
      { ...line, showLine: false, pointRadius: 3 },
      {
        label: "",
        data: bars,
        borderColor: `${colourOf(index)}80`,
        borderWidth: 1,
        pointRadius: 0,
      },
    ];
  });
  return chartFigure(
    metric,
    [params[along] ?? "arm", "mean final value"],
    "line",
    numeric ? { datasets } : { labels, datasets },
  );
}

/** @param {Sweep} sweep */
function sweepPart(sweep) {
  const { params, arms } = sweep;
  const metrics = distinct(arms.flatMap((arm) => arm.metrics.map(({ name }) => name)));
  const valuesOf = (/** @type {string} */ param) =>
    distinct(arms.map((arm) => JSON.stringify(arm.values[params.indexOf(param)]))).length;
  const holder = html("div", { class: "cards" });
  const control = chooser(
    "Against",
    [...params].sort((a, b) => valuesOf(b) - valuesOf(a)),
    (param) => {
      replaceCharts(
        holder,
        metrics.map((metric) => sweepChart(sweep, metric, params.indexOf(param))),
      );
    },
  );

  const cellOf = (/** @type {Estimate | undefined} */ estimate) => {
    if (!estimate || estimate.mean === null) return "";
    return (
      shown(estimate.mean) +
      (estimate.high === null ? "" : ` ± ${shown(estimate.high - estimate.mean)}`)
    );
  };
  const rows = arms.map((arm) => [
    ...arm.values.map((value) => clipped(shown(value), 40)),
    shown(arm.runs) + (arm.absent ? ` (and ${arm.absent})` : ""),
    arm.build,
    ...metrics.map((metric) => cellOf(arm.metrics.find(({ name }) => name === metric))),
  ]);
  const table = html("table", { class: "grid" }, [
    html(
      "tr",
      {},
      [...params, "runs", "build", ...metrics].map((name) => html("th", { scope: "col" }, [name])),
    ),
    ...rows.map((row) =>
      html(
        "tr",
        {},
        row.map((cell) => html("td", {}, [cell])),
      ),
    ),
  ]);
  return [
    html("div", { class: "controls" }, [control]),
    holder,
    ...notes(["Bands, bars and ± show the 95% interval of each arm's mean.", ...sweep.notes]),
    html("div", { class: "scroll", tabindex: 0 }, [table]),
  ];
}
