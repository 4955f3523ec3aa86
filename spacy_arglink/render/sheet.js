// Choosing a label in the text, the panel of its details, and tooltips.

const tip = byId("tip");
const panel = byId("panel");
let chosen = null; // the label that the panel describes
let tipOwner = null;
let cues = []; // for each row of the panel: its cue, and the piece of text that it quotes

const sheetOf = (node) => node.closest(".sheet");
const labelOf = (sheet, key) => sheet.querySelector(`[data-key="${key}"]`);
const rolesOf = (label) => all(sheetOf(label), `.role[data-of="${label.dataset.key}"]`);
const linksOf = (label) => all(sheetOf(label), `.role[data-of="i${label.dataset.incident}"]`);
const triggerOf = (label) => all(sheetOf(label), `[data-trigger~="${label.dataset.key}"]`);
const piecesOf = (role) => all(sheetOf(role), `[data-in~="${role.dataset.n}"]`);
const textOf = (role) => role.dataset.text ?? piecesOf(role).map((p) => p.textContent).join("");
const scoredRole = ({ dataset }) => [dataset.name, dataset.score].filter(Boolean).join(" ");

function mentionsOf(label) {
  const { incident } = label.dataset;
  return incident ? all(sheetOf(label), `[data-incident="${incident}"]`) : [label];
}

function unlight(root) {
  for (const node of all(root, ".lit, .chosen, .mention, .far-end")) {
    node.classList.remove("lit", "chosen", "mention", "far-end");
  }
  for (const node of all(root, "[aria-pressed=true]")) node.ariaPressed = "false";
}

function clearChoice(root = chosen?.closest("article")) {
  if (panel.contains(document.activeElement)) chosen.focus({ preventScroll: true });
  if (root) unlight(root);
  if (chosen) panel.hidePopover();
  byId("shortcuts")?.classList.remove("high");
  chosen = null;
  tip.hidden = true;
}

// `pointed` is what the reader clicked, which the panel must not cover.
function choose(label, pointed = label) {
  const sheet = sheetOf(label);
  // Gold and predicted stand in one article, and each keeps its choice.
  clearChoice(label.closest("article").contains(chosen) ? sheet : undefined);
  chosen = label;
  label.ariaPressed = "true";
  for (const piece of mentionsOf(label).flatMap(triggerOf)) piece.classList.add("mention");
  for (const piece of triggerOf(label)) piece.classList.add("chosen");
  for (const node of all(sheet, `[data-of="${label.dataset.key}"]`)) node.classList.add("lit");
  for (const piece of rolesOf(label).flatMap(piecesOf)) piece.classList.add("lit");
  for (const link of linksOf(label)) link.classList.add("lit");
  for (const piece of linksOf(label).flatMap(piecesOf)) piece.classList.add("far-end");
  placeRoles(label);
  showPanel(label, pointed);
}

function showMention(label) {
  const target = triggerOf(label)[0] ?? label;
  bringUp(target, 0.3);
  choose(label, target);
  label.focus({ preventScroll: true });
  tip.hidden = true;
}

// Names float between the lines, so choosing moves no text. Neighbours make room for each other.
function placeRoles(label) {
  const frame = sheetOf(label).getBoundingClientRect();
  const lines = new Map();
  for (const role of [...rolesOf(label), ...linksOf(label)]) {
    role.textContent = role.dataset.name;
    const box = piecesOf(role)[0]?.getClientRects()[0];
    if (!box) continue;
    const top = Math.round(box.top - frame.top);
    const line = [...lines.keys()].find((other) => Math.abs(other - top) < 6) ?? top;
    lines.set(line, [...(lines.get(line) ?? []), { role, left: box.left - frame.left }]);
  }
  for (const [top, names] of lines) {
    names.sort((a, b) => a.left - b.left);
    let edge = 0;
    for (const name of names) {
      name.left = Math.max(name.left, edge);
      edge = name.left + name.role.offsetWidth + 2;
    }
    edge = frame.width;
    for (const { role, left } of names.reverse()) {
      edge = Math.max(0, Math.min(left, edge - role.offsetWidth - 2));
      Object.assign(role.style, { top: `${top}px`, left: `${edge}px` });
    }
  }
}

function showPanel(label, pointed) {
  const [title, ...lines] = label.dataset.tip.split("\n");
  const article = label.closest("article");
  if (article.parentNode.children.length > 1) lines.push(`in ${article.querySelector("h2 a").textContent}`);
  const weak = label.matches(".weak") && make("em", {}, " weak guess");
  const close = make("button", { ariaLabel: "Close", onclick: () => clearChoice() }, "×");
  cues = [];
  panel.replaceChildren(
    make("header", {}, make("strong", {}, title, weak), close),
    make("p", {}, lines.join("\n")),
    ...rolesOf(label).map(panelRow),
    ...linkRows(label, "source", "What led to it"),
    ...linkRows(label, "target", "What followed"),
    stepper(label),
  );
  label.after(panel); // so that Tab leads from the label into it
  panel.showPopover();
  keepClearOf(pointed);
}

// The panel stands at the bottom of the screen, unless it would cover the node there.
function keepClearOf(node) {
  panel.className = "";
  const covers = overlaps(node.getBoundingClientRect(), panel.getBoundingClientRect());
  panel.className = covers ? "high" : "";
  byId("shortcuts")?.classList.toggle("high", !covers);
  updateCues();
}

