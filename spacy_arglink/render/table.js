// The table of incidents. Only the rows on show are made, so their number costs little.

const FIRST_ROWS = 20;
const MORE_ROWS = 100;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function readRows({ rows, types, documents, statuses }) {
  const read = rows.map((fields) => {
    const [doc, event, type, status, date, score, weak, mentions, participants, quote, ...more] = fields;
    const [attributes, place, sources] = more;
    const [order, notBefore, notAfter] = place ?? [null, null, null];
    return {
      doc,
      address: `#doc-${doc}-e${event}`,
      document: documents[doc - 1],
      type: types[type],
      status,
      statusName: statuses[status],
      date,
      score,
      weak,
      looks: [status !== "actual" && status, weak && "weak"].filter(Boolean).join(" "),
      mentions,
      participants: [...participants, ...attributes],
      quote,
      order,
      notBefore,
      notAfter,
      // Where it stands on the axis: without a date, at the more precise of its bounds.
      near: date ?? ((notAfter ?? "").length > (notBefore ?? "").length ? notAfter : notBefore),
      sources,
    };
  });
  for (const row of read) {
    const linked = (kind) => row.sources.filter((source) => source[1] === kind).map(([i, , weak]) => [read[i], weak]);
    Object.assign(row, { causes: linked("cause"), earlier: linked("before") });
  }
  return read;
}

function searchText(row) {
  const { type, participants } = row;
  const parts = [type.name, type.code, type.familyName, row.status, row.statusName, row.date];
  parts.push(row.document, row.quote.join(""), ...participants.flatMap(([role, text]) => [role, text]));
  parts.push(...row.causes.map(([cause]) => `caused by ${rowName(cause)}`));
  return folded(parts.join(" "));
}

const SORT_KEYS = {
  type: (row) => row.type.name,
  status: (row) => row.statusName,
  date: (row) => {
    const date = row.date ?? row.notBefore ?? row.notAfter;
    return date && [date, ...[row.doc, row.order].map((n) => `${n}`.padStart(9, "0"))].join(" ");
  },
  participants: (row) => row.participants[0]?.[1],
  document: (row) => row.doc,
  mentions: (row) => row.mentions,
  score: (row) => row.score && Number(row.score),
};

function roleWithParticipants([role, participants]) {
  const names = participants.flatMap(([, text, weak], i) => [
    i && "; ",
    make("bdi", weak ? { className: "weak", title: "A weak guess" } : {}, text),
  ]);
  return make("span", { className: "participant" }, make("small", {}, `${role}\u00a0`), ...names, " ");
}

const PLACED = "No date of its own: placed by its links";
const unbroken = (date) => date.replaceAll("-", "-\u2060");

const CELLS = {
  type: (row) => [make("a", { href: row.address }, row.type.name), make("code", {}, row.type.code)],
  status: (row) => [row.status && make("span", { className: `status ${row.status}` }, row.statusName)],
  date: (row) => [row.date ?? (row.near && make("em", { title: PLACED }, boundsName(row, unbroken)))],
  participants: ({ participants, causes, quote: [before, trigger, after] }) => [
    ...[...groupBy(participants, ([role]) => role)].map(roleWithParticipants),
    linkedRows("Caused by", causes),
    make("p", { dir: "auto" }, before, make("strong", {}, trigger), after),
  ],
  document: (row) => [row.document],
  mentions: (row) => [`${row.mentions}`],
  score: (row) => [row.score, row.weak && make("em", {}, " weak")],
};

function sorted(rows, column, sign) {
  const { compare } = new Intl.Collator("en");
  const keyed = rows.map((row) => [SORT_KEYS[column](row) ?? null, row]);
  // Rows without a value come last in both directions.
  keyed.sort(([a], [b]) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "string" ? compare(a, b) : a - b);
  });
  return keyed.map(([, row]) => row);
}

