"use strict";
// Without this script, a link to a panel shows it at the foot of the page.
document.documentElement.classList.add("scripted");
const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
const sheet = /** @type {HTMLElement} */ (dialog.querySelector(".sheet"));
const missing = /** @type {HTMLElement} */ (document.querySelector(".missing"));
const copied = /** @type {HTMLOutputElement} */ (dialog.querySelector(".copied"));

/**
 * Gives the panel that a fragment names, if it names one.
 * @param {string} hash
 * @returns {HTMLElement | null}
 */
function panelAt(hash) {
  const element = document.getElementById(hash.slice(1));
  return element?.classList.contains("panel") ? element : null;
}

/**
 * Makes the page agree with its address, which names the open panel.
 * @returns {void}
 */
function followAddress() {
  const panel = panelAt(location.hash);
  missing.hidden = !location.hash || document.getElementById(location.hash.slice(1)) !== null;
  missing.querySelector("code")?.replaceChildren(location.hash);
  if (!panel) return dialog.close();
  dialog.querySelector(".shown")?.replaceChildren(...panel.cloneNode(true).childNodes);
  dialog.setAttribute("aria-label", panel.querySelector("h2")?.textContent ?? "");
  copied.value = "";
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  // Not a button, which a held Enter key would press.
  sheet.focus({ preventScroll: true });
}

/**
 * Copies the address or, where the browser forbids that, shows it.
 * @returns {Promise<void>}
 */
async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    copied.value = `Copied ${location.href}`;
  } catch {
    copied.value = location.href;
    getSelection()?.selectAllChildren(copied);
  }
}

// A drag that ends beside the dialog is a click on it too.
let pressedBeside = false;
document.addEventListener("pointerdown", (event) => (pressedBeside = event.target === dialog));
document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const link = /** @type {HTMLAnchorElement | null} */ (target.closest('a[href^="#"]'));
  if (dialog.open && event.detail > 1) {
    // The second half of a double click lands on whatever the first has opened.
    event.preventDefault();
  } else if (link && panelAt(link.hash) && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    // The open dialog is one entry in the browser's history, so that Back closes it.
    if (dialog.open) history.replaceState(history.state, "", link.hash);
    else history.pushState("opened", "", link.hash);
    followAddress();
  } else if (target.closest(".copy")) copyLink();
  else if ((target === dialog && pressedBeside) || target.closest(".close")) dialog.close();
});
dialog.addEventListener("close", () => {
  if (dialog.open || !panelAt(location.hash)) return;
  if (history.state === "opened") history.back();
  else history.replaceState(null, "", location.pathname + location.search);
});
addEventListener("popstate", followAddress);
followAddress();

// The arrow keys move between a matrix's cells.
/** @type {Record<string, [number, number] | undefined>} */
const moves = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
document.addEventListener("keydown", (event) => {
  const cell = /** @type {Element} */ (event.target).closest("td");
  const move = moves[event.key];
  if (!cell?.closest(".matrix") || !move || event.altKey || event.metaKey) return;
  const rows = cell.closest("table")?.rows;
  let [row, column] = [/** @type {HTMLTableRowElement} */ (cell.parentElement).rowIndex, cell.cellIndex];
  // Headings and empty cells are passed over.
  while (rows?.[(row += move[0])] && rows[0].cells[(column += move[1])]) {
    const link = rows[row].cells[column]?.querySelector("td > a");
    if (!(link instanceof HTMLElement)) continue;
    link.focus();
    return event.preventDefault();
  }
});

// An audit's tools are filtered by name, and by whether they lose anything.
document.querySelector(".filter")?.addEventListener("input", () => {
  const name = /** @type {HTMLInputElement} */ (document.getElementById("group-name")).value.toLowerCase();
  const onlyAffected = /** @type {HTMLInputElement} */ (document.getElementById("group-affected")).checked;
  const groups = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".groups > details"))];
  for (const group of groups) {
    const named = group.querySelector("code")?.textContent.toLowerCase().includes(name);
    group.hidden = !named || (onlyAffected && !group.classList.contains("affected"));
  }
  const count = /** @type {HTMLOutputElement} */ (document.getElementById("group-count"));
  count.value = `${groups.filter((group) => !group.hidden).length} of ${groups.length} shown`;
});
