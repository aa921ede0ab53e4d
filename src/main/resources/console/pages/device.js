import { download, follow, get, route } from "../api.js";
import { charts } from "../chart.js";
import { h, show, showChanged } from "../dom.js";
import { button, card, deviceBadge, faint, heading, keepFresh, table, when } from "../widgets.js";
import { ago, count, duration, explain } from "../words.js";
import { commandsCard } from "./commands.js";
import { deviceActions } from "./device-actions.js";

const READINGS_SHOWN = 200;

function facts(device) {
  const fact = (name, value) => value && h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h(
    "dl",
    {},
    fact("State", deviceBadge(device)),
    fact("Location", device.location),
    fact("Last heard", when(device.lastSeenAt)),
    fact("Counter", count(device.sequence)),
    fact("Silent after", device.lifetime && duration(device.lifetime)),
    fact("Key", device.curve),
    fact("Signatures", device.signaturesRequired && "Required, also in a channel"),
    fact("Kit", device.kit && h("a", { href: "#/kits" }, h("code", {}, device.kit))),
  );
}

function refusals(items) {
  const cells = (item) => [
    [explain(item.reason), h("small", {}, `${item.reason}: ${item.explanation}`)],
    [when(item.at), item.count > 1 && h("small", {}, `${count(item.count)} times`)],
  ];
  return table(["Why", "When"], items.map(cells), "Nothing has been refused lately.");
}

function liveReadings(identity, signal) {
  const area = h("div", { class: "columns" }, faint("Loading…"));
  const status = h("span", { class: "badge plain" }, "Connecting");
  let readings = [];
  let loaded = new Set();
  let drawing = false;

  const setStatus = (tone, text) => {
    status.className = `badge ${tone}`;
    status.textContent = text;
  };
  const draw = () => {
    drawing = false;
    show(area, readings.length > 0 ? charts(readings) : faint("No readings yet."));
  };
  const onEvent = (reading) => {
    // An unsigned reading has no number by which to tell that the history had it.
    if (!loaded.has(JSON.stringify(reading))) {
      readings = [...readings.slice(1 - READINGS_SHOWN), reading];
      if (!drawing) {
        drawing = true;
        requestAnimationFrame(draw);
      }
    }
  };
  // The history is read after the feed has opened, so that nothing falls between the two.
  const onOpen = async () => {
    readings = (await get(route(`/devices/${identity}/readings`, { order: "newest", limit: READINGS_SHOWN }))).items.reverse();
    loaded = new Set(readings.map((reading) => JSON.stringify(reading)));
    setStatus("good", "Live");
    draw();
  };
  follow(route("/feed", { identity }), { signal, onOpen, onEvent, onBreak: () => setStatus("warn", "Reconnecting") });

  const save = button("Download CSV", () => download(`/devices/${identity}/readings.csv`, `${identity}.csv`));
  return card(null, h("div", { class: "heading" }, h("h2", {}, "Readings ", status), save), area);
}

export async function devicePage({ id, signal, reload }) {
  const device = await get(`/devices/${encodeURIComponent(id)}`);
  const { identity } = device;
  const summary = h("div");
  const refused = h("div");
  await keepFresh(signal, async () => {
    const [current, log] = await Promise.all([get(`/devices/${identity}`), get(route("/refusals", { identity, limit: 10 }))]);
    showChanged(summary, { ...current, age: current.lastSeenAt && ago(current.lastSeenAt) }, facts);
    showChanged(refused, log.items, refusals);
  });
  const admitted = device.state !== "pending";
  const top = heading(device.name ?? "Unnamed device", deviceActions(device, reload));
  top.querySelector("h1").append(h("code", {}, identity));
  return [
    top,
    card(null, summary),
    admitted && liveReadings(identity, signal),
    h("div", { class: "columns" }, admitted && (await commandsCard(device, signal)), card("Recent refusals", refused)),
  ];
}
