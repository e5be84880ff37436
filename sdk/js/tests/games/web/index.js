import { h } from "reprise/dom.js";

export function draw(view) {
  return h("p.probe-results", null, view.results.length);
}
