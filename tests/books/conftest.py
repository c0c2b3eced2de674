from tests.reader.conftest import reader

__all__ = ["reader"]
