import { RepriseError } from "./error.js";

/**
 * Sends a log to a service. A verdict is an answer, even a bad one. It is safe to send it again.
 * @param {string | URL} service
 * @param {string} token
 * @param {Uint8Array} log
 */
export async function submit(service, token, log) {
  const url = `${String(service).replace(/\/+$/, "")}/v1/submissions`;
  const headers = { Authorization: `Bearer ${token}` };
  const body = /** @type {Uint8Array<ArrayBuffer>} */ (log);
  const response = await fetch(url, { method: "POST", headers, body }).catch((cause) => {
    throw new RepriseError("unreachable", `${url} cannot be reached: ${cause.message}`, { cause });
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const detail = answer?.detail ?? "it is not an answer of Reprise";
  throw new RepriseError(
    answer?.code ?? "bad_response",
    `${url} gave ${response.status}: ${detail}`,
  );
}
