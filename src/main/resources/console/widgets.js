// The parts that pages are made of.

import { get } from "./api.js";
import { h, show } from "./dom.js";
import { STATES, ago, sentence } from "./words.js";

const TOAST_MS = 6000;
const REFRESH_MS = 3000;
let toastTimer;

export const notice = (tone, ...content) => h("p", { class: `notice ${tone}` }, content);
export const failure = (error) => h("p", { class: "notice bad", role: "alert" }, sentence(error.message));
export const card = (title, ...content) => h("section", { class: "card" }, title && h("h2", {}, title), content);
export const faint = (text) => h("p", { class: "faint" }, text);
export const badge = (state) => h("span", { class: `badge ${STATES[state]?.tone ?? "plain"}` }, STATES[state]?.label ?? state);
export const deviceBadge = (device) => badge(device.silent ? "silent" : device.state);
export const field = (label, attributes) => h("label", {}, label, h("input", { autocomplete: "off", ...attributes }));
export const deviceLink = (identity, text) => h("a", { href: `#/devices/${identity}` }, text ?? h("code", {}, identity));
export const when = (time) => time && h("time", { datetime: time, title: new Date(time).toLocaleString() }, ago(time));

export function heading(title, ...actions) {
  document.title = `${title} · Roost`;
  return h("div", { class: "heading screen" }, h("h1", {}, title), h("div", { class: "row" }, actions));
}

export function choice(label, name, options, selected) {
  const items = Object.entries(options).map(([value, text]) => h("option", { value, selected: value === selected }, text));
  return h("label", {}, label, h("select", { name }, items));
}

export function toast(content) {
  const place = document.getElementById("toast");
  show(place, content);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => show(place), TOAST_MS);
}

/** Runs an action once at a time, and shows its failure. The control keeps its focus, which "disabled" would drop. */
async function busy(control, action, onFailure) {
  if (control.hasAttribute("aria-disabled")) {
    return;
  }
  control.setAttribute("aria-disabled", "true");
  try {
    await action();
  } catch (error) {
    onFailure(failure(error));
  } finally {
    control.removeAttribute("aria-disabled");
  }
}

export function button(text, action, kind = "") {
  return h("button", { type: "button", class: kind, onclick: (event) => busy(event.currentTarget, action, toast) }, text);
}

/** A form whose action gets its fields by name, and whose failure stays beside them. */
export function form({ fields, submit, action, kind = "row", extra }) {
  const errors = h("div");
  const control = h("button", { class: "primary" }, submit);
  const onsubmit = (event) => {
    event.preventDefault();
    show(errors);
    const element = event.currentTarget;
    busy(control, () => action(Object.fromEntries(new FormData(element)), element), (error) => show(errors, error));
  };
  return h("form", { onsubmit }, h("div", { class: kind }, fields, h("div", { class: "row" }, control, extra)), errors);
}

/** Asks before an action. With no field to fill in, the focus starts on Cancel, so that a stray Enter does no harm. */
export function ask({ title, text, fields = [], submit, action }) {
  const cancel = h("button", { type: "button", autofocus: fields.length === 0, onclick: () => dialog.close() }, "Cancel");
  const confirm = async (values) => {
    await action(values);
    dialog.close();
  };
  const dialog = h(
    "dialog",
    { class: "card", "aria-label": title, onclose: () => dialog.remove() },
    h("h2", {}, title),
    form({ fields: [text && h("div", {}, text), fields], submit, action: confirm, kind: "stack", extra: cancel }),
  );
  document.body.append(dialog);
  dialog.showModal();
}

const tableRow = (cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)));

export function table(columns, rows, empty) {
  if (rows.length === 0) {
    return faint(empty);
  }
  const head = h("tr", {}, columns.map((column) => h("th", { scope: "col" }, column)));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, rows.map(tableRow)));
}

/** A table of a paged route, which fetches its next page only on request. */
export async function pagedTable(path, columns, cells, empty) {
  let page = await get(path);
  const element = table(columns, page.items.map(cells), empty);
  const more = button("Show more", async () => {
    page = await get(`${path}&after=${encodeURIComponent(page.next)}`);
    element.tBodies[0].append(...page.items.map(cells).map(tableRow));
    more.hidden = !page.next;
  });
  more.hidden = !page.next;
  return h("div", {}, element, more);
}

/** Runs a refresh now, and then every few seconds while the page is in view. */
export async function keepFresh(signal, refresh) {
  await refresh();
  const again = async () => {
    if (!signal.aborted) {
      if (!document.hidden) {
        await refresh().catch((error) => signal.aborted || toast(failure(error)));
      }
      setTimeout(again, REFRESH_MS);
    }
  };
  setTimeout(again, REFRESH_MS);
}
