// Rewrites the bundled rules, so that they play the same in every JavaScript engine. The result
// calls the hooks that `runtime/rules.js` passes in as `$reprise`, and keeps its line numbers.

import { parse } from "acorn";
import { fullAncestor } from "acorn-walk";
import { analyze } from "eslint-scope";
import MagicString from "magic-string";
import { REPLACED, SHARED } from "../runtime/globals.js";
import { PINNED_NAMES } from "../runtime/methods.js";

/** @typedef {any} Node A node of the syntax tree, in the ESTree format. */

/**
 * @param {string} code
 * @returns {{edited: MagicString, clockReads: {line: number, column: number}[]}}
 */
export function transform(code) {
  /** @type {Node} */
  const program = parse(code, {
    ecmaVersion: "latest",
    sourceType: "module",
    ranges: true,
    locations: true,
  });
  const scopes = analyze(program, { ecmaVersion: 2022, sourceType: "module", ignoreEval: true });
  /** @type {Set<Node>} */
  const globals = new Set(scopes.globalScope?.through.map((reference) => reference.identifier));
  const edited = new MagicString(code);
  /** @type {{line: number, column: number}[]} */
  const clockReads = [];

  // Children come before their parents, so a parent's text goes around that of its children.
  fullAncestor(program, (/** @type {Node} */ node, _, /** @type {Node[]} */ ancestors) => {
    const parent = ancestors.at(-2);
    if (globals.has(node)) {
      if (readsClock(node, parent)) clockReads.push(node.loc.start);
      redirectGlobal(edited, node, ancestors);
    } else if (globals.has(node.object) && isLastMatch(node)) {
      edited.update(node.start, node.end, `($reprise.read("RegExp.${node.property.name}"))`);
    } else if (node.type === "MemberExpression") pinMethod(edited, node, ancestors);
    else if (node.type === "VariableDeclarator") pinPower(edited, node);
    else if (node.type === "ThrowStatement") wrap(edited, node.argument, "$reprise.thrown((", "))");
    else if (node.type === "TryStatement") guardTry(edited, node);
    else if (node.type === "ClassExpression" || node.type === "ClassDeclaration") {
      declareClass(edited, node, parent);
    }
  });
  return { edited, clockReads };
}

/** @param {MagicString} edited @param {Node} node @param {string} before @param {string} after */
function wrap(edited, node, before, after) {
  edited.prependRight(node.start, before).appendLeft(node.end, after);
}

/** @param {Node} node @param {Node} parent */
function readsClock({ name }, parent) {
  if (name === "Date" && parent.type === "NewExpression") return parent.arguments.length === 0;
  return (name === "Date" || name === "performance") && parent.property?.name === "now";
}

/** Whether this is `RegExp.$1` or the like, which QuickJS would give as undefined. @param {Node} node */
function isLastMatch({ object, property }) {
  const names = /^(\$[1-9_]|input|lastMatch|lastParen|leftContext|rightContext)$/;
  return object.name === "RegExp" && names.test(property.name);
}

/** Whether the last of these nodes is assigned to or deleted. @param {Node[]} ancestors */
function isWritten(ancestors) {
  const [grandparent, parent, node] = ancestors.slice(-3);
  if (parent.type === "ObjectPattern")
    return parent.properties.some(
      (/** @type {Node} */ field) => field.value === node || field.argument === node,
    );
  if (parent.type === "Property")
    return grandparent.type === "ObjectPattern" && parent.value === node;
  if (/^(Assignment|ForIn|ForOf)/.test(parent.type)) return parent.left === node;
  return /^(Update|ArrayPattern|Rest)/.test(parent.type) || parent.operator === "delete";
}

/**
 * Hides the engine's own globals, such as `window` and `process`.
 * @param {MagicString} edited @param {Node} node @param {Node[]} ancestors
 */
function redirectGlobal(edited, node, ancestors) {
  const { name } = node;
  if (SHARED.includes(name) || REPLACED.includes(name)) return;
  const mayBeAbsent = ancestors.at(-2).operator === "typeof" || isWritten(ancestors);
  const text = mayBeAbsent ? `$reprise.globals.${name}` : `($reprise.read("${name}"))`;
  const isShorthand = ancestors
    .slice(-3)
    .flatMap((ancestor) => ancestor.properties ?? [])
    .some((field) => field.shorthand && field.start === node.start);
  edited.update(node.start, node.end, isShorthand ? `${name}: ${text}` : text);
}

/** @param {MagicString} edited @param {Node} node @param {Node[]} ancestors */
function pinMethod(edited, node, ancestors) {
  const name = node.computed ? node.property.value : node.property.name;
  const parent = ancestors.at(-2);
  const isPrivate = node.property.type === "PrivateIdentifier";
  if (!PINNED_NAMES.includes(name) || isPrivate || isWritten(ancestors) || parent.tag === node)
    return;
  const isCalled = parent.type === "CallExpression" && parent.callee === node;
  if (!isCalled) return wrap(edited, node, "($reprise.pinned(", "))");
  const [first] = parent.arguments;
  if (name === "toString" && !first) return;
  const open = edited.original.indexOf("(", node.end);
  if (node.object.type === "Super") {
    wrap(edited, node, "$reprise.pinned(", ").call");
    edited.appendLeft(open + 1, first ? "this, " : "this");
    return;
  }
  // The receiver may be in parentheses, so its text ends at the dot or the bracket.
  const access = edited.original.lastIndexOf(node.computed ? "[" : ".", node.property.start);
  edited.prependRight(node.start, "$reprise.invoke(");
  edited.update(access, open + 1, `, "${name}"${first ? ", " : ""}`);
}

/**
 * esbuild turns `a ** b` into a call of `var __pow = Math.pow`, which would fail for a BigInt.
 * @param {MagicString} edited @param {Node} node
 */
function pinPower(edited, { id, init }) {
  if (/^__pow\d*$/.test(id.name) && init?.property?.name === "pow") {
    edited.update(init.start, init.end, "$reprise.power");
  }
}

/**
 * Lets the SDK see an exception before any `catch` or `finally` block does.
 * @param {MagicString} edited @param {Node} node
 */
function guardTry(edited, { block, handler, finalizer }) {
  const rethrow = " catch ($error) { $reprise.caught($error); throw $error; }";
  if (handler?.param?.type === "Identifier") {
    edited.appendLeft(handler.body.start + 1, ` $reprise.caught(${handler.param.name});`);
  } else {
    wrap(edited, block, "{ try ", `${rethrow} }`);
  }
  if (handler && finalizer) wrap(edited, handler.body, "{ try ", `${rethrow} }`);
}

/** @param {MagicString} edited @param {Node} node @param {Node} parent */
function declareClass(edited, node, parent) {
  const name = (parent.init === node ? parent.id.name : undefined) ?? node.id?.name ?? "";
  const hasPrivateFields = node.body.body.some(
    (/** @type {Node} */ member) =>
      member.type === "PropertyDefinition" &&
      member.key.type === "PrivateIdentifier" &&
      !member.static,
  );
  const call = `$reprise.declareClass(this, ${JSON.stringify(name)}, ${hasPrivateFields})`;
  edited.appendLeft(node.body.start + 1, ` static { ${call}; }`);
}
