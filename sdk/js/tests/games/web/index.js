import { h } from "reprise/dom.js";

export function draw({ state }) {
  return h("p.probe-results", null, state.results.length);
}
