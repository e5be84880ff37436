// A small virtual DOM. Text and attributes reach the document only through the DOM's setters, so no
// name or label is ever parsed as markup.

import { keepingFocus } from "./focus.js";

/** @typedef {{ tag: string, props: Props, children: (VNode | Node | string)[] }} VNode */
/** @typedef {VNode | Node | string | number | boolean | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/**
 * An element's attributes. One that is false, null or undefined is left out, except that an `aria-`
 * attribute is written as "true" or "false". Some names are special: `key` identifies an element
 * from one render to the next; `class` is a string or a list, whose falsy items are skipped;
 * `style` is an object of CSS properties; `value` and `checked` set those properties; and `onclick`
 * and the like set handlers.
 * @typedef {Record<string, any>} Props
 */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, VNode>} */
const drawn = new WeakMap();
/** The nodes that were given as children, and so are never reused for others. */
const given = new WeakSet();

/**
 * Describes an HTML element, or an SVG element inside `svg`. The selector `div.card.wide` gives a
 * tag and two classes.
 * @param {string} selector
 * @param {Props | null} [props]
 * @param {Children} children
 * @returns {VNode}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [classes, props?.class].flat().filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || null }, children: flat(children, []) };
}

/**
 * @param {Children} children
 * @param {VNode["children"]} into
 */
function flat(children, into) {
  for (const child of children) {
    if (Array.isArray(child)) flat(child, into);
    else if (typeof child === "number") into.push(String(child));
    else if (child && child !== true) into.push(child);
  }
  return into;
}

/**
 * Updates the DOM so that `parent` holds `children`. It reuses nodes that have the same tag and
 * key. A child that is a DOM node is put in as it is.
 * @param {Element} parent
 * @param {Children} children
 */
export function render(parent, ...children) {
  keepingFocus(() => updateChildren(parent, children));
}

/**
 * @param {Element} parent
 * @param {Children} children
 */
function updateChildren(parent, children) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  const all = flat(children, []);
  for (const node of [...parent.childNodes]) {
    if (given.has(node)) {
      if (!all.includes(node)) node.remove();
      continue;
    }
    const kind = kindOf(drawn.get(node) ?? node.nodeName);
    const alike = spare.get(kind);
    if (alike) alike.push(node);
    else spare.set(kind, [node]);
  }
  const wanted = all.map((child) => {
    if (child instanceof Node) return { child, old: undefined };
    const kind = kindOf(typeof child === "string" ? "#text" : child);
    return { child, old: spare.get(kind)?.shift() };
  });
  for (const nodes of spare.values()) for (const node of nodes) node.remove();

  let next = parent.firstChild;
  for (const { child, old } of wanted) {
    const node = child instanceof Node ? child : (old ?? create(child, parent));
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    if (child instanceof Node) given.add(child);
    else if (typeof child !== "string") update(/** @type {HTMLElement} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
  }
}

/** @param {VNode | string} vnode */
function kindOf(vnode) {
  return typeof vnode === "string" ? vnode : `${vnode.tag} ${vnode.props.key}`;
}

/**
 * @param {VNode | string} child
 * @param {Element} parent
 */
function create(child, parent) {
  if (typeof child === "string") return document.createTextNode(child);
  const isSvg = child.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/**
 * @param {HTMLElement} element
 * @param {VNode} vnode
 */
function update(element, vnode) {
  const old = drawn.get(element);
  if (old === vnode) return;
  drawn.set(element, vnode);
  const { value, checked, ...props } = vnode.props;
  for (const name in { ...old?.props, ...props }) {
    const isProperty = ["key", "value", "checked"].includes(name);
    if (!isProperty && props[name] !== old?.props[name]) set(element, name, props[name]);
  }
  updateChildren(element, vnode.children);
  // The value is set after the children, because a select needs its options first.
  const field = /** @type {HTMLInputElement} */ (element);
  if (value !== undefined && field.value !== String(value)) field.value = value;
  if (checked !== undefined) field.checked = checked;
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {any} value
 */
function set(element, name, value) {
  if (name.startsWith("on")) {
    Object.assign(element, { [name]: value || null });
  } else if (name === "style") {
    element.style.cssText = "";
    for (const key in value) element.style.setProperty(key, value[key]);
  } else if (name.startsWith("aria-") && typeof value === "boolean") {
    element.setAttribute(name, String(value));
  } else if (value === false || value === null || value === undefined) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true ? "" : value);
  }
}

/**
 * The props that make any element a button, for pointer and keyboard.
 * @param {string} label
 * @param {() => void} act
 * @returns {Props}
 */
export function pressable(label, act) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    act();
  };
  return { role: "button", tabindex: 0, "aria-label": label, onclick: act, onkeydown };
}
