// One small chart for each named value of each topic, since their scales differ.

import { h, svg } from "./dom.js";

const MAX_SERIES = 12;
const MAX_POINTS = 500;
const BOX = { width: 520, height: 170, left: 52, right: 510, top: 10, bottom: 146 };
const NUMBER = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });
const TICK = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, notation: "compact" });
const DAY_SECONDS = 86400;

const numberIn = (record) => record.v ?? (record.vb === undefined ? record.s : Number(record.vb));

function valueText(record) {
  const number = record.v ?? record.s;
  const value = number === undefined ? String(record.vb ?? record.vs ?? "data").slice(0, 80) : NUMBER.format(number);
  return `${value} ${record.u ?? ""}`.trim();
}

function timeText(seconds, span) {
  const date = new Date(seconds * 1000);
  return span > DAY_SECONDS ? date.toLocaleDateString() : date.toLocaleTimeString();
}

/** Maps a range onto pixels; a single value goes in the middle. */
function scale(values, from, to) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const place = (value) => (high === low ? 0.5 : (value / 2 - low / 2) / (high / 2 - low / 2));
  return { low, high, at: (value) => from + (to - from) * place(value) };
}

function plot(name, records) {
  const x = scale(records.map((record) => record.t), BOX.left, BOX.right);
  const y = scale(records.map(numberIn), BOX.bottom, BOX.top);
  const points = records.map((record) => [x.at(record.t), y.at(numberIn(record))]);
  const [lastX, lastY] = points.at(-1);
  const level = (value) => [
    svg("line", { x1: BOX.left, x2: BOX.right, y1: y.at(value), y2: y.at(value) }),
    svg("text", { x: BOX.left - 8, y: y.at(value) + 4, "text-anchor": "end" }, TICK.format(value)),
  ];
  const time = (value, at, anchor) => svg("text", { x: at, y: BOX.height - 4, "text-anchor": anchor }, timeText(value, x.high - x.low));
  const summary = `${name}: ${records.length} values from ${NUMBER.format(y.low)} to ${NUMBER.format(y.high)}`;
  return svg(
    "svg",
    { viewBox: `0 0 ${BOX.width} ${BOX.height}`, role: "img", "aria-label": summary },
    [...new Set([y.low, y.low / 2 + y.high / 2, y.high])].map(level),
    time(x.low, BOX.left, "start"),
    time(x.high, BOX.right, "end"),
    svg("polyline", { points: points.join(" ") }),
    svg("circle", { cx: lastX, cy: lastY, r: 3.5 }),
  );
}

function unsignedBadge(records) {
  const unsigned = records.filter((record) => record.protection !== "signature");
  const channels = [...new Set(unsigned.map((record) => record.protection.toUpperCase()))].join(" and ");
  const share = unsigned.length < records.length ? `${unsigned.length} of ${records.length} values protected` : "Protected";
  return unsigned.length > 0 && h("span", { class: "badge warn" }, `${share} by ${channels}, not signed`);
}

function figure([name, all]) {
  const records = all.sort((a, b) => a.t - b.t).slice(-MAX_POINTS);
  const numbers = records.filter((record) => numberIn(record) !== undefined);
  const caption = h("figcaption", {}, h("span", {}, name), h("output", { "aria-live": "off" }, valueText(records.at(-1))));
  return h("figure", { class: "chart" }, caption, unsignedBadge(records), numbers.length > 0 && plot(name, numbers));
}

/** Charts for readings, oldest first. */
export function charts(readings) {
  const series = new Map();
  for (const { topic, protection, records } of readings) {
    const path = topic.split("/").slice(4).join("/");
    for (const record of records) {
      const name = record.n === path ? path : `${path} · ${record.n}`;
      (series.get(name) ?? series.set(name, []).get(name)).push({ ...record, protection });
    }
  }
  const sorted = [...series].sort(([a], [b]) => a.localeCompare(b));
  const hidden = sorted.length - MAX_SERIES;
  return [sorted.slice(0, MAX_SERIES).map(figure), hidden > 0 && h("p", { class: "faint" }, `${hidden} more are in the CSV file.`)];
}
