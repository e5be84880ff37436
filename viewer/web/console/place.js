// Remembers how far each screen was scrolled and which link was followed, so that Back returns there.
// The browser cannot do that itself, because a screen's content arrives after the address has changed.

/** @type {Map<string, { top: number, link?: string }>} */
const places = new Map();

/** The address of the screen that was last on show. A replay's way back leads to it. */
let latest = "";

/** @param {AbortSignal} signal Ends the tracking */
export function trackPlace(signal) {
  let isSettled = false;
  history.scrollRestoration = "manual";

  function remember() {
    if (!isSettled || latest !== location.hash) return;
    const link = document.activeElement?.closest("main a")?.getAttribute("href") ?? undefined;
    places.set(latest, { top: scrollY, link });
  }
  for (const type of ["scroll", "focusin", "click"]) addEventListener(type, remember, { signal });

  /** If the focused element has gone, the keyboard goes on from the screen and not from the page's top. */
  function keepFocus() {
    if (document.activeElement !== document.body) return;
    document.querySelector("main")?.focus({ preventScroll: true });
  }

  /** Call this when the address changes, and its result once the new screen is drawn. */
  function leave() {
    // A link makes a new entry in the history, which has no state. Back and Forward come to a marked one.
    const isReturn = history.state?.isVisited || latest === location.hash;
    const place = isReturn ? places.get(location.hash) : undefined;
    history.replaceState({ isVisited: true }, "");
    latest = location.hash;
    isSettled = false;
    return () => {
      scrollTo(0, place?.top ?? 0);
      const links = [...(document.querySelector("main")?.querySelectorAll("a") ?? [])];
      links.find((it) => it.getAttribute("href") === place?.link)?.focus({ preventScroll: true });
      isSettled = true;
      remember();
    };
  }

  return { leave, keepFocus };
}
