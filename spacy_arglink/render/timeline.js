// The timeline, on which a row stands at `near`. A period is the start of an ISO date: "2021-03" is a month, and "202" a decade.

const DAY = 10;
const MONTH = 7;
const YEAR = 4;
const PERIOD_LENGTHS = [DAY, MONTH, YEAR, 3, 2, 1];
const MOST_NAMED = 8; // more incidents than this are counted in bars
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

const startOf = (period) => Date.parse(period + "0000-01-01".slice(period.length));

function endOf(period) {
  const date = new Date(startOf(period));
  if (period.length === DAY) return date.setUTCDate(date.getUTCDate() + 1);
  if (period.length === MONTH) return date.setUTCMonth(date.getUTCMonth() + 1);
  return date.setUTCFullYear(date.getUTCFullYear() + 10 ** (YEAR - period.length));
}

function periodName(period) {
  if (period.length === 3) return `${period}0s`;
  if (period.length < YEAR) return `${period.padEnd(YEAR, "0")}–${period.padEnd(YEAR, "9")}`;
  const [year, month, day] = period.split("-");
  return [Number(day), MONTHS[month - 1], year].filter(Boolean).join(" ");
}

// The shortest periods that cover the dates in at most `most` steps, and no finer than the dates.
function periodsFor(dates, most) {
  const first = Math.min(...dates.map(startOf));
  const end = Math.max(...dates.map(endOf));
  const finest = Math.max(...dates.map((date) => date.length));
  for (const length of PERIOD_LENGTHS.filter((length) => length <= finest)) {
    const periods = [];
    for (let time = first; time < end && periods.length <= most; time = endOf(periods.at(-1))) {
      periods.push(new Date(time).toISOString().slice(0, length));
    }
    if (periods.length <= most) return periods;
  }
}

function groupBy(rows, keyOf) {
  const groups = new Map(rows.map((row) => [keyOf(row), []]));
  for (const row of rows) groups.get(keyOf(row)).push(row);
  return groups;
}

function drawTimeline(root, rows, choosePeriod) {
  root.replaceChildren();
  if (!rows.length) return;
  const width = root.clientWidth;
  const dates = [...new Set(rows.map((row) => row.near))];
  const periods = periodsFor(dates, Math.max(31, width / 12));
  const [first, end] = [startOf(periods[0]), endOf(periods.at(-1))];
  const x = (time) => ((time - first) / (end - first)) * width;
  const extent = (period) => [x(startOf(period)), x(endOf(period))];
  const lanes = make("div", { className: "lanes" });
  const axis = make("div", { className: "axis" });

  if (rows.length <= MOST_NAMED) {
    root.append(lanes, axis);
    const inOrder = rows.toSorted((a, b) => startOf(a.near) - startOf(b.near) || a.doc - b.doc || a.order - b.order);
    const marks = inOrder.map((row) => {
      const text = [make("span", { className: "type" }, row.type.name), ` ${whenName(row)}`];
      const className = `${row.looks} ${row.date ? "" : "placed"}`;
      return [make("a", { href: row.address, className }, ...text), row.near];
    });
    packLanes(lanes, marks, extent, width);
  } else {
    const unit = periods[0].length;
    const groups = groupBy(rows, (row) => row.near.slice(0, unit));
    const filled = periods.filter((period) => groups.has(period));
    const tallest = Math.max(...filled.map((period) => groups.get(period).length));
    const bars = filled.map((period) => bar(period, groups.get(period), tallest, extent(period), choosePeriod));
    root.append(make("div", { className: "bars" }, ...bars), axis, lanes);
    // A date that is vaguer than the bars lies along its whole month or year.
    const marks = [...groups.keys()].filter((date) => date.length < unit).sort().map((date) => {
      const { dated, placed } = counts(groups.get(date));
      const name = periodName(date);
      const text = [dated && `${dated} sometime in ${name}`, placed && `${placed} linked to ${name}`].filter(Boolean).join(", ");
      return [make("button", { onclick: () => choosePeriod(date) }, text), date];
    });
    packLanes(lanes, marks, extent, width);
  }
  drawTicks(axis, periods, extent, width);
}

function counts(rows) {
  const dated = rows.filter((row) => row.date);
  return { dated: dated.length, sure: dated.filter((row) => !row.looks).length, placed: rows.length - dated.length };
}

function bar(period, rows, tallest, [left, right], choosePeriod) {
  const { dated, sure, placed } = counts(rows);
  const more = placed ? `, and ${placed.toLocaleString("en")} placed by links` : "";
  const title = `${periodName(period)}: ${dated.toLocaleString("en")}${more}`;
  const node = make("button", { title, ariaLabel: title, onclick: () => choosePeriod(period) });
  Object.assign(node.style, { left: `${left}px`, width: `${right - left}px` });
  if (right - left >= 7 * String(rows.length).length) node.append(make("small", {}, `${rows.length}`));
  for (const [className, count] of [["placed", placed], ["unsure", dated - sure], ["sure", sure]]) {
    const height = `${Math.max(3, (48 * count) / tallest)}px`;
    if (count) node.appendChild(make("span", { className })).style.height = height;
  }
  return node;
}

// Each mark has a dot for a day, or a line along a longer period, in the first lane with room.
function packLanes(root, marks, extent, width) {
  const LANE = 32;
  const DOT = 9;
  root.append(...marks.map(([node]) => node));
  const textWidths = marks.map(([node]) => node.offsetWidth + 1);
  const ends = [];
  marks.forEach(([node, date], i) => {
    const [from, to] = extent(date);
    const middle = (from + to) / 2;
    const length = date.length === DAY ? DOT : Math.max(DOT, to - from - 2);
    const size = Math.min(width, Math.max(textWidths[i], length));
    const left = Math.max(0, Math.min(middle - size / 2, width - size));
    let lane = ends.findIndex((end) => end <= left);
    if (lane < 0) lane = ends.length;
    ends[lane] = left + size + (textWidths[i] > length ? 10 : 0);
    Object.assign(node.style, { left: `${left}px`, width: `${size}px`, bottom: `${lane * LANE}px` });
    const line = node.appendChild(make("i", {}));
    const start = Math.max(0, Math.min(middle - length / 2 - left, size - length));
    Object.assign(line.style, { left: `${start}px`, width: `${length}px` });
  });
  root.style.height = `${ends.length * LANE}px`;
}

function drawTicks(axis, periods, extent, width) {
  const room = 8 * periodName(periods.at(-1)).length + 24;
  const needed = (room * periods.length) / width;
  const steps = periods[0].length === MONTH ? [1, 2, 3, 6, 12] : [1, 2, 5, 10, 20];
  const step = steps.find((step) => step >= needed) ?? Math.ceil(needed);
  periods.forEach((period, i) => {
    if ((period.length === YEAR && periods.length > step ? Number(period) : i) % step) return;
    const [from, to] = extent(period);
    const name = axis.appendChild(make("span", {}, periodName(period)));
    const left = Math.max(0, Math.min((from + to - name.offsetWidth) / 2, width - name.offsetWidth));
    name.style.left = `${left}px`;
    axis.appendChild(make("i", {})).style.left = `${(from + to) / 2}px`;
  });
}
