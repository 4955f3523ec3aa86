// One document's incidents in order of time, by their dates and the links between them.

const FIRST_STEPS = 10;
const STORY_PARTICIPANTS = 2;

// For a row without a date: what the dates of linked incidents say. `nameOf` writes a date.
function boundsName({ notBefore, notAfter }, nameOf) {
  if (notBefore && notAfter) return [...new Set([notBefore, notAfter])].map(nameOf).join(" to ");
  return notBefore ? `${nameOf(notBefore)} or later` : notAfter && `${nameOf(notAfter)} or earlier`;
}

const whenName = (row) => (row.date ? periodName(row.date) : boundsName(row, periodName));

// The trigger is left out where the type's name says as much.
const ownWord = ({ type, quote: [, word] }) => !type.name.toLowerCase().includes(word.toLowerCase()) && word;
const rowName = (row) => (ownWord(row) ? `${row.type.name} (${ownWord(row)})` : row.type.name);

// Each of `links` is a row, and whether the link to it is weak.
function linkedRows(words, links) {
  const looks = (weak) => (weak ? { className: "weak", title: "A weak guess" } : {});
  const names = links.flatMap(([row, weak], i) => [i && "; ", make("a", { href: row.address, ...looks(weak) }, rowName(row))]);
  return links.length && make("span", { className: "linked" }, make("small", {}, `${words} `.replaceAll(" ", "\u00a0")), ...names, " ");
}

function storyStep(row, previous) {
  const names = [...new Set(row.participants.map(([, text]) => text))].slice(0, STORY_PARTICIPANTS);
  const repeated = previous && whenName(row) === whenName(previous);
  return make(
    "li",
    { className: `${row.looks} ${row.date ? "dated" : ""}` },
    make("span", { className: "when" }, !repeated && (whenName(row) ?? "No date")),
    make(
      "span",
      { className: "what" },
      make("a", { href: row.address, className: "type" }, rowName(row)),
      row.status && row.status !== "actual" && make("em", {}, ` ${row.statusName.toLowerCase()}`),
      make("bdi", {}, ` ${names.join(", ")} `),
      linkedRows("caused by", row.causes),
      linkedRows("after", row.earlier),
    ),
  );
}

function drawStory(root, rows) {
  const placed = rows.filter((row) => row.order !== null).sort((a, b) => a.order - b.order);
  const list = make("ol", { className: "story" });
  const extend = (end) => {
    for (let i = list.children.length; i < end; i++) list.append(storyStep(placed[i], placed[i - 1]));
  };
  const onclick = ({ target }) => {
    extend(placed.length);
    list.children[FIRST_STEPS].querySelector("a").focus({ preventScroll: true });
    target.remove();
  };
  const isLong = placed.length > FIRST_STEPS + 3;
  extend(isLong ? FIRST_STEPS : placed.length);
  root.replaceChildren(list);
  if (isLong) root.append(make("button", { className: "rest", onclick }, `Show all ${placed.length.toLocaleString("en")}`));
}

// Where a page has several documents, each article opens its own.
function offerStories(rows) {
  const open = ({ target }) => {
    if (!target.matches(".stories[open]")) return;
    const id = target.closest("article").id;
    drawStory(target.lastChild, rows.filter((row) => `doc-${row.doc}` === id));
  };
  document.addEventListener("toggle", open, true);
}
