// Plays agents and layers of patches back in space.
"use strict";

/** Both get steadily darker or lighter, so they need no colour vision. */
const agentRamp = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [240, 210, 20]];
const patchRamp = [[250, 249, 244], [160, 142, 104]];

/**
 * Colours for values, and a legend of them. Few values get a colour each, unless they are to be `graded`.
 * @param {string} name
 * @param {Value[]} values
 * @param {number[][]} ramp
 * @param {boolean} graded
 * @returns {{colour: (value: Value) => string, legend: Children}}
 */
function colourScale(name, values, ramp, graded) {
  const kinds = distinct(values).filter((value) => value !== null);
  const missing = "#9aa3ab";
  if (kinds.some((value) => typeof value === "string") || (kinds.length <= 4 && !graded)) {
    const named = kinds.sort((a, b) => (a < b ? -1 : 1)).slice(0, palette.length);
    const legend = named.map((value, index) => swatch(colourOf(index), `${name}${name && " "}${shown(value)}`));
    if (kinds.length > named.length) legend.push(swatch(missing, "others"));
    return { colour: (value) => (value !== null && named.includes(value) ? colourOf(named.indexOf(value)) : missing), legend };
  }
  const [low, high] = extentOf(kinds);
  const stops = ramp.map((stop) => `rgb(${stop.join()})`).join();
  return {
    colour(value) {
      if (value === null) return missing;
      const place = high > low ? ((Number(value) - low) / (high - low)) * (ramp.length - 1) : 0;
      const below = Math.min(Math.floor(place), ramp.length - 2);
      return `rgb(${ramp[below].map((channel, i) => Math.round(channel + (place - below) * (ramp[below + 1][i] - channel))).join()})`;
    },
    legend: [html("span", {}, [`${name}: ${shown(low)}`, html("span", { class: "swatch ramp", style: `background: linear-gradient(to right, ${stops})` }), shown(high)])],
  };
}

