import pytest

from symbounds.tex.read import read_document


@pytest.fixture
def read(tmp_path):
    """Reads a main file beside others, which are given by name."""

    def read(main, others=None):
        for name, content in {"main.tex": main, **(others or {})}.items():
            file = tmp_path / "paper" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_document(tmp_path / "paper" / "main.tex")

    return read


@pytest.fixture
def links(read):
    """The links of a document without spaces, between semicolons. One that is unread is a question mark."""

    def links(main, others=None):
        found = read(main, others).links
        texts = ["?" if link.unread else link.left.text + link.relation + link.right.text for link in found]
        return "; ".join(text.replace(" ", "") for text in texts)

    return links
