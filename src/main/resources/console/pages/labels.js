import { get, route } from "../api.js";
import { h, show } from "../dom.js";
import { button, choice, faint, field, form, heading } from "../widgets.js";

const PER_REQUEST = 100;
const MOST_LABELS = 1000;

function label({ identity, kit, name, location, code, svg }) {
  return h(
    "figure",
    { class: "label" },
    h("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: `QR code ${code}` }),
    h("figcaption", {}, h("code", {}, identity.match(/.{4}/g).join(" ")), h("b", {}, kit && "Kit ", name), h("span", {}, location)),
  );
}

async function labelsFor(kind, identities) {
  const labels = [];
  for (let start = 0; start < identities.length; start += PER_REQUEST) {
    const some = identities.slice(start, start + PER_REQUEST).join(",");
    labels.push(...(await get(route("/labels", { [kind]: some }))).items.map(label));
  }
  return labels;
}

/** The labels of what the gateway knows, or of a whole identity that it does not know yet. */
async function search(kind, text) {
  const digits = text.replace(/[\s:-]/g, "");
  if (/^[0-9a-f]{32}$/i.test(digits)) {
    return labelsFor(kind, [digits]);
  }
  const page = await get(route(`/${kind}`, { q: kind === "devices" && text, limit: MOST_LABELS }));
  const mentions = (item) => [item.identity, item.name, item.location].some((value) => value?.toLowerCase().includes(text.toLowerCase()));
  const wanted = page.items.filter((item) => !["revoked", "pending"].includes(item.state) && (kind === "devices" || mentions(item)));
  return [
    wanted.length === 0 && faint("Nothing matches."),
    page.next && h("p", { class: "notice warn screen" }, "These are the first thousand. Narrow the search, or use 'roost device labels' for all."),
    await labelsFor(kind, wanted.map((item) => item.identity)),
  ];
}

export async function labelsPage({ query }) {
  const asked = ["devices", "kits"].find((kind) => query.has(kind));
  const sheet = h("div", {}, asked && (await labelsFor(asked, query.get(asked).split(","))));
  const chooser = form({
    fields: [choice("Labels for", "kind", { devices: "Devices", kits: "Kits" }, asked), field("Name, location or identity (empty for all)", { name: "text" })],
    submit: "Show labels",
    action: async ({ kind, text }) => show(sheet, await search(kind, text.trim())),
  });
  return [heading("Labels", button("Print", () => print())), h("div", { class: "card screen" }, chooser), sheet];
}