/** @param {Value[]} values */
function extentOf(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (typeof value === "number") [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return [low, high];
}

/**
 * The latest frame by this tick.
 * @template {{tick: number}} F
 * @param {F[]} frames
 * @param {number} tick
 */
function frameAt(frames, tick) {
  return frames.filter((frame) => frame.tick <= tick).pop();
}

/** The space, which all runs share so that they can be compared. */
class Stage {
  /** @param {Run[]} runs */
  constructor(runs) {
    const agents = runs.flatMap((run) => run.playback.crowds.flatMap((crowd) => crowd.frames.flatMap((frame) => frame.agents)));
    const layers = runs.flatMap((run) => run.playback.layers);
    // Agents on a grid stand in the middle of their cells.
    this.onGrid = agents.every((agent) => Number.isInteger(agent[1] ?? 0) && Number.isInteger(agent[2] ?? 0));
    const rangeOf = (/** @type {number} */ axis) => {
      const [low, high] = extentOf(agents.map((agent) => agent[axis]));
      const ends = layers.flatMap((layer) => [0, axis === 1 ? layer.width : layer.height]);
      const [from, to] = extentOf([...ends, ...(low <= high ? [low, high + (this.onGrid ? 1 : 0)] : [])]);
      return to > from ? [from, to] : [from - 1, from + 1];
    };
    this.x = rangeOf(1);
    this.y = rangeOf(2);
    this.size = 640;
    this.margin = 56;
    const room = this.size - this.margin - 16;
    const [wide, tall] = [this.x[1] - this.x[0], this.y[1] - this.y[0]];
    // To scale, unless x and y are clearly not of one kind.
    const toScale = Math.max(wide / tall, tall / wide) < 8;
    this.unitX = room / (toScale ? Math.max(wide, tall) : wide);
    this.unitY = room / (toScale ? Math.max(wide, tall) : tall);
    this.height = Math.ceil(tall * this.unitY) + this.margin + 8;
  }

  /** @param {number} x */
  left(x) {
    return this.margin + (x - this.x[0]) * this.unitX;
  }

  /** @param {number} y */
  top(y) {
    return 8 + (this.y[1] - y) * this.unitY;
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawAxes(pen) {
    const [left, right, top, bottom] = [this.left(this.x[0]), this.left(this.x[1]), this.top(this.y[1]), this.top(this.y[0])];
    pen.strokeStyle = "#8a939b";
    pen.lineWidth = 1;
    pen.strokeRect(left, top, right - left, bottom - top);
    pen.fillStyle = "#535c65";
    pen.font = "13px system-ui, sans-serif";
    pen.textBaseline = "middle";
    pen.textAlign = "center";
    for (const x of roundSteps(this.x[0], this.x[1])) pen.fillText(shown(x), this.left(x), bottom + 14);
    pen.fillText("x", (left + right) / 2, bottom + 36);
    pen.fillText("y", 8, (top + bottom) / 2);
    pen.textAlign = "right";
    for (const y of roundSteps(this.y[0], this.y[1])) pen.fillText(shown(y), left - 6, this.top(y));
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Layer} layer
   * @param {Value[]} values
   * @param {(value: Value) => string} colour
   */
  drawLayer(pen, { width, height, block }, values, colour) {
    const across = Math.ceil(width / block);
    values.forEach((value, index) => {
      const [x, y] = [(index % across) * block, Math.floor(index / across) * block];
      const [left, top] = [Math.round(this.left(x)), Math.round(this.top(Math.min(y + block, height)))];
      pen.fillStyle = colour(value);
      pen.fillRect(left, top, Math.round(this.left(Math.min(x + block, width))) - left, Math.round(this.top(y)) - top);
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Value[]} agent
   * @param {number} radius
   */
  outline(pen, [, x, y], radius) {
    pen.beginPath();
    if (typeof x !== "number" || typeof y !== "number") return;
    const shift = this.onGrid ? 0.5 : 0;
    pen.arc(this.left(x + shift), this.top(y + shift), radius, 0, 2 * Math.PI);
  }
}

/**
 * What an agent of a crowd is coloured by: a field's value, or its type if there is no field.
 * @param {Crowd} crowd
 * @param {string | null} field
 * @returns {(agent: Value[]) => Value}
 */
function traitOf(crowd, field) {
  if (field !== null) return (agent) => agent[crowd.fields.indexOf(field)] ?? null;
  const types = new Map(Object.entries(crowd.types).flatMap(([type, ids]) => ids.map((id) => /** @type {const} */ ([id, type]))));
  return (agent) => types.get(Number(agent[0])) || crowd.name;
}

/**
 * A slider over the ticks, and a button that moves it.
 * @param {number[]} ticks
 * @param {number} first
 * @param {(tick: number) => void} show
 */
function transport(ticks, first, show) {
  const slider = html("input", { type: "range", min: 0, max: ticks.length - 1, value: first, "aria-label": "Tick" });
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
    timer = timer ? 0 : setInterval(() => {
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
  const ticks = distinct([...crowds, ...layers].flatMap((part) => part.frames.map((frame) => frame.tick))).sort((a, b) => a - b);
  const stage = new Stage(runs);
  const canvases = runs.map((run) => html("canvas", { class: "stage", width: 2 * stage.size, height: 2 * stage.height, role: "img", "aria-label": `Positions in ${titleOf(run)}` }));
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
      if (layer) stage.drawLayer(pen, layer, frameAt(layer.frames, tick)?.values ?? [], patchScale.colour);
      stage.drawAxes(pen);
      // The largest crowd goes underneath. One whose samples have ended is gone.
      for (const crowd of [...playback.crowds].sort((a, b) => b.frames[0].agents.length - a.frames[0].agents.length)) {
        const agents = tick > crowd.frames[crowd.frames.length - 1].tick ? [] : (frameAt(crowd.frames, tick)?.agents ?? []);
        const radius = stage.onGrid ? Math.min(Math.max(0.42 * stage.unitX, 1.5), 8) : Math.min(Math.max(60 / Math.sqrt(agents.length), 1.8), agents.length < 10 ? 7 : 4.5);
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

  const hasValues = (/** @type {string} */ field) => crowds.some((crowd) => crowd.frames.some((frame) => frame.agents.some((agent) => traitOf(crowd, field)(agent) !== null)));
  const fields = distinct(crowds.flatMap((crowd) => crowd.fields.slice(3))).filter(hasValues);
  const byType = "(type)";
  const oneType = distinct(crowds.map((crowd) => crowd.name)).length === 1 && Object.keys(crowds[0].types).length === 0;
  const colourControl = chooser("Colour by", oneType ? [...fields, byType] : [byType, ...fields], (field) => {
    traits = new Map(crowds.map((crowd) => [crowd, traitOf(crowd, field === byType ? null : field)]));
    const values = [...traits].flatMap(([crowd, trait]) => crowd.frames.flatMap((frame) => frame.agents.map(trait)));
    agentScale = colourScale(field === byType ? "" : field, values, agentRamp, false);
    draw();
  });
  const layerControl = chooser("Patches", [...distinct(layers.map((layer) => layer.name)), "(none)"], (name) => {
    layerName = name;
    const values = layers.filter((layer) => layer.name === name).flatMap((layer) => layer.frames.flatMap((frame) => frame.values));
    patchScale = colourScale(name, values, patchRamp, values.length > 0);
    draw();
  });
  const diverged = ticks.findIndex((candidate) => candidate >= (comparison?.tick ?? Infinity));
  const controls = transport(ticks, diverged >= 0 ? diverged : ticks.length - 1, (chosen) => {
    tick = chosen;
    draw();
  });

  const remarks = runs.flatMap((run) => run.playback.notes);
  if (typeof comparison?.agent === "number") remarks.push(`The ring marks agent ${comparison.agent}, the first to differ.`);
  return [
    html("div", { class: "controls" }, [...controls, colourControl, layerControl]),
    legend,
    html("div", { class: "cards" }, runs.map((run, index) => figure(runs.length > 1 ? titleOf(run) : "", [canvases[index]]))),
    ...notes(remarks),
  ];
}
