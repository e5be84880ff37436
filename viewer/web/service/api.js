// Calls to the service that the page came from.

/** For how many seconds in all a request waits for a busy service, before it fails. */
const PATIENCE = 15;

/** A request that failed: the service answered with an error, or did not answer. */
export class Problem extends Error {
  /**
   * @param {number} status 0 if the service did not answer
   * @param {string} code
   * @param {string} detail
   */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }

  /** Whether the service has no room for the request now. Other 429s last until a run ends. */
  get isBusy() {
    return this.status === 503 || (this.status === 429 && !this.code.startsWith("too_many_"));
  }

  /** Whether the same request may succeed later. */
  get isTransient() {
    return this.isBusy || this.status === 0 || this.status >= 500 || this.code === "bad_answer";
  }
}

/**
 * A GET, or with a body a POST. The path is relative, so that a proxy may give the service a prefix.
 * While the service is busy, this waits for as long as `Retry-After` says, and asks again.
 * @param {string} token
 * @param {string} path Such as `v1/runs`
 * @param {unknown} [body]
 * @param {Record<string, string>} [headers]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function call(token, path, body, headers, signal) {
  const request = {
    signal,
    method: body === undefined ? "GET" : "POST",
    headers: { ...headers, Authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
  };
  for (let waited = 0; ;) {
    const answer = await fetch(path, request).catch(() => {
      throw new Problem(0, "no_answer", "The service does not answer.");
    });
    const json = await answer.json().catch(() => undefined);
    if (answer.ok && json !== undefined) return json;
    const detail = json?.detail ?? `The service answered ${answer.status}, and no JSON.`;
    const problem = new Problem(answer.status, json?.code ?? "bad_answer", detail);
    const seconds = Math.max(Number(answer.headers.get("Retry-After")) || 0, 1);
    waited += seconds;
    if (!problem.isBusy || waited > PATIENCE) throw problem;
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}
