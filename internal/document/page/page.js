// @ts-check
// Filters the page, and opens what a link leads to. The page is whole without it.
"use strict";

(() => {
  const form = /** @type {HTMLFormElement} */ (document.getElementById("filter"));
  const text = /** @type {HTMLInputElement} */ (document.getElementById("text"));
  const matches = /** @type {HTMLOutputElement} */ (document.getElementById("matches"));
  const clear = /** @type {HTMLButtonElement} */ (form.querySelector("button"));

  /**
   * @param {string} selector
   * @returns {HTMLElement[]}
   */
  const all = (selector) => Array.from(document.querySelectorAll(selector));

  const items = all("[data-status]");
  const groups = all("[data-group]");

  /** @type {Map<HTMLElement, string>} */
  const texts = new Map();

  /**
   * Returns what an item is found by: its own words, its place and line of source, and its group's name.
   * @param {HTMLElement} item
   * @returns {string}
   */
  function textOf(item) {
    let known = texts.get(item);
    if (known === undefined) {
      const own = item instanceof HTMLTableRowElement ? Array.from(item.cells) : [item];
      const line = item.closest(".marked")?.firstElementChild?.textContent;
      const group = item.closest("[data-group]")?.getAttribute("data-group");

      known = [...own.map((part) => part.textContent), item.dataset.place, line, group].join(" ").toLowerCase();
      texts.set(item, known);
    }
    return known;
  }

  /**
   * Hides what lacks a word or has another status, and each group that is left empty.
   * @param {HTMLElement | null} kept stays whatever the filter says, since a link led to it.
   */
  function filter(kept) {
    const words = text.value.toLowerCase().split(/\s+/).filter(Boolean);
    const statuses = all("#filter :checked").map((box) => box.getAttribute("value"));
    const isOn = words.length + statuses.length > 0;

    /** @type {Set<Element>} */
    const inUse = new Set();
    /** @param {Element | null} element */
    const use = (element) => {
      for (let at = element; at && !inUse.has(at); at = at.parentElement) inUse.add(at);
    };

    let count = 0;
    for (const item of items) {
      const hasStatus = statuses.length === 0 || statuses.includes(item.dataset.status ?? "");
      if (hasStatus && words.every((word) => textOf(item).includes(word))) {
        count++;
        use(item);
      }
    }

    // A section in which nothing matches is shown whole, and not as a bare heading.
    if (kept && !inUse.has(kept)) {
      [kept, ...kept.querySelectorAll("[data-status]")].forEach((element) => use(element));
    }

    for (const element of [...items, ...groups]) {
      const hidden = isOn && !inUse.has(element);
      if (element.hidden !== hidden) element.hidden = hidden;
    }

    clear.hidden = !isOn;
    matches.value = !isOn ? "" : count > 0 ? `${count} of ${items.length} shown` : "Nothing matches";
  }

  /**
   * Shows an element, though it is filtered out or folded, and moves there.
   * @param {string} hash such as "#case-3"
   */
  function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    if (!target) return;

    filter(target);
    for (let at = /** @type {HTMLElement | null} */ (target); at; at = at.parentElement) {
      if (at instanceof HTMLDetailsElement) at.open = true;
    }
    target.scrollIntoView();
  }

  form.addEventListener("input", () => filter(null));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => {
    text.focus(); // the button is about to be hidden
    setTimeout(() => filter(null)); // the fields are reset after this event
  });

  // A click comes before the browser's own move, and also for the link that is in the address already.
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (link) reveal(link.hash);
  });
  addEventListener("hashchange", () => reveal(location.hash));

  // The bar wraps, so only a browser knows how much of the page it covers.
  const tools = /** @type {HTMLElement} */ (document.getElementById("tools"));
  const measure = () => document.documentElement.style.setProperty("--tools", `${tools.offsetHeight}px`);

  document.documentElement.classList.add("scripted");
  form.hidden = false;
  measure();
  new ResizeObserver(measure).observe(tools);
  reveal(location.hash);
})();
