// Signs in, and shows the page that the address names.

import { forgetToken, get, hasToken, setToken } from "./api.js";
import { h, show } from "./dom.js";
import { accessPage } from "./pages/access.js";
import { devicePage } from "./pages/device.js";
import { directoryPage } from "./pages/directory.js";
import { fleetPage } from "./pages/fleet.js";
import { importPage } from "./pages/import.js";
import { kitsPage } from "./pages/kits.js";
import { labelsPage } from "./pages/labels.js";
import { pendingPage } from "./pages/pending.js";
import { scanPage } from "./pages/scan.js";
import { button, failure, faint, field, form, heading } from "./widgets.js";

const SECTIONS = new Map([
  ["devices", { title: "Fleet", page: (context) => (context.id ? devicePage : fleetPage)(context) }],
  ["scan", { title: "Scan", page: scanPage, writes: true }],
  ["pending", { title: "Pending", page: pendingPage }],
  ["kits", { title: "Kits", page: kitsPage }],
  ["import", { title: "Import", page: importPage, writes: true }],
  ["labels", { title: "Labels", page: labelsPage }],
  ["directory", { title: "Directory", page: directoryPage }],
  ["access", { title: "Access", page: accessPage, writes: true }],
]);

const main = document.querySelector("main");
let session = null;
let leaving = new AbortController();

function signInPage() {
  const action = async ({ token }) => {
    if (!/^[!-~]+$/.test(token.trim())) {
      throw new Error("A token is one word, without spaces or accents");
    }
    setToken(token.trim());
    session = await get("/session");
    await render();
  };
  const fields = field("Token", { name: "token", type: "password", required: true, autofocus: true, autocomplete: "current-password" });
  return h(
    "section",
    { class: "card narrow stack" },
    heading("Sign in"),
    faint("Use a token that you were given, or the one in the file admin-token in the gateway's data folder."),
    form({ fields, submit: "Sign in", action, kind: "stack" }),
  );
}

function signOut() {
  forgetToken();
  if (session) {
    session = null;
    render();
  }
}

function showFrame(current) {
  const link = ([name, { title, writes }]) =>
    h("a", { href: `#/${name}`, class: writes && "writes", "aria-current": name === current && "page" }, title);
  document.body.classList.toggle("read-only", session?.role !== "admin");
  show(document.querySelector("nav"), session && [...SECTIONS].map(link));
  show(document.getElementById("session"), session && [session.name, button("Sign out", signOut)]);
}

async function render() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [path, query] = location.hash.slice(2).split("?");
  const [name, id] = path.split("/");
  const section = SECTIONS.has(name) ? name : "devices";
  document.querySelector("dialog")?.close();
  showFrame(section);

  let content;
  try {
    const context = { id, query: new URLSearchParams(query), signal, reload: render };
    content = session ? await SECTIONS.get(section).page(context) : signInPage();
  } catch (error) {
    content = [heading("This page cannot be shown"), failure(error)];
  }
  if (!signal.aborted) {
    show(main, content);
    (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
  }
}

addEventListener("hashchange", render);
addEventListener("signedout", signOut);
document.getElementById("skip").addEventListener("click", () => main.focus());
session = hasToken() ? await get("/session").catch(() => null) : null;
await render();
