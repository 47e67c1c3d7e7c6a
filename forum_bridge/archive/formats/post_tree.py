"""A post's cleaned HTML as a tree, from which it is written as XHTML or as Markdown."""

from dataclasses import dataclass, field

from forum_bridge.archive.clean import BLOCKS, VOID, tokens

MAX_DEPTH = 60  # deeper tags are dropped and their text kept, since XML readers limit depth


@dataclass(slots=True)
class Node:
    tag: str  # empty for text
    attributes: dict[str, str] = field(default_factory=dict)
    text: str = ""
    children: list["Node"] = field(default_factory=list)
    holds_block: bool = False

    @property
    def block(self) -> bool:
        """Whether it is a block, or holds one."""
        return self.holds_block or self.tag in BLOCKS

    def parts(self) -> list["Node"]:
        """Its children, without the white space between them."""
        return [child for child in self.children if child.tag or child.text.strip()]


def tree(html: str) -> Node:
    path, dropped = [Node("div")], 0
    for tag, closes, attributes, text in tokens(html):
        has_end = bool(tag) and tag not in VOID
        if has_end and (dropped or (not closes and len(path) > MAX_DEPTH)):
            dropped += -1 if closes else 1
            path[-1].children.append(Node("", text=" " if tag in BLOCKS else ""))
        elif closes:
            node = path.pop()
            path[-1].holds_block |= node.holds_block
        else:
            path[-1].children.append(node := Node(tag, attributes, text))
            path[-1].holds_block |= tag in BLOCKS
            if has_end:
                path.append(node)
    return path[0]
