"""What a reader sees on a page."""

from spacy_arglink import Event

#: All that a reader without colours could tell apart.
_SHAPE = """node => {
    const style = getComputedStyle(node);
    return [style.textDecorationLine, style.fontStyle, style.fontWeight, style.outlineStyle,
            style.borderTopStyle].join();
}"""


def with_events(blank, *fields):
    """A Doc with one sentence for each event."""
    doc = blank("It burnt. " * len(fields))
    doc._.events = [
        Event(trigger=doc[3 * i + 1 : 3 * i + 2], **{"type": "burn", **own})
        for i, own in enumerate(fields)
    ]
    return doc


def word(root, text):
    return root.locator(".sentence").get_by_text(text, exact=True)


def lit(root):
    """The lit text, and the names above it."""
    text = "".join(root.locator("[data-in].lit").all_text_contents())
    return text, root.locator(".role:visible").all_text_contents()


def column(page, name):
    return page.locator(f"td.{name}" + (" a" if name == "type" else "")).all_text_contents()


def details(page):
    return " ".join(page.locator("#panel:visible").inner_text().split())


def shapes(nodes):
    return [node.evaluate(_SHAPE) for node in nodes.all()]


def in_sight(node):
    """Whether it is on the screen with nothing over it."""
    return node.evaluate("""node => {
        const box = node.getClientRects()[0];
        const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
        return node.contains(document.elementFromPoint(x, y));
    }""")


def middle(node):
    box = node.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
