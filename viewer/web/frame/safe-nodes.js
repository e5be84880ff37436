// Checks the elements that drawing code sends, before they reach the frame's document.

/** @import { VNode } from "../dom.js" */

/**
 * The elements that a picture may have. None of them navigates, holds a document or runs a script.
 * Some load an image, but the Content Security Policy lets that be only a `data:` address.
 */
const TAGS = new Set(
  `abbr article aside b bdi blockquote br button caption code col colgroup dd del details div dl dt em
  fieldset figcaption figure footer h1 h2 h3 h4 h5 h6 header hr i img input ins kbd label legend li
  main mark meter nav ol optgroup option output p pre progress q rp rt ruby s samp section select
  small span strong sub summary sup table tbody td textarea tfoot th thead time tr u ul var wbr
  svg animate animateMotion animateTransform circle clipPath defs desc ellipse feBlend feColorMatrix
  feComposite feDisplacementMap feDropShadow feFlood feGaussianBlur feMerge feMergeNode feMorphology
  feOffset feTurbulence filter g image line linearGradient marker mask path pattern polygon polyline
  radialGradient rect stop symbol text textPath title tspan use`.split(/\s+/),
);

/**
 * Leaves out every element that is not allowed. The worker sends a number in place of each handler.
 * @param {unknown} nodes
 * @param {(handler: number, event: Event) => void} forward
 * @returns {(VNode | string)[]}
 */
export function safeNodes(nodes, forward) {
  if (!Array.isArray(nodes)) return [];
  return nodes.flatMap(
    /** @returns {(VNode | string)[]} */ (node) => {
      if (typeof node === "string") return [node];
      const { tag, props, children } = Object(node);
      if (!TAGS.has(tag)) {
        console.warn(`A picture cannot have the element <${tag}>.`);
        return [];
      }
      return [{ tag, props: safeProps(props, forward), children: safeNodes(children, forward) }];
    },
  );
}

/**
 * @param {unknown} props
 * @param {(handler: number, event: Event) => void} forward
 */
function safeProps(props, forward) {
  const entries = Object.entries(Object(props)).flatMap(([name, value]) => {
    if (!/^[a-z][\w:-]*$/i.test(name)) return [];
    if (!/^on/i.test(name)) return [[name, value]];
    const handler = (/** @type {Event} */ event) => forward(value, event);
    return typeof value === "number" ? [[name.toLowerCase(), handler]] : [];
  });
  return Object.fromEntries(entries);
}
