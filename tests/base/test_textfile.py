import pytest

from passdown.base import textfile
from passdown.base.textfile import TextFile

NOTES = {
    "cp1251": "# Грабли\n\n- Сервер падает при старте, если не задана переменная окружения.\n",
    "gbk": "# 踩坑记录\n\n- 缓存没有失效，需要在部署之后手动清理旧的数据。\n",
    "cp1252": "# Notes\n\n- The café’s menu is cached – for a day, which is naïve.\n",
    "utf-16": "# Notes\n\n- 缓存 café\n",
    "utf-8-sig": "# Notes\n\n- 缓存 café\n",
    "utf-8": "- \x1b[31mred\x07\x08 café, a +AOk- b\n",
}


@pytest.mark.parametrize("encoding", NOTES)
def test_a_file_is_read_and_saved_in_its_own_encoding(tmp_path, encoding):
    (path := tmp_path / "note.md").write_bytes(NOTES[encoding].encode(encoding))
    file = TextFile(path)
    assert file.text == NOTES[encoding]
    file.save(file.text * 2)
    assert path.read_bytes() == (NOTES[encoding] * 2).encode(encoding)


def test_plain_ascii_is_added_to_as_utf_8(tmp_path):
    (path := tmp_path / "note.md").write_text("plain\n")
    TextFile(path).save("plain 缓存\n")
    assert path.read_text("utf-8") == "plain 缓存\n"


def test_what_one_installation_parsed_is_not_served_to_the_next(tmp_path, monkeypatch):
    (path := tmp_path / "note.md").write_text("a b")
    assert textfile.parsed(str(path), str) == textfile.parsed(str(path), str.split) == "a b"
    (upgraded := tmp_path / "textfile.py").touch()
    monkeypatch.setattr(textfile, "__file__", str(upgraded))
    assert textfile.parsed(str(path), str.split) == ["a", "b"]
