"use strict";
// Without this script, a link to a panel shows it at the foot of the page.
document.documentElement.classList.add("scripted");
const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
const sheet = /** @type {HTMLElement} */ (dialog.querySelector(".sheet"));

/**
 * Opens the panel that a fragment names, and says whether there is one.
 * @param {string} hash
 * @returns {boolean}
 */
function show(hash) {
  const panel = document.getElementById(hash.slice(1));
  if (!panel?.classList.contains("panel")) return false;
  dialog.querySelector(".shown")?.replaceChildren(...panel.cloneNode(true).childNodes);
  dialog.setAttribute("aria-label", panel.querySelector("h2")?.textContent ?? "");
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  // Not the close button, which a held Enter key would press.
  sheet.focus({ preventScroll: true });
  // The address names the open panel, so that it can be shared.
  history.replaceState(null, "", hash);
  return true;
}

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const link = /** @type {HTMLAnchorElement | null} */ (target.closest('a[href^="#"]'));
  const modified = event.ctrlKey || event.metaKey || event.shiftKey;
  if (link && !modified && show(link.hash)) event.preventDefault();
  else if (target === dialog || target.closest(".close")) dialog.close();
});
dialog.addEventListener("close", () => {
  if (!dialog.open) history.replaceState(null, "", location.pathname + location.search);
});
addEventListener("hashchange", () => show(location.hash));
show(location.hash);

// The arrow keys move between a matrix's cells.
/** @type {Record<string, [number, number] | undefined>} */
const moves = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
document.addEventListener("keydown", (event) => {
  const cell = /** @type {Element} */ (event.target).closest("td");
  const move = moves[event.key];
  if (!cell?.closest(".matrix") || !move || event.altKey || event.metaKey) return;
  const row = cell.closest("table")?.rows[/** @type {HTMLTableRowElement} */ (cell.parentElement).rowIndex + move[0]];
  const link = row?.cells[cell.cellIndex + move[1]]?.querySelector("a");
  if (!link) return;
  link.focus();
  event.preventDefault();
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
