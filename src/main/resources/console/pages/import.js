// A file is always tried first, and imported only on a second step.

import { send } from "../api.js";
import { h, show } from "../dom.js";
import { button, card, failure, faint, field, heading, notice } from "../widgets.js";
import { count } from "../words.js";

function outcome({ dryRun, added, updated, unchanged, revoked, ignoredColumns }) {
  const counts = `${count(added)} new, ${count(updated)} updated, ${count(unchanged)} unchanged.`;
  return [
    dryRun ? notice("info", `The file is good: ${counts} Nothing has changed yet.`) : notice("good", `Imported: ${counts}`),
    revoked.length > 0 && notice("warn", `Revoked devices stay revoked. The file has ${count(revoked.length)}, such as `, h("code", {}, revoked[0]), "."),
    ignoredColumns.length > 0 && notice("warn", `These columns are ignored: ${ignoredColumns.join(", ")}.`),
  ];
}

export function importPage() {
  const result = h("div", { role: "status" });
  let chosen;

  async function onchange(event) {
    const [file] = event.target.files;
    // Cleared, so that the same file can be chosen again once it is mended.
    event.target.value = "";
    chosen = file;
    show(result, faint(`Checking ${file.name}…`));
    let content;
    try {
      // A copy, so that what is imported is what was checked.
      const sheet = new Blob([await file.arrayBuffer()]);
      const commit = async () => show(result, outcome(await send("POST", "/devices/import", sheet)));
      content = [outcome(await send("POST", "/devices/import?dryRun=true", sheet)), button("Import", commit, "primary")];
    } catch (error) {
      content = failure(error);
    }
    if (chosen === file) {
      show(result, h("h2", {}, file.name), content);
    }
  }

  return [
    heading("Import"),
    faint("A spreadsheet saved as CSV UTF-8, with a column identity and, if you like, name and location. Either all its rows are authorized, or none."),
    card(null, h("div", { class: "stack" }, field("CSV file", { type: "file", accept: ".csv,.tsv,.txt", onchange }), result)),
  ];
}
