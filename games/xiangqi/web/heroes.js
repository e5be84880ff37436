// A hero's skills, and the current state of each.

import { h } from "reprise/dom.js";
import { counted, titled } from "reprise/words.js";
import { chip } from "./pieces.js";

/** @import { Side } from "./effects.js" */
/**
 * A skill, as the catalogue has it.
 * @typedef {{ name: string, title: string, use: "always" | "once" | "wakes", text: string }} Skill
 */

/** The heroes' names in Chinese. @type {Record<string, string>} */
export const HEROES = {
  xiangyu: "項羽",
  liubang: "劉邦",
  hanxin: "韓信",
  xiaohe: "蕭何",
  zhangliang: "張良",
  fankui: "樊噲",
};

/** The skills' names in Chinese. @type {Record<string, string>} */
const SKILLS = {
  bei_shui: "背水",
  ba_wang: "霸王",
  geng_yi: "更衣",
  qin_zheng: "親征",
  hong_men: "鴻門",
  dian_bing: "點兵",
  yong_bing: "用兵",
  yi_shan: "益善",
  yue_xia: "月下",
  cheng_ye: "成也",
  bai_ye: "敗也",
  yun_chou: "運籌",
  jue_sheng: "決勝",
  shi_lv: "拾履",
  wu_jian: "舞劍",
  hu_zhu: "護主",
  ci_jue: "賜爵",
};

/**
 * A skill's display name, such as `Bei Shui` for `bei_shui`. A name that is not a skill has none.
 * @param {string} name
 */
export function skillName(name) {
  return Object.hasOwn(SKILLS, name) ? name.split("_").map(titled).join(" ") : undefined;
}

/**
 * A hero's seal, or the king of a side that has no hero.
 * @param {Side} side
 * @param {string | null | undefined} hero
 */
export function seal(side, hero) {
  const props = { class: side, lang: "zh-Hant", "aria-hidden": true };
  return hero ? h("span.seal", props, HEROES[hero]) : chip(side, "king");
}

/**
 * The wording of a skill depends on the version of the rules, so it comes from the catalogue.
 * @param {string} hero
 * @param {any} content
 * @returns {Skill[]}
 */
function skillsOf(hero, content) {
  return content?.heroes.find((/** @type {any} */ it) => it.name === hero)?.skills ?? [];
}

/**
 * @param {Skill} skill
 * @param {string} badge
 * @param {import("reprise/dom.js").Props} [props]
 */
function skillRow({ name, title, text }, badge, props) {
  return h(
    "li",
    { "data-skill": name, ...props },
    h("span", null, h("b", null, title), " ", h("span.muted", { lang: "zh-Hant" }, SKILLS[name])),
    h("span.badge", null, badge),
    h("small.muted", null, text),
  );
}

/**
 * A hero's skills, for a player who is choosing one.
 * @param {string} hero
 * @param {any} content
 */
export function skillGuide(hero, content) {
  const uses = { always: "Always", once: "Once a game", wakes: "Awakens later" };
  const rows = skillsOf(hero, content).map((skill) => skillRow(skill, uses[skill.use]));
  return h("ul.skills", null, rows);
}

/**
 * @param {any} powers One of the state's `heroes`
 * @param {Side} side
 * @param {any[]} effects
 * @param {any} content
 */
export function skills(powers, side, effects, content) {
  const row = (/** @type {Skill} */ skill) => {
    const { name, use } = skill;
    const unspent = { always: "always", once: "ready", wakes: "dormant" }[use];
    const awake = powers.awakened.includes(name) ? "awakened" : unspent;
    const standing = powers.spent.includes(name) ? "spent" : awake;
    const isUsed = effects.some((it) => it.kind === name && it.side === side);
    const badge = isUsed && standing === "always" ? "In use" : titled(standing);
    return skillRow(skill, badge, { "data-standing": standing, "data-mark": isUsed && "skill" });
  };
  const notes = [
    powers.king_frozen && "King frozen",
    powers.horses_rest && "Horses rest",
    powers.first_check && "First check",
    powers.summoned && `Called home to ${powers.summoned.join(" and ")}`,
  ].filter(Boolean);
  return [
    powers.hero && h("ul.skills", null, skillsOf(powers.hero, content).map(row)),
    powers.hero === "hanxin" &&
      h(
        "p.tray.markers",
        null,
        h("span.muted", null, counted(powers.markers, "pawn marker")),
        Array.from({ length: powers.markers }, () => chip(side, "pawn")),
      ),
    notes.length > 0 &&
      h(
        "p.tray",
        null,
        notes.map((it) => h("span.badge.warn", null, it)),
      ),
  ];
}
