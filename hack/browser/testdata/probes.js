// @ts-check
// What the tests ask of a page.

/**
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function visible(selector) {
  const all = /** @type {HTMLElement[]} */ (Array.from(document.querySelectorAll(selector)));
  return all.filter((element) => element.checkVisibility());
}

/**
 * @param {string} selector
 * @returns {string[]} the text of each element that can be seen, on one line
 */
function shown(selector) {
  return visible(selector).map((element) => element.innerText.replace(/\s+/g, " ").trim());
}

/**
 * @param {string} selector
 * @returns {boolean} whether the element starts within the window, and nothing covers it there
 */
function isInView(selector) {
  const [element] = visible(selector);
  const box = element?.getBoundingClientRect();
  return !!box && element.contains(document.elementFromPoint(box.left + box.width / 2, box.top + 4));
}

/**
 * @param {string} selector
 * @returns {boolean} whether there are several, all in one row
 */
function areSideBySide(selector) {
  const tops = visible(selector).map((element) => element.getBoundingClientRect().top);
  return tops.length > 1 && new Set(tops).size === 1;
}

/** @returns {string[]} the links that lead out of the page, or to nothing */
function badLinks() {
  const links = Array.from(document.querySelectorAll("[href], [src]"));
  const targets = links.map((link) => link.getAttribute("href") ?? link.outerHTML);
  return targets.filter((target) => !target.startsWith("#") || !document.getElementById(target.slice(1)));
}

/** @returns {number} by how many pixels the page is wider than the window */
function overflow() {
  return document.documentElement.scrollWidth - document.documentElement.clientWidth;
}

/**
 * @param {string} color such as "rgb(1, 2, 3)"
 * @returns {number} its relative luminance, as WCAG has it
 */
function luminance(color) {
  const [r, g, b] = (color.match(/[\d.]+/g) ?? []).map((channel) => {
    const share = Number(channel) / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

/**
 * @param {string} selector
 * @returns {number} the luminance of what is behind the element
 */
function brightness(selector) {
  return ground(visible(selector)[0]);
}

/**
 * @param {Element} element
 * @returns {number}
 */
function ground(element) {
  const color = getComputedStyle(element).backgroundColor;
  return color === "rgba(0, 0, 0, 0)" && element.parentElement ? ground(element.parentElement) : luminance(color);
}

/** @returns {string[]} the texts whose contrast is below WCAG's 4.5 to 1, with every fold open */
function faintTexts() {
  document.querySelectorAll("details").forEach((details) => (details.open = true));

  const isFaint = (/** @type {Element} */ element, /** @type {string | null} */ pseudo) => {
    const pair = [luminance(getComputedStyle(element, pseudo).color), ground(element)];
    return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05) < 4.5;
  };

  return visible("body *")
    .filter((element) => element.innerText && (isFaint(element, null) || isFaint(element, "::before")))
    .map((element) => element.outerHTML.slice(0, 120));
}

/** @returns {string[]} what has the colour of a status, and no word or sign that tells the same */
function colourAlone() {
  const hasSign = (/** @type {Element} */ element) => getComputedStyle(element, "::before").content.startsWith('"');

  return visible("header .sign, main :is(.good, .caution, .bad, .unseen, .unclear):not(rect, .diff *)")
    .filter((element) => ![element, ...element.querySelectorAll(".sign")].some((e) => hasSign(e) && e.textContent))
    .map((element) => element.outerHTML.slice(0, 120));
}

/** @returns {boolean} whether markup that got into the page could run */
function runsForeignScript() {
  const script = document.createElement("script");
  script.textContent = "document.body.dataset.ran = 'yes'";
  document.body.append(script);
  return "ran" in document.body.dataset;
}

/**
 * @param {string} text
 * @returns {number} the height of the page, for which the browser must lay it out
 */
function filterBy(text) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("text"));
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  return document.body.offsetHeight;
}
