import { RepriseError } from "./error.js";

/** For how many seconds in all a submission waits for a busy service, before it fails. */
const PATIENCE = 60;

/**
 * Sends a log to a service. A verdict is an answer, even a bad one. It is safe to send it again, and
 * this does so while the service is busy, each time after the `Retry-After` that it gives.
 * @param {string | URL} service Its address, with any path prefix
 * @param {string} token
 * @param {Uint8Array} log
 */
export async function submit(service, token, log) {
  const url = `${String(service).replace(/\/+$/, "")}/v1/submissions`;
  const headers = { Authorization: `Bearer ${token}` };
  const body = /** @type {Uint8Array<ArrayBuffer>} */ (log);
  for (let waited = 0; ;) {
    const response = await fetch(url, { method: "POST", headers, body }).catch((cause) => {
      throw new RepriseError("unreachable", `${url} cannot be reached: ${cause.message}`, {
        cause,
      });
    });
    const answer = await response.json().catch(() => null);
    if (response.ok && answer) return answer;
    const seconds = Math.max(Number(response.headers.get("Retry-After")) || 0, 1);
    waited += seconds;
    if (![429, 503].includes(response.status) || waited > PATIENCE) {
      const detail = answer?.detail ?? "it is not an answer of Reprise";
      const message = `${url} gave ${response.status}: ${detail}`;
      throw new RepriseError(answer?.code ?? "bad_response", message);
    }
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}
