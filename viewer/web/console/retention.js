// What the journal keeps: pruning old logs, the list of erasures, and how to move the service.

import { h } from "../dom.js";
import { call } from "../service/api.js";
import { counted } from "../words.js";
import { input } from "./fields.js";
import { changeButton, downloadButton, heading, section, time } from "./parts.js";

/** @import { Children } from "../dom.js" */
/** @import { Change } from "./dialog.js" */
/** @import { Context, Screen } from "./shell.js" */

const BYTES = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const UNITS = ["bytes", "kB", "MB", "GB", "TB"];

/** @type {Screen} */
export const retentionScreen = {
  title: "Retention",
  needs: "administer",

  controls: () => heading("Retention"),

  async content(context) {
    const { erasures } = await context.get("v1/erasures");
    const latest = erasures.at(-1)?.erased_at;
    return [
      section(
        "Old logs",
        changeButton(context, "Prune", prune(context)),
        prose(
          "Pruning drops the logs of runs past an age, and gives the disk back. Ratings, ranks and " +
            "verdicts stay, but a pruned run has no replay.",
          [
            "Nothing is pruned unless you ask. To prune regularly, start the service with ",
            h("code", null, "--retention-days"),
            ".",
          ],
        ),
      ),
      section(
        "Erasures",
        [
          downloadButton(context, "Download", "v1/erasures", "erasures.json"),
          changeButton(context, "Apply again", applyErasures(context)),
        ],
        prose(
          [
            h("b", null, `The journal records ${counted(erasures.length, "erasure")}`),
            latest && [", the latest on ", time(latest)],
            ".",
          ],
          "A backup from before an erasure still has that player. Download this list after each " +
            "erasure, and apply it again if you restore such a backup. It holds no name.",
        ),
      ),
      section("Moving the service", null, plannedMove()),
    ];
  },
};

/** @param {Children} paragraphs */
function prose(...paragraphs) {
  return h(
    "div.card.prose",
    null,
    paragraphs.map((it) => h("p", null, it)),
  );
}

function plannedMove() {
  const step = (/** @type {string} */ words, /** @type {string} */ command) =>
    h("li", null, words, h("pre.mono", null, command));
  return h(
    "div.card.prose",
    null,
    h("p", null, "A planned move keeps open runs and challenges. Any other restore voids them."),
    h(
      "ol",
      null,
      step("Stop the service, and make its last backup.", "MOVE1"),
      step("Restore it on the new machine.", "MOVE2"),
      step("Start the service there.", "reprise serve"),
    ),
  );
}

/** @param {number} bytes */
function size(bytes) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), UNITS.length - 1);
  return `${BYTES.format(bytes / 1000 ** power)} ${UNITS[power]}`;
}

/** @param {{ runs: number, log_bytes: number }} pruned */
function amount({ runs, log_bytes }) {
  return `the logs of ${counted(runs, "run")} (${size(log_bytes)})`;
}

/**
 * @param {Context} context
 * @returns {Change}
 */
function prune({ token }) {
  // The cut-off is fixed by the preview, so that no run grows old enough between that and the pruning.
  let before = "";
  return {
    title: "Prune old logs",
    words: "Their runs keep their verdicts and still count, but lose their replays for good.",
    fields: input("Older than, in days", {
      name: "days",
      type: "number",
      min: 0,
      max: 36500,
      required: true,
    }),
    verb: "Prune",
    isDestructive: true,
    async preview({ days, reason }) {
      before = new Date(Date.now() - Number(days) * 86_400_000).toISOString();
      const pruned = await call(token, "v1/prune", { before, reason, preview: true });
      return h(
        "p",
        null,
        h("b", null, `This will drop ${amount(pruned)}`),
        " that ended before ",
        time(before),
        ".",
      );
    },
    async act({ reason }) {
      return { done: `Pruned ${amount(await call(token, "v1/prune", { before, reason }))}.` };
    },
  };
}

/**
 * @param {Context} context
 * @returns {Change}
 */
function applyErasures({ token }) {
  return {
    title: "Apply erasures again",
    words: "Each player in the file is erased, unless they already are. This cannot be undone.",
    fields: input("Erasures file", { name: "file", type: "file", accept: ".json", required: true }),
    verb: "Apply",
    isDestructive: true,
    async act({ reason }, form) {
      const erasures = erasuresIn(await form.file.files[0].text());
      const { applied, skipped } = await call(token, "v1/erasures", { erasures, reason });
      return { done: `Applied ${counted(applied, "erasure")}, and skipped ${skipped}.` };
    },
  };
}

/** @param {string} text */
function erasuresIn(text) {
  let erasures;
  try {
    erasures = JSON.parse(text)?.erasures;
  } catch (error) {
    throw new Error(`the file is not JSON: ${/** @type {Error} */ (error).message}`);
  }
  if (!Array.isArray(erasures)) throw new Error("the file has no list named `erasures`");
  return erasures;
}
