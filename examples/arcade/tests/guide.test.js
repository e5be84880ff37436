// Each block of code in the guide is part of the example's file that the guide last linked to.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");
const LINK_OR_BLOCK = /\]\(\.\.\/\.\.\/examples\/arcade\/([^)]+)\)|^```[jt]s\n([^]*?)^```/gm;

test("the guide's code is the example's", () => {
  const shown = {};
  let file;
  for (const [, link, code] of read("../../docs/guides/arcade.md").matchAll(LINK_OR_BLOCK)) {
    file = link ?? file;
    if (code === undefined) continue;
    assert.ok(read(file).includes(code), `${file} does not have this:\n${code}`);
    (shown[file] ??= []).push(code);
  }
  for (const whole of ["rules.ts", "backend.js", "page/controls.js", "page/play.js"]) {
    assert.equal(shown[whole].join("\n"), read(whole), `the guide shows all of ${whole}`);
  }
});
