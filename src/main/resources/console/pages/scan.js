// A scanner types a label and Enter. The field is cleared at once, and the labels are worked off in order.

import { get, route, send } from "../api.js";
import { h, show } from "../dom.js";
import { badge, button, card, deviceLink, failure, faint, field, heading } from "../widgets.js";
import { count } from "../words.js";
import { askToAuthorize } from "./device-actions.js";

const KIT = /^kit/i;
const IDENTITY_DIGITS = 32;

export function scanPage() {
  const log = h("div", { class: "stack", role: "log" });
  const tally = faint("Nothing scanned yet.");
  const admitted = new Set();
  let previous = Promise.resolve();

  function showAdmitted(line, thing, isKit) {
    const again = admitted.has(thing.identity);
    admitted.add(thing.identity);
    tally.textContent = `${count(admitted.size)} authorized on this page.`;
    const link = isKit ? ["Kit ", h("code", {}, thing.identity)] : deviceLink(thing.identity);
    show(line, badge(thing.state), " ", link, " ", thing.location, again && " (scanned before)");
  }

  async function admit(code, location, line) {
    const isKit = KIT.test(code);
    const identity = code.replace(KIT, "");
    if (isKit || identity.replace(/[\s:-]/g, "").length >= IDENTITY_DIGITS) {
      showAdmitted(line, await send("POST", `/${isKit ? "kits" : "devices"}?keepRevoked=true`, { identity, location }), isKit);
      return;
    }
    // No dialog opens by itself, since the scanner's next Enter would confirm it.
    const match = await get(route("/pending/match", { digits: code }));
    const confirm = () => askToAuthorize({ ...match, location }, (device) => showAdmitted(line, device, false));
    show(line, badge("pending"), " ", h("code", {}, match.identity), " is not authorized yet. ", button("Check and confirm", confirm));
  }

  const place = field("Location of what you scan next (optional)", { name: "location", maxlength: 200 });
  const onkeydown = (event) => {
    const code = event.target.value.trim();
    // Some scanners end a code with Tab.
    if (code !== "" && (event.key === "Enter" || (event.key === "Tab" && !event.shiftKey))) {
      event.preventDefault();
      event.target.value = "";
      const location = place.control.value.trim() || undefined;
      const line = h("div", {}, h("code", {}, code), " …");
      log.prepend(line);
      previous = previous.then(() => admit(code, location, line)).catch((error) => show(line, h("code", {}, code), failure(error)));
    }
  };
  const scanner = field("Scan a label, or type an identity or its last digits, then Enter", {
    class: "scan",
    autofocus: true,
    autocapitalize: "off",
    spellcheck: "false",
    onkeydown,
  });
  return [heading("Scan"), card(null, h("div", { class: "stack" }, place, scanner)), card("Scanned", tally, log)];
}
