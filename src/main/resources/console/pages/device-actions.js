// What an operator can do to one device. Whatever is hard to undo asks first.

import { send } from "../api.js";
import { h } from "../dom.js";
import { ask, button, field, notice } from "../widgets.js";

export const detailFields = ({ name, location } = {}) => [
  field("Name", { name: "name", value: name, maxlength: 200 }),
  field("Location", { name: "location", value: location, maxlength: 200 }),
];

export function askToAuthorize(device, done) {
  ask({
    title: "Authorize this device?",
    text: [h("p", {}, h("code", {}, device.identity)), device.warning && notice("warn", device.warning)],
    fields: detailFields(device),
    submit: "Authorize",
    action: async (details) => done(await send("POST", "/devices", { identity: device.identity, ...details })),
  });
}

export function deviceActions(device, reload) {
  const path = `/devices/${device.identity}`;
  const go = (hash) => location.assign(hash);
  const asking = (label, question, kind = "") => button(label, () => ask({ submit: label, ...question }), `writes ${kind}`);

  const edit = button("Edit", () => ask({
    title: "Name and location",
    fields: detailFields(device),
    submit: "Save",
    action: (details) => send("PATCH", path, details).then(reload),
  }), "writes");
  const replace = asking("Replace", {
    title: "Replace this device",
    text: "After a factory reset or a swap, the new identity takes this name and location, and this one is revoked.",
    fields: [field("New identity", { name: "identity", required: true })],
    action: async (successor) => go(`#/devices/${(await send("POST", `${path}/replace`, successor)).identity}`),
  });
  const revoke = asking("Revoke", {
    title: "Revoke this device?",
    text: "Its messages are refused from now on. Its history stays, and you can authorize it again.",
    action: () => send("POST", `${path}/revoke`).then(reload),
  }, "danger");
  const remove = asking("Delete", {
    title: "Delete this device?",
    text: "Its readings and commands are deleted for good, and so is a revocation: its kit or open enrollment can admit it again.",
    action: () => send("DELETE", path).then(() => go("#/devices")),
  }, "danger");
  const authorize = button("Authorize", () => askToAuthorize(device, reload), "writes primary");
  const label = button("Label", () => go(`#/labels?devices=${device.identity}`));

  if (device.state === "pending") {
    return [authorize, revoke];
  }
  return device.state === "revoked" ? [authorize, edit, replace, remove] : [edit, label, replace, revoke, remove];
}
