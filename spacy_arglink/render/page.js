"use strict";

const tip = document.getElementById("tip");
const buttons = [...document.querySelectorAll("button[data-key]")];

function clear(root) {
  for (const node of root.querySelectorAll(".lit, .chosen")) node.classList.remove("lit", "chosen");
  for (const node of root.querySelectorAll("[aria-pressed=true]")) node.ariaPressed = "false";
}

function choose(sheet, key) {
  clear(sheet);
  if (!key) return;
  const all = (selector) => sheet.querySelectorAll(selector);
  for (const node of all(`[data-argument~="${key}"], [data-of="${key}"]`)) node.classList.add("lit");
  for (const node of all(`[data-trigger~="${key}"]`)) node.classList.add("chosen");
  all(`[data-key="${key}"]`)[0].ariaPressed = "true";
}

function showTip(target) {
  const owner = target.closest?.("[data-tip]");
  tip.hidden = !owner;
  if (!owner) return;
  tip.textContent = owner.dataset.tip;
  tip.style.left = "0";
  const box = owner.getBoundingClientRect();
  const room = document.documentElement.clientWidth - tip.offsetWidth - 4;
  const below = box.bottom + 4;
  const top = below + tip.offsetHeight > innerHeight ? box.top - tip.offsetHeight - 4 : below;
  tip.style.left = `${Math.max(0, Math.min(box.left, room))}px`;
  tip.style.top = `${Math.max(0, top)}px`;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("nav a");
  if (link) {
    // In a notebook's frame, following the link would load the notebook itself.
    event.preventDefault();
    const heading = document.querySelector(`${link.getAttribute("href")} h2`);
    heading.scrollIntoView();
    heading.focus();
    return;
  }
  const node = event.target.closest("[data-key], [data-trigger]");
  if (!node) return;
  // Events that share a trigger take turns, and after the last none is chosen.
  const sheet = node.closest(".sheet");
  const keys = (node.dataset.key ?? node.dataset.trigger).split(" ");
  const current = sheet.querySelector("[aria-pressed=true]")?.dataset.key;
  choose(sheet, keys[keys.indexOf(current) + 1]);
  tip.hidden = true;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    clear(document);
    tip.hidden = true;
  }
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const position = buttons.indexOf(event.target);
  if (step && position >= 0 && !event.altKey && !event.metaKey) {
    event.preventDefault();
    buttons[position + step]?.focus();
  }
});

document.addEventListener("mouseover", (event) => showTip(event.target));
document.addEventListener("focusin", (event) => showTip(event.target));
document.addEventListener("scroll", () => tip.hidden || showTip(document.activeElement));

if (window.frameElement) {
  const fit = () => (frameElement.style.height = `${Math.min(document.body.offsetHeight + 2, 720)}px`);
  new ResizeObserver(fit).observe(document.body);
}