function linkRows(label, end, heading) {
  const rows = linksOf(label).filter((link) => link.dataset.end === end).map(panelRow);
  return rows.length ? [make("h3", {}, heading), ...rows] : [];
}

function panelRow(role) {
  const [piece] = piecesOf(role);
  if (!piece) return "";
  const { name, score, note, to } = role.dataset;
  const cue = make("span", { className: "cue" });
  cues.push([cue, piece]);
  const onclick = () => {
    if (to) return showMention(labelOf(sheetOf(role), to));
    bringUp(piece, 0.3);
    keepClearOf(piece);
  };
  return make(
    "button",
    { className: to ? "row link" : "row", onclick },
    make("span", { className: "name" }, name),
    make("span", {}, make("span", { className: "quote" }, textOf(role)), note && make("small", {}, note), cue),
    make("span", { className: role.matches(".weak") ? "score weak" : "score" }, score),
  );
}

function stepper(label) {
  const mentions = mentionsOf(label);
  if (mentions.length < 2) return "";
  const position = mentions.indexOf(label);
  const step = (by, ariaLabel, sign) => {
    const onclick = () => {
      showMention(mentions.at((position + by) % mentions.length));
      panel.querySelector(`[aria-label="${ariaLabel}"]`).focus({ preventScroll: true });
    };
    return make("button", { ariaLabel, onclick }, sign);
  };
  const text = `Mention ${position + 1} of ${mentions.length}`;
  return make("footer", {}, step(-1, "Previous mention", "‹"), text, step(1, "Next mention", "›"));
}

const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function updateCues() {
  if (!chosen) return;
  const cover = panel.getBoundingClientRect();
  for (const [cue, piece] of cues) {
    const box = piece.getClientRects()[0];
    const unseen = box.top < 0 || box.bottom > innerHeight || overlaps(box, cover);
    const text = !unseen ? "" : box.top < innerHeight / 2 ? "↑ above" : "↓ below";
    if (cue.textContent !== text) cue.textContent = text;
  }
}

function tipText(node) {
  const sheet = sheetOf(node);
  const { key, trigger, in: numbers } = node.dataset;
  if (key || trigger) {
    const labels = (key ?? trigger).split(" ").map((key) => labelOf(sheet, key));
    const roles = (label) => (label.matches(".between > *") ? [] : rolesOf(label));
    const lines = (label) => roles(label).map((role) => `${scoredRole(role)}: ${textOf(role)}`);
    return labels.map((label) => [label.dataset.tip, ...lines(label)].join("\n")).join("\n\n");
  }
  const owner = (role) => labelOf(sheet, role.dataset.of);
  const roles = numbers.split(" ").map((n) => sheet.querySelector(`[data-n="${n}"]`));
  // A span may be an argument of several events. If one of them is chosen, only its score shows.
  const lit = roles.filter((role) => role.matches(".lit") && owner(role)?.matches(".event, .roles"));
  const shown = lit.length ? lit : roles.filter((role) => owner(role)?.matches(".event"));
  return shown.map((role) => `${scoredRole(role)}, of “${owner(role).dataset.word}”`).join("\n");
}

function showTip(target) {
  tipOwner = target.closest?.("[data-key], [data-trigger], [data-in]");
  const described = tipOwner === chosen || tipOwner?.matches(".chosen");
  tip.textContent = tipOwner && !described ? tipText(tipOwner) : "";
  tip.hidden = !tip.textContent;
  if (tip.hidden) return;
  tip.style.left = "0";
  const box = tipOwner.getBoundingClientRect();
  const room = document.documentElement.clientWidth - tip.offsetWidth - 4;
  const below = box.bottom + 4;
  const top = below + tip.offsetHeight > innerHeight ? box.top - tip.offsetHeight - 4 : below;
  tip.style.left = `${Math.max(0, Math.min(box.left, room))}px`;
  tip.style.top = `${Math.max(0, top)}px`;
  tip.hidden = box.bottom < 0 || box.top > innerHeight;
}

document.addEventListener("click", (event) => {
  const node = event.target.closest("[data-key], [data-trigger]");
  if (!node) return;
  // Results that share a trigger take turns, and after the last none is chosen.
  const sheet = sheetOf(node);
  const keys = (node.dataset.key ?? node.dataset.trigger).split(" ");
  const next = keys[keys.indexOf(sheet.querySelector("[aria-pressed=true]")?.dataset.key) + 1];
  if (next) choose(labelOf(sheet, next), node);
  else if (sheet.contains(chosen)) clearChoice();
  else unlight(sheet);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") clearChoice();
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && event.target.matches("[data-key]") && !event.altKey && !event.metaKey) {
    event.preventDefault();
    const labels = all(document, "[data-key]");
    labels[labels.indexOf(event.target) + step]?.focus();
  }
});

document.addEventListener("mouseover", (event) => showTip(event.target));
document.addEventListener("focusin", (event) => {
  if (event.target.matches(":focus-visible")) showTip(event.target);
});
document.addEventListener("scroll", () => {
  // Moving the focus may scroll the page, and then the tooltip goes along with its label.
  if (!tip.hidden && tipOwner.matches(":focus-visible")) showTip(tipOwner);
  else tip.hidden = true;
  updateCues();
});
addEventListener("resize", () => {
  for (const label of all(document, "[data-key][aria-pressed=true]")) placeRoles(label);
  updateCues();
});
