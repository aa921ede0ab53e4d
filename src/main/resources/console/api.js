// The REST API. The token lives in this tab alone, and travels only in a header.

const TOKEN_KEY = "roost-token";
const RECONNECT_MS = 2000;

export class ApiError extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN_KEY) !== null;
export const setToken = (token) => sessionStorage.setItem(TOKEN_KEY, token);
export const forgetToken = () => sessionStorage.removeItem(TOKEN_KEY);

/** A route with the parameters that have a value. */
export function route(path, parameters) {
  return `${path}?${new URLSearchParams(Object.entries(parameters).filter(([, value]) => value))}`;
}

async function request(path, { headers, ...options } = {}) {
  let response;
  try {
    const authorization = `Bearer ${sessionStorage.getItem(TOKEN_KEY)}`;
    response = await fetch(`/api/v1${path}`, { ...options, headers: { ...headers, authorization } });
  } catch {
    throw new ApiError(0, "The gateway cannot be reached.");
  }
  if (response.status === 401) {
    dispatchEvent(new Event("signedout"));
  }
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new ApiError(response.status, problem.detail ?? `The gateway answered ${response.status}.`);
  }
  return response;
}

export const get = async (path) => (await request(path)).json();

export async function send(method, path, body) {
  const type = body instanceof Blob ? "text/csv" : "application/json";
  const content = body instanceof Blob ? body : JSON.stringify(body);
  const response = await request(path, { method, body: content, headers: { "content-type": type } });
  return response.status === 204 ? null : response.json();
}

export async function download(path, fileName) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await request(path)).blob());
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Follows the feed until the signal ends it. EventSource cannot send the token, so the stream is read here. */
export async function follow(path, { signal, onOpen, onEvent, onBreak }) {
  while (!signal.aborted) {
    try {
      const reader = (await request(path, { signal })).body.pipeThrough(new TextDecoderStream()).getReader();
      await onOpen();
      let unfinished = "";
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        const lines = (unfinished + chunk.value).split("\n");
        unfinished = lines.pop();
        lines.filter((line) => line.startsWith("data:")).forEach((line) => onEvent(JSON.parse(line.slice(5))));
      }
    } catch (error) {
      onBreak(error);
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}
