import { download, get, route } from "../api.js";
import { h, show, showChanged } from "../dom.js";
import { button, card, deviceBadge, deviceLink, failure, field, heading, keepFresh, pagedTable, when } from "../widgets.js";
import { STATES, count, explain } from "../words.js";

const TYPING_PAUSE_MS = 200;
const TILES = {
  active: "Active",
  silent: "Silent past their lifetime",
  pending: "Pending",
  authorized: "Not yet heard from",
  revoked: "Revoked",
};

/** A refusal is worth a place in the list only while nothing has been accepted since. */
function trouble({ lastRefusal, lastSeenAt }) {
  const current = lastRefusal && (!lastSeenAt || Date.parse(lastRefusal.at) > Date.parse(lastSeenAt));
  return current && h("span", { class: "badge bad", title: explain(lastRefusal.reason) }, `Refused: ${lastRefusal.reason}`);
}

function cells(device) {
  const name = [deviceLink(device.identity, device.name), device.name && h("small", {}, h("code", {}, device.identity))];
  return [name, [deviceBadge(device), " ", trouble(device)], device.location, when(device.lastSeenAt)];
}

export async function fleetPage({ query, signal }) {
  const state = query.get("state") ?? "";
  const tiles = h("div", { class: "tiles" });
  const list = h("div");
  let search = query.get("q") ?? "";
  let typing;

  const tile = (counts) => ([name, label]) =>
    h(
      "a",
      { class: `card tile ${STATES[name].tone}`, href: name === state ? "#/devices" : `#/devices?state=${name}`, "aria-current": name === state && "true" },
      h("b", {}, count(counts[name])),
      label,
    );
  const load = async () => {
    const asked = search;
    const empty = asked || state ? "No device matches." : "There are no devices yet. Scan a label or import a file to begin.";
    const path = route("/devices", { state, q: asked, limit: 50 });
    const result = await pagedTable(path, ["Device", "State", "Location", "Last heard"], cells, empty).catch(failure);
    if (asked === search) {
      show(list, result);
    }
  };
  const oninput = (event) => {
    search = event.target.value;
    history.replaceState(null, "", route("#/devices", { state, q: search }));
    clearTimeout(typing);
    typing = setTimeout(load, TYPING_PAUSE_MS);
  };
  const refreshTiles = async () => showChanged(tiles, await get("/fleet"), (counts) => Object.entries(TILES).map(tile(counts)));

  await Promise.all([keepFresh(signal, refreshTiles), load()]);
  return [
    heading("Fleet", button("Export CSV", () => download("/devices/export", "devices.csv"))),
    tiles,
    card(null, h("div", { class: "stack" }, field("Search by name, location or identity", { type: "search", value: search, oninput }), list)),
  ];
}
