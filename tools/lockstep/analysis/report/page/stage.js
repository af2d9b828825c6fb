// Draws agents and layers of patches in space, and chooses their colours.
"use strict";

/** Both get steadily darker or lighter, so they need no colour vision. */
const agentRamp = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [240, 210, 20],
];
const patchRamp = [
  [250, 249, 244],
  [160, 142, 104],
];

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
    const legend = named.map((value, index) =>
      swatch(colourOf(index), `${name}${name && " "}${shown(value)}`),
    );
    if (kinds.length > named.length) legend.push(swatch(missing, "others"));
    return {
      colour: (value) =>
        value !== null && named.includes(value) ? colourOf(named.indexOf(value)) : missing,
      legend,
    };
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
    legend: [
      html("span", {}, [
        `${name}: ${shown(low)}`,
        html("span", {
          class: "swatch ramp",
          style: `background: linear-gradient(to right, ${stops})`,
        }),
        shown(high),
      ]),
    ],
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

/** The space, which all runs share so that they can be compared. */
class Stage {
  /** @param {Run[]} runs */
  constructor(runs) {
    const agents = runs.flatMap((run) =>
      run.playback.crowds.flatMap((crowd) => crowd.frames.flatMap((frame) => frame.agents)),
    );
    const layers = runs.flatMap((run) => run.playback.layers);
    // Agents on a grid stand in the middle of their cells.
    this.onGrid = agents.every(
      (agent) => Number.isInteger(agent[1] ?? 0) && Number.isInteger(agent[2] ?? 0),
    );
    const rangeOf = (/** @type {number} */ axis) => {
      const [low, high] = extentOf(agents.map((agent) => agent[axis]));
      const ends = layers.flatMap((layer) => [0, axis === 1 ? layer.width : layer.height]);
      const [from, to] = extentOf([
        ...ends,
        ...(low <= high ? [low, high + (this.onGrid ? 1 : 0)] : []),
      ]);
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
    const [left, right, top, bottom] = [
      this.left(this.x[0]),
      this.left(this.x[1]),
      this.top(this.y[1]),
      this.top(this.y[0]),
    ];
    pen.strokeStyle = "#8a939b";
    pen.lineWidth = 1;
    pen.strokeRect(left, top, right - left, bottom - top);
    pen.fillStyle = "#535c65";
    pen.font = "13px system-ui, sans-serif";
    pen.textBaseline = "middle";
    pen.textAlign = "center";
    for (const x of roundSteps(this.x[0], this.x[1]))
      pen.fillText(shown(x), this.left(x), bottom + 14);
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
      const [left, top] = [
        Math.round(this.left(x)),
        Math.round(this.top(Math.min(y + block, height))),
      ];
      pen.fillStyle = colour(value);
      pen.fillRect(
        left,
        top,
        Math.round(this.left(Math.min(x + block, width))) - left,
        Math.round(this.top(y)) - top,
      );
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
