// The errors of the client. None of the specific ones extends another.

/** @import { Problem, Report } from "./schema.js" */

/** The base of the client's errors. */
export class RepriseError extends Error {
  name = "RepriseError";
  /**
   * The HTTP status, if an error response has caused this.
   * @type {number | null}
   */
  status = null;
  /** Whether a try has ended in a way that leaves open if the service carried it out. */
  mayHaveHappened = false;

  /** @param {string} code @param {string} message @param {{ cause?: unknown }} [options] */
  constructor(code, message, options) {
    super(`${code}: ${message}`, options);
    /** A stable word for the cause. */
    this.code = code;
  }
}

/** The service has refused the request, and repeating it at once would not help. */
export class RequestRefused extends RepriseError {
  name = "RequestRefused";

  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.code, problem.detail);
    /** The service's answer. With the code `stale_head`, it has the run's `head`. */
    this.problem = problem;
  }
}

/** The service has given no usable answer. This says nothing about a log or a player. */
export class Unavailable extends RepriseError {
  name = "Unavailable";
  /**
   * The seconds that the last answer asked to wait.
   * @type {number | null}
   */
  retryAfter = null;
}

/** The service has judged the log, and its result must not count. */
export class LogRejected extends RepriseError {
  name = "LogRejected";

  /** @param {string} code @param {string} message @param {Report} report */
  constructor(code, message, report) {
    super(code, message);
    /** The verdict, with its grounds. */
    this.report = report;
  }
}

/** The log, its rules or its ticket allow no judgement. That is no sign of cheating. */
export class LogNotJudged extends RepriseError {
  name = "LogNotJudged";

  /** @param {string} code @param {string} message @param {Report} report */
  constructor(code, message, report) {
    super(code, message);
    /** The verdict, which is `unsupported` or `engine_fault`. */
    this.report = report;
  }
}

/** The receipt is not genuine, or is not for what the caller expects. */
export class InvalidReceipt extends RepriseError {
  name = "InvalidReceipt";
}

/** The delivery is not genuine, or is not recent. */
export class InvalidWebhook extends RepriseError {
  name = "InvalidWebhook";
}
