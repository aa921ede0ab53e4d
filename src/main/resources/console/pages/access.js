import { get, route, send } from "../api.js";
import { h, show } from "../dom.js";
import { ask, button, card, choice, field, form, heading, notice, pagedTable, table, when } from "../widgets.js";

const ROLES = { "read-only": "Read only", admin: "Admin" };

function outcome(status) {
  const [tone, text] = status === null ? ["warn", "Not answered"] : status < 400 ? ["good", "Done"] : ["bad", `Refused (${status})`];
  return h("span", { class: `badge ${tone}` }, text);
}

export async function accessPage() {
  const tokens = h("div");
  const secret = h("div", { role: "status" });
  const revoke = ({ name }) => ask({
    title: `Revoke the token ${name}?`,
    text: "Whoever uses it is signed out at once.",
    submit: "Revoke",
    action: () => send("DELETE", `/tokens/${encodeURIComponent(name)}`).then(refresh),
  });
  async function refresh() {
    const cells = (token) => [token.name, ROLES[token.role], when(token.createdAt), button("Revoke", () => revoke(token), "danger")];
    show(tokens, table(["Name", "Role", "Made", ""], (await get("/tokens")).items.map(cells), "There is only the gateway's own admin token."));
  }
  const create = form({
    fields: [field("Who or what it is for", { name: "name", required: true }), choice("Role", "role", ROLES)],
    submit: "Make a token",
    action: async (values, element) => {
      const { token } = await send("POST", "/tokens", values);
      show(secret, notice("good", "Copy it now, since it is not shown again: ", h("code", {}, token)));
      element.reset();
      await refresh();
    },
  });
  const entry = ({ at, token, action, subject, status }) => [
    [action, subject && h("small", {}, h("code", {}, subject))],
    token,
    outcome(status),
    when(at),
  ];

  await refresh();
  const [gateway, audit] = await Promise.all([
    get("/gateway"),
    pagedTable(route("/audit", { limit: 50 }), ["Action", "Token", "Outcome", "When"], entry, "Nothing has been changed yet."),
  ]);
  const identities = Object.entries(gateway.identities).map(([curve, identity]) => h("div", {}, h("dt", {}, `${curve} identity`), h("dd", {}, h("code", {}, identity))));
  return [
    heading("Access", h("a", { href: "../docs/" }, "REST API")),
    card("This gateway", h("dl", {}, identities)),
    card("Tokens", h("div", { class: "stack" }, create, secret, tokens)),
    card("Audit log", audit),
  ];
}
