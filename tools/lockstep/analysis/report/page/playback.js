// Plays agents and layers of patches back in space.
"use strict";

/**
 * The latest frame by this tick.
 * @template {{tick: number}} F
 * @param {F[]} frames
 * @param {number} tick
 */
function frameAt(frames, tick) {
  return frames.filter((frame) => frame.tick <= tick).pop();
}

/**
 * What an agent of a crowd is coloured by: a field's value, or its type if there is no field.
 * @param {Crowd} crowd
 * @param {string | null} field
 * @returns {(agent: Value[]) => Value}
 */
function traitOf(crowd, field) {
  if (field !== null) return (agent) => agent[crowd.fields.indexOf(field)] ?? null;
  const types = new Map(
    Object.entries(crowd.types).flatMap(([type, ids]) =>
      ids.map((id) => /** @type {const} */ ([id, type])),
    ),
  );
  return (agent) => types.get(Number(agent[0])) || crowd.name;
}

/**
 * A slider over the ticks, and a button that moves it.
 * @param {number[]} ticks
 * @param {number} first
 * @param {(tick: number) => void} show
 */
function transport(ticks, first, show) {
  const slider = html("input", {
    type: "range",
    min: 0,
    max: ticks.length - 1,
    value: first,
    "aria-label": "Tick",
  });
  const readout = html("output");
  const button = html("button", { type: "button" }, ["Play"]);
  const update = () => {
    readout.value = `tick ${ticks[slider.valueAsNumber]}`;
    slider.setAttribute("aria-valuetext", readout.value);
    show(ticks[slider.valueAsNumber]);
  };
  let timer = 0;
  const toggle = () => {
    clearInterval(timer);
    timer = timer
      ? 0
      : setInterval(() => {
          slider.valueAsNumber = (slider.valueAsNumber + 1) % ticks.length;
          update();
          if (slider.valueAsNumber === ticks.length - 1) toggle();
        }, 120);
    button.textContent = timer ? "Pause" : "Play";
  };
  slider.addEventListener("input", update);
  button.addEventListener("click", toggle);
  update();
  return [button, slider, readout];
}

/** @param {ReportData} data */
function playbackPart({ runs: all, comparison }) {
  const runs = all.filter(({ playback }) => playback.crowds.length + playback.layers.length > 0);
  if (runs.length === 0) return [];
  const crowds = runs.flatMap((run) => run.playback.crowds);
  const layers = runs.flatMap((run) => run.playback.layers);
  const ticks = distinct(
    [...crowds, ...layers].flatMap((part) => part.frames.map((frame) => frame.tick)),
  ).sort((a, b) => a - b);
  const stage = new Stage(runs);
  const canvases = runs.map((run) =>
    html("canvas", {
      class: "stage",
      width: 2 * stage.size,
      height: 2 * stage.height,
      role: "img",
      "aria-label": `Positions in ${titleOf(run)}`,
    }),
  );
  const legend = html("div", { class: "legend" });
  let [tick, layerName] = [ticks[0], ""];
  let traits = new Map(crowds.map((crowd) => [crowd, traitOf(crowd, null)]));
  let agentScale = colourScale("", [], agentRamp, false);
  let patchScale = agentScale;

  const draw = () => {
    legend.replaceChildren(...agentScale.legend, ...patchScale.legend);
    runs.forEach(({ playback }, index) => {
      const pen = /** @type {CanvasRenderingContext2D} */ (canvases[index].getContext("2d"));
      pen.setTransform(2, 0, 0, 2, 0, 0);
      pen.clearRect(0, 0, stage.size, stage.height);
      const layer = playback.layers.find(({ name }) => name === layerName);
      if (layer)
        stage.drawLayer(pen, layer, frameAt(layer.frames, tick)?.values ?? [], patchScale.colour);
      stage.drawAxes(pen);
      // The largest crowd goes underneath. One whose samples have ended is gone.
      for (const crowd of [...playback.crowds].sort(
        (a, b) => b.frames[0].agents.length - a.frames[0].agents.length,
      )) {
        const agents =
          tick > crowd.frames[crowd.frames.length - 1].tick
            ? []
            : (frameAt(crowd.frames, tick)?.agents ?? []);
        const radius = stage.onGrid
          ? Math.min(Math.max(0.42 * stage.unitX, 1.5), 8)
          : Math.min(Math.max(60 / Math.sqrt(agents.length), 1.8), agents.length < 10 ? 7 : 4.5);
        for (const agent of agents) {
          pen.fillStyle = agentScale.colour(traits.get(crowd)?.(agent) ?? null);
          stage.outline(pen, agent, radius);
          pen.fill();
        }
        for (const agent of agents.filter(([id]) => id === comparison?.agent)) {
          [pen.strokeStyle, pen.lineWidth] = ["#000", 2];
          stage.outline(pen, agent, radius + 6);
          pen.stroke();
        }
      }
    });
  };

  const hasValues = (/** @type {string} */ field) =>
    crowds.some((crowd) =>
      crowd.frames.some((frame) =>
        frame.agents.some((agent) => traitOf(crowd, field)(agent) !== null),
      ),
    );
  const fields = distinct(crowds.flatMap((crowd) => crowd.fields.slice(3))).filter(hasValues);
  const byType = "(type)";
  const oneType =
    distinct(crowds.map((crowd) => crowd.name)).length === 1 &&
    Object.keys(crowds[0].types).length === 0;
  const colourControl = chooser(
    "Colour by",
    oneType ? [...fields, byType] : [byType, ...fields],
    (field) => {
      traits = new Map(
        crowds.map((crowd) => [crowd, traitOf(crowd, field === byType ? null : field)]),
      );
      const values = [...traits].flatMap(([crowd, trait]) =>
        crowd.frames.flatMap((frame) => frame.agents.map(trait)),
      );
      agentScale = colourScale(field === byType ? "" : field, values, agentRamp, false);
      draw();
    },
  );
  const layerControl = chooser(
    "Patches",
    [...distinct(layers.map((layer) => layer.name)), "(none)"],
    (name) => {
      layerName = name;
      const values = layers
        .filter((layer) => layer.name === name)
        .flatMap((layer) => layer.frames.flatMap((frame) => frame.values));
      patchScale = colourScale(name, values, patchRamp, values.length > 0);
      draw();
    },
  );
  const diverged = ticks.findIndex((candidate) => candidate >= (comparison?.tick ?? Infinity));
  const controls = transport(ticks, diverged >= 0 ? diverged : ticks.length - 1, (chosen) => {
    tick = chosen;
    draw();
  });

  const remarks = runs.flatMap((run) => run.playback.notes);
  if (typeof comparison?.agent === "number")
    remarks.push(`The ring marks agent ${comparison.agent}, the first to differ.`);
  return [
    html("div", { class: "controls" }, [...controls, colourControl, layerControl]),
    legend,
    html(
      "div",
      { class: "cards" },
      runs.map((run, index) => figure(runs.length > 1 ? titleOf(run) : "", [canvases[index]])),
    ),
    ...notes(remarks),
  ];
}
