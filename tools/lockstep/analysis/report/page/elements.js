// Builds the page's elements. Text only ever becomes a text node, so no name can be markup.
"use strict";

/** Okabe and Ito's colours, which people with any kind of colour blindness can tell apart. */
const palette = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/** @param {number} index */
function colourOf(index) {
  return palette[index % palette.length];
}

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {(Node | string)[]} Children */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Children} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Children} [children]
 */
function html(tag, attributes = {}, children = []) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Children} [children]
 */
function svg(tag, attributes, children = []) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {unknown} value */
function shown(value) {
  if (typeof value === "string") return value;
  if (typeof value !== "number") return value === null ? "" : JSON.stringify(value);
  return String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(4)));
}

/**
 * @param {string} text
 * @param {number} length
 */
function clipped(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/**
 * @template T
 * @param {T[]} items
 */
function distinct(items) {
  return [...new Set(items)];
}

/** @param {string[]} texts */
function notes(texts) {
  return distinct(texts).map((text) => html("p", { class: "note" }, [text]));
}

/**
 * @param {string} caption
 * @param {Children} content
 */
function figure(caption, content) {
  return html("figure", {}, [html("figcaption", {}, [caption]), ...content]);
}

/**
 * @param {string} colour
 * @param {string} text
 */
function swatch(colour, text) {
  return html("span", {}, [
    html("span", { class: "swatch", style: `background: ${colour}` }),
    text,
  ]);
}

/**
 * A labelled list to choose from, which calls `choose` now and at each change.
 * @param {string} label
 * @param {string[]} options
 * @param {(option: string) => void} choose
 */
function chooser(label, options, choose) {
  const select = html(
    "select",
    {},
    options.map((option) => html("option", {}, [option])),
  );
  select.addEventListener("change", () => choose(options[select.selectedIndex]));
  choose(options[0]);
  return options.length > 1 ? html("label", {}, [`${label} `, select]) : "";
}

/**
 * Round numbers from `low` to `high`, for an axis.
 * @param {number} low
 * @param {number} high
 */
function roundSteps(low, high) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 8));
  const step = unit * ([1, 2, 5].find((factor) => (high - low) / (unit * factor) <= 10) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/** @param {Facts} run */
function titleOf(run) {
  return run.label ? `${run.label} (${run.name})` : run.name;
}
