import { route, send } from "../api.js";
import { h } from "../dom.js";
import { ask, badge, button, card, deviceLink, field, heading, pagedTable } from "../widgets.js";
import { detailFields } from "./device-actions.js";

export function askToAuthorizeKit(kit, done) {
  const keepsState = kit.state === "authorized";
  ask({
    title: keepsState ? "Edit this kit" : "Authorize a kit",
    text: "Every member is admitted, and takes the kit's location unless it has its own.",
    fields: [field("Identity, as on the box", { name: "identity", value: kit.identity, readonly: Boolean(kit.identity), required: true }), detailFields(kit)],
    submit: keepsState ? "Save" : "Authorize",
    action: (values) => send("POST", "/kits", { ...values, identity: values.identity.replace(/^\s*kit/i, "") }).then(done),
  });
}

export async function kitsPage({ reload }) {
  const revoke = (kit) => ask({
    title: "Revoke this kit?",
    text: "All its members are refused from now on, also those that have not registered.",
    submit: "Revoke",
    action: () => send("POST", `/kits/${kit.identity}/revoke`).then(reload),
  });
  const members = (kit) => h("details", {}, h("summary", {}, `${kit.members.length} members`), kit.members.map((member) => h("div", {}, deviceLink(member))));
  const cells = (kit) => [
    [kit.name, h("small", {}, h("code", {}, kit.identity))],
    badge(kit.state),
    kit.location,
    kit.members.length > 0 ? members(kit) : "None has registered",
    h(
      "div",
      { class: "row" },
      button(kit.state === "revoked" ? "Authorize" : "Edit", () => askToAuthorizeKit(kit, reload), "writes"),
      button("Label", () => location.assign(`#/labels?kits=${kit.identity}`)),
      kit.state !== "revoked" && button("Revoke", () => revoke(kit), "writes danger"),
    ),
  ];
  const list = await pagedTable(route("/kits", { limit: 50 }), ["Kit", "State", "Location", "Members", ""], cells, "There are no kits. One scan of a box's label admits all that is in it.");
  return [heading("Kits", button("Add a kit", () => askToAuthorizeKit({}, reload), "writes primary")), card(null, list)];
}
