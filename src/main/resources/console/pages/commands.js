import { get, route, send } from "../api.js";
import { h, showChanged } from "../dom.js";
import { ask, badge, button, card, choice, field, form, keepFresh, table, when } from "../widgets.js";

const EXPIRIES = { "5m": "5 minutes", "1h": "1 hour", "1d": "1 day", "7d": "7 days" };

/** A number, true or false is sent as that, and so is text in double quotes; anything else is text as it stands. */
function valueOf(typed) {
  try {
    const value = JSON.parse(typed);
    return typeof value === "object" ? typed : value;
  } catch {
    return typed === "" ? undefined : typed;
  }
}

export async function commandsCard(device, signal) {
  const path = `/devices/${device.identity}/commands`;
  const list = h("div");
  const refresh = async () => showChanged(list, (await get(route(path, { limit: 10 }))).items, history);

  function history(commands) {
    const cells = ({ id, name, value, state, result, queuedAt }) => [
      [name, value !== null && value !== undefined && ` = ${JSON.stringify(value)}`, result && h("small", {}, String(result))],
      badge(state),
      when(queuedAt),
      state === "queued" && button("Cancel", () => send("DELETE", `${path}/${id}`).finally(refresh), "writes"),
    ];
    return table(["Command", "State", "Queued", ""], commands.map(cells), "No commands yet. A device gets them when it next wakes.");
  }

  const queue = form({
    fields: [field("Command", { name: "name", required: true }), field("Value", { name: "value" }), choice("Expires in", "expiresIn", EXPIRIES, "1d")],
    submit: "Send",
    action: async ({ name, value, expiresIn }, element) => {
      await send("POST", path, { name, value: valueOf(value), expiresIn });
      element.reset();
      await refresh();
    },
  });
  const handOver = button("Hand over…", () => ask({
    title: "Hand over to another gateway",
    text: "The device will take commands only from that gateway's key. This gateway cannot undo it.",
    fields: [field("That gateway's identity", { name: "gatewayIdentity", required: true })],
    submit: "Hand over",
    action: (values) => send("POST", `/devices/${device.identity}/handover`, values).then(refresh),
  }));

  await keepFresh(signal, refresh);
  const active = device.state === "active";
  return card("Commands", h("div", { class: "stack" }, active && h("div", { class: "writes" }, queue), list, active && h("div", { class: "writes" }, handOver)));
}
