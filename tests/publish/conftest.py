from functools import cache
from html.parser import HTMLParser

import pytest

from narrator.models import open_model
from narrator.table import Table, new_plan


class Node:
    """Just enough of a document to ask what a reader would find in it."""

    def __init__(self, tag, attributes=()):
        self.tag, self.attributes, self.children = tag, dict(attributes), []

    def walk(self):
        for child in self.children:
            if isinstance(child, Node):
                yield child
                yield from child.walk()

    @property
    def classes(self):
        return self.attributes.get("class", "").split()

    @property
    def text(self):
        if self.tag in ("style", "svg"):
            return ""
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def all(self, name):
        """By tag, or by .class."""
        return [node for node in self.walk() if name in (node.tag, *(f".{c}" for c in node.classes))]

    def texts(self, name):
        return [node.text.strip() for node in self.all(name)]


class Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Node("document")]

    def handle_starttag(self, tag, attributes):
        node = Node(tag, attributes)
        self.open[-1].children.append(node)
        if tag not in ("meta", "link", "br"):
            self.open.append(node)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


@pytest.fixture(scope="session")
def parse():
    def parse(html):
        parser = Parser()
        parser.feed(html)
        [document] = parser.open
        return document

    return parse


@pytest.fixture(scope="session")
def played():
    @cache
    def played(game, seed=1):
        with Table.begin(new_plan(game, seed=seed), open_model("mock")) as table:
            table.run()
            return table.transcript()

    return played
