import { get, route, send } from "../api.js";
import { h, showChanged } from "../dom.js";
import { button, card, deviceLink, faint, field, form, heading, keepFresh, notice, table, toast, when } from "../widgets.js";
import { askToAuthorize } from "./device-actions.js";
import { askToAuthorizeKit } from "./kits.js";

const MOST_PENDING = 1000;

export async function pendingPage({ signal }) {
  const list = h("div");
  const refresh = async () => {
    const { items } = await get(route("/devices", { state: "pending", limit: MOST_PENDING }));
    // By identity and to the minute, so that rows do not move under the pointer as devices retry.
    showChanged(list, items.map((device) => ({ ...device, lastSeenAt: `${device.lastSeenAt.slice(0, 16)}Z` })), rows);
  };
  const approved = (device) => {
    toast(notice("good", deviceLink(device.identity, device.name), " is authorized, and joins at its next try."));
    return refresh();
  };

  function rows(devices) {
    const cells = (device) => [
      [deviceLink(device.identity), device.kit && h("small", {}, "Says that it is in the kit ", h("code", {}, device.kit))],
      device.curve,
      when(device.lastSeenAt),
      h(
        "div",
        { class: "row writes" },
        button("Approve", () => askToAuthorize(device, approved), "primary"),
        device.kit && button("Approve its kit", () => askToAuthorizeKit({ identity: device.kit }, refresh)),
        button("Dismiss", () => send("DELETE", `/pending/${device.identity}`).finally(refresh)),
      ),
    ];
    return table(["Identity", "Key", "Last tried", ""], devices.map(cells), "No device is waiting.");
  }

  const byDigits = form({
    fields: field("The last digits printed on the device (six or more)", { name: "digits", required: true }),
    submit: "Find",
    action: async ({ digits }) => askToAuthorize(await get(route("/pending/match", { digits })), approved),
  });
  await keepFresh(signal, refresh);
  return [
    heading("Pending"),
    faint("These devices have proven a key, and anyone can make one. Approve a device only if its identity is the one on your label."),
    card(null, list),
    h("div", { class: "card writes" }, byDigits),
  ];
}
