// A hero's skills, and the current state of each.

import { h } from "reprise/dom.js";
import { counted, titled } from "reprise/words.js";
import { chip } from "./pieces.js";

/** @import { Side } from "./effects.js" */
/** @typedef {[name: string, characters: string, use: "always" | "once" | "wakes", gist: string]} Skill */

/** @type {Record<string, { characters: string, skills: Skill[] }>} */
export const HEROES = {
  xiangyu: {
    characters: "項羽",
    skills: [
      ["bei_shui", "背水", "always", "Pawns take two steps over the river and beyond it"],
      ["ba_wang", "霸王", "always", "A horse not attacked ignores its leg; horses then rest"],
    ],
  },
  liubang: {
    characters: "劉邦",
    skills: [
      ["geng_yi", "更衣", "always", "The king may leave the palace"],
      ["qin_zheng", "親征", "once", "Drags the enemy king onto his king's file"],
      ["hong_men", "鴻門", "always", "Advisors roam his side; elephants ignore the eye"],
    ],
  },
  hanxin: {
    characters: "韓信",
    skills: [
      ["dian_bing", "點兵", "always", "A marker drops a pawn; five force a purge"],
      ["yong_bing", "用兵", "once", "Swaps a pawn with another of his pieces"],
      ["yi_shan", "益善", "always", "Gains a marker when an attacking piece is lost"],
    ],
  },
  xiaohe: {
    characters: "蕭何",
    skills: [
      ["yue_xia", "月下", "once", "Calls a piece and a removed one home"],
      ["cheng_ye", "成也", "wakes", "A returned piece moves again after a capture"],
      ["bai_ye", "敗也", "always", "The king must step twice"],
    ],
  },
  zhangliang: {
    characters: "張良",
    skills: [
      ["yun_chou", "運籌", "always", "After the king, any piece but a chariot may move"],
      ["jue_sheng", "決勝", "once", "In his first check the king may step twice"],
      ["shi_lv", "拾履", "wakes", "Copies the king's first capture into the palace"],
    ],
  },
  fankui: {
    characters: "樊噲",
    skills: [
      ["wu_jian", "舞劍", "once", "Trades a piece for an enemy of its kind"],
      ["hu_zhu", "護主", "once", "His captured king stands again"],
      ["ci_jue", "賜爵", "wakes", "Brings a removed piece back anywhere"],
    ],
  },
};

/**
 * A skill's display name, such as `Bei Shui` for `bei_shui`. A name that is not a skill has none.
 * @param {string} name
 */
export function skillName(name) {
  const isSkill = Object.values(HEROES).some(({ skills }) => skills.some((it) => it[0] === name));
  return isSkill ? name.split("_").map(titled).join(" ") : undefined;
}

/**
 * @param {any} powers One of the state's `heroes`
 * @param {Side} side
 * @param {any[]} effects
 */
export function skills(powers, side, effects) {
  const row = (/** @type {Skill} */ [name, characters, use, gist]) => {
    const unspent = { always: "always", once: "ready", wakes: "dormant" }[use];
    const awake = powers.awakened.includes(name) ? "awakened" : unspent;
    const standing = powers.spent.includes(name) ? "spent" : awake;
    const isUsed = effects.some((it) => it.kind === name && it.side === side);
    return h(
      "li",
      { "data-skill": name, "data-standing": standing, "data-mark": isUsed && "skill" },
      h(
        "span",
        null,
        h("b", null, skillName(name)),
        " ",
        h("span.muted", { lang: "zh-Hant" }, characters),
      ),
      h("span.badge", null, isUsed && standing === "always" ? "In use" : titled(standing)),
      h("small.muted", null, gist),
    );
  };
  const notes = [
    powers.king_frozen && "King frozen",
    powers.horses_rest && "Horses rest",
    powers.first_check && "First check",
    powers.summoned && `Called home to ${powers.summoned.join(" and ")}`,
  ].filter(Boolean);
  return [
    powers.hero && h("ul.skills", null, HEROES[powers.hero].skills.map(row)),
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