function startTable(section) {
  const data = JSON.parse(byId("rows").textContent);
  const everyRow = readRows(data);
  const headers = all(section, "th");
  const body = section.querySelector("tbody");
  const timeline = byId("timeline");
  const isStory = data.documents.length === 1 && everyRow.some((row) => row.sources.length);
  let ordered = everyRow;
  let matching = [];
  let period = "";

  function showMore(count) {
    const from = body.rows.length;
    for (const row of matching.slice(from, from + count)) {
      const cells = headers.map(({ className }) => make("td", { className }, ...CELLS[className](row)));
      body.append(make("tr", { className: row.looks }, ...cells));
    }
    const left = matching.length - body.rows.length;
    byId("more").hidden = !left;
    byId("more").textContent = `Show ${Math.min(left, MORE_ROWS)} more`;
  }

  // The button that was pressed goes away, so the focus needs another place.
  function choosePeriod(chosenPeriod) {
    period = chosenPeriod;
    update();
    byId(period ? "period" : "count").focus({ preventScroll: true });
  }

  function draw() {
    if (!timeline) return;
    const shown = matching.filter((row) => (isStory ? row.order !== null : row.near));
    if (isStory) drawStory(timeline, shown);
    else drawTimeline(timeline, shown, choosePeriod);
    const left = matching.length - shown.length;
    const notes = [
      timeline.querySelector(".unsure") && "Hatched: did not happen, possible or weak.",
      shown.some((row) => !row.date) && "Hollow: placed by its links.",
      isStory && "Where dates and links leave the order open, it is that of the text.",
      left && `${left.toLocaleString("en")} without a date${isStory ? " or a link" : ""}.`,
    ];
    byId("caption").textContent = notes.filter(Boolean).join(" ");
  }

  function update() {
    const value = (id) => byId(id)?.value ?? "";
    const words = folded(value("search")).split(/\s+/).filter(Boolean);
    const [type, status, least] = [value("type"), value("status"), Number(value("score"))];
    matching = ordered.filter(
      (row) =>
        (!type || type === `type ${row.type.code}` || type === `family ${row.type.family}`) &&
        (!status || row.status === status) &&
        (row.score === null || Number(row.score) >= least) &&
        (!period || row.near?.startsWith(period)) &&
        words.every((word) => (row.searchText ??= searchText(row)).includes(word)),
    );
    const filtered = words.length || type || status || least || period;
    const total = counted(everyRow.length, data.noun);
    byId("count").textContent = filtered ? `${matching.length.toLocaleString("en")} of ${total}` : total;
    byId("clear").hidden = !filtered;
    byId("period").hidden = !period;
    byId("period").textContent = period && `${periodName(period)} ×`;
    byId("nothing").hidden = matching.length > 0;
    if (byId("score")) byId("least").textContent = least.toFixed(2);
    body.replaceChildren();
    showMore(FIRST_ROWS);
    draw();
  }

  for (const header of headers) {
    header.firstChild.onclick = () => {
      const largestFirst = ["score", "mentions"].includes(header.className);
      const down = header.ariaSort ? header.ariaSort === "ascending" : largestFirst;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = down ? "descending" : "ascending";
      ordered = sorted(everyRow, header.className, down ? -1 : 1);
      update();
    };
  }
  const form = section.querySelector("form");
  form.oninput = update;
  form.onsubmit = (event) => event.preventDefault();
  byId("clear").onclick = () => {
    form.reset();
    choosePeriod("");
  };
  byId("period").onclick = () => choosePeriod("");
  byId("more").onclick = () => {
    const from = body.rows.length;
    showMore(MORE_ROWS);
    body.rows[from].querySelector("a").focus({ preventScroll: true });
  };
  body.onclick = (event) => {
    if (event.target.closest("a") || !getSelection().isCollapsed) return;
    event.target.closest("tr")?.querySelector("a").click();
  };
  update();
  offerStories(everyRow);
  let drawnWidth = section.clientWidth;
  new ResizeObserver(() => {
    if (drawnWidth !== section.clientWidth) requestAnimationFrame(draw);
    drawnWidth = section.clientWidth;
  }).observe(section);
}

if (byId("rows")) startTable(byId("table"));
