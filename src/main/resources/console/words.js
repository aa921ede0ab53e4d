// The gateway's terms in plain words.

export const STATES = {
  active: { label: "Active", tone: "good" },
  silent: { label: "Silent", tone: "warn" },
  pending: { label: "Pending", tone: "info" },
  authorized: { label: "Authorized", tone: "plain" },
  revoked: { label: "Revoked", tone: "bad" },
  queued: { label: "Queued", tone: "info" },
  delivered: { label: "Delivered", tone: "info" },
  done: { label: "Done", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
  expired: { label: "Expired", tone: "warn" },
  cancelled: { label: "Cancelled", tone: "plain" },
};

const REFUSALS = {
  malformed: "The message was not built correctly.",
  "unsupported-algorithm": "It was signed in a way that this gateway does not allow.",
  "bad-payload": "The sender was genuine, but the reading could not be read.",
  "signature-required": "It came without a signature.",
  "bad-signature": "The signature did not match: a forgery, a recording, or a fault in the firmware.",
  replay: "Its number was already used: a recording, or the sensor has lost its counter and must be reset and replaced.",
  stale: "The reading was too old or undated. Check the sensor's clock.",
  challenge: "The sensor was asked to prove that it is live. It does so by itself.",
  "not-authorized": "The device was not authorized yet.",
  revoked: "The device is revoked.",
  "unknown-topic": "It sent to a topic that it has not registered.",
  "too-large": "The message was too large.",
  "unsupported-format": "The message was in a format that the gateway does not take.",
  overloaded: "The gateway was too busy, or could not store. The sensor tries again.",
  "out-of-window": "Its counter was out of step. The sensor registers again by itself.",
  "channel-required": "This needs DTLS or OSCORE, with the key of an application that has the right.",
  "handshake-failed": "A DTLS or EDHOC handshake did not complete.",
  "unknown-context": "It used an OSCORE context that the gateway no longer has, and must shake hands again.",
  "bad-tag": "An encrypted message did not decrypt: a forgery, or a wrong key.",
};

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
const RELATIVE = new Intl.RelativeTimeFormat("en");

export const explain = (reason) => REFUSALS[reason] ?? reason;
export const count = (number) => number.toLocaleString("en");
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");

export function ago(time) {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const [unit, length] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? [];
  return unit ? RELATIVE.format(Math.trunc(seconds / length), unit) : "just now";
}

export function duration(seconds) {
  const [unit, length] = UNITS.find(([, size]) => seconds >= 2 * size) ?? ["second", 1];
  return Math.round(seconds / length).toLocaleString("en", { style: "unit", unit, unitDisplay: "long" });
}
