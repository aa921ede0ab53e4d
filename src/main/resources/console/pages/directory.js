import { route } from "../api.js";
import { h, show } from "../dom.js";
import { card, choice, deviceLink, field, form, heading, pagedTable } from "../widgets.js";

const UNSHOWN = ["pk", "pk-other"];

function cells({ target, attributes }) {
  const value = (wanted) => attributes.find(({ name }) => name === wanted)?.value;
  // Only a device that has proven its key has pk.
  const identity = value("pk") && (value("ep") ?? target.split("/")[3]);
  const shown = attributes.filter((attribute) => !UNSHOWN.includes(attribute.name) && attribute.value !== "");
  return [
    identity ? deviceLink(identity, h("code", {}, target)) : h("code", {}, target),
    h("span", { class: `badge ${identity ? "good" : "warn"}` }, identity ? "Verified" : "Unsigned"),
    h("code", {}, shown.map((attribute) => attribute.name + (attribute.value === null ? "" : `=${JSON.stringify(attribute.value)}`)).join("; ")),
  ];
}

export async function directoryPage() {
  const list = h("div");
  const action = async ({ kind, filter }) =>
    show(list, await pagedTable(route(`/directory/${kind}`, { filter, limit: 50 }), ["Link", "Source", "Attributes"], cells, "Nothing matches."));
  const fields = [
    choice("Show", "kind", { res: "Resources", ep: "Endpoints" }),
    field("Filters", { name: "filter", placeholder: "rt=temp*&location=Kitchen", autocapitalize: "off" }),
  ];
  await action({ kind: "res" });
  return [heading("Directory"), card(null, h("div", { class: "stack" }, form({ fields, submit: "Look up", action }), list))];
}
