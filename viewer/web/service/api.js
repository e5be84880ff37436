// Calls to the service that the page came from.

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
}

/**
 * A GET, or with a body a POST. The path is relative, so that a proxy may give the service a prefix.
 * @param {string} token
 * @param {string} path Such as `v1/runs`
 * @param {unknown} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>}
 */
export async function call(token, path, body, headers) {
  const answer = await fetch(path, {
    method: body === undefined ? "GET" : "POST",
    headers: { ...headers, Authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Problem(0, "no_answer", "The service does not answer.");
  });
  const json = await answer.json().catch(() => undefined);
  if (answer.ok && json !== undefined) return json;
  const detail = json?.detail ?? `The service answered ${answer.status}, and no JSON.`;
  throw new Problem(answer.status, json?.code ?? "bad_answer", detail);
}
