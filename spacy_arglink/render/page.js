// Making elements, and the page's addresses: #table, #contents, #doc-3, and #doc-3-e5 for a label.

const byId = (id) => document.getElementById(id);
const all = (root, selector) => [...root.querySelectorAll(selector)];
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// Strings among the children become text, never markup.
function make(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children.filter(Boolean));
  return node;
}

// Unlike scrollIntoView, this leaves a notebook around the page where it is.
function bringUp(node, share = 0) {
  // Articles are laid out only near the screen. Those above would otherwise grow after the jump.
  let article = node.closest("article");
  for (let i = 0; article && i < 3; i++, article = article.previousElementSibling) {
    article.classList.add("visited");
  }
  scrollBy(0, node.getBoundingClientRect().top - Math.max(16, share * innerHeight));
}

// For the table and the contents, the link that was last followed from there.
const lastLinks = new Map();

function visit(address, byHistory = false) {
  const [, id, key] = address.match(/^#(table|contents|doc-\d+)(?:-([\w-]+))?$/) ?? [];
  const place = id && byId(id);
  const label = key && place?.querySelector(`[data-key="${key}"]`);
  if (label) return showMention(label);
  clearChoice();
  if (!place) return;
  if (id === "contents") place.open = true;
  const last = lastLinks.get(place);
  if (last?.isConnected) {
    if (!byHistory) bringUp(last, 0.4);
    last.focus({ preventScroll: true });
  } else {
    bringUp(place);
    place.querySelector("h2 a, summary, h2[tabindex]").focus({ preventScroll: true });
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const address = link.getAttribute("href");
  const origin = link.closest("#table, #contents");
  if (origin) lastLinks.set(origin, link);
  // A notebook's frame has no address of its own: following a link would load the notebook.
  if (location.protocol !== "about:") {
    if (origin) history.replaceState(null, "", `#${origin.id}`);
    if (address !== location.hash) history.pushState(null, "", address);
  }
  visit(address);
});
addEventListener("hashchange", () => visit(location.hash, true));
addEventListener("load", () => {
  if (location.hash) visit(location.hash);
});

if (window.frameElement) {
  const fit = () => {
    frameElement.style.height = `${Math.min(Math.max(document.body.offsetHeight + 2, 360), 720)}px`;
  };
  new ResizeObserver(fit).observe(document.body);
}
