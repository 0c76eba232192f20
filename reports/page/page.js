"use strict";
// Without this script, a link to a panel shows it at the foot of the page.
document.documentElement.classList.add("scripted");
const dialog = document.querySelector("dialog");

function show(hash) {
  const panel = document.getElementById(hash.slice(1));
  if (!panel?.classList.contains("panel")) return false;
  dialog.querySelector(".shown").replaceChildren(...panel.cloneNode(true).childNodes);
  dialog.setAttribute("aria-label", panel.querySelector("h2").textContent);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  // Not the close button, which a held Enter key would press.
  dialog.querySelector(".sheet").focus({ preventScroll: true });
  // The address names the open panel, so that it can be shared.
  history.replaceState(null, "", hash);
  return true;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  const modified = event.ctrlKey || event.metaKey || event.shiftKey;
  if (link && !modified && show(link.hash)) event.preventDefault();
  else if (event.target === dialog || event.target.closest(".close")) dialog.close();
});
dialog.addEventListener("close", () => {
  if (!dialog.open) history.replaceState(null, "", location.pathname + location.search);
});
addEventListener("hashchange", () => show(location.hash));
show(location.hash);

// The arrow keys move between a matrix's cells.
const moves = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
document.addEventListener("keydown", (event) => {
  const cell = event.target.closest(".matrix td");
  const move = moves[event.key];
  if (!cell || !move || event.altKey || event.metaKey) return;
  const row = cell.closest("table").rows[cell.parentElement.rowIndex + move[0]];
  const link = row?.cells[cell.cellIndex + move[1]]?.querySelector("a");
  if (!link) return;
  link.focus();
  event.preventDefault();
});
