from importlib.util import find_spec

if not find_spec("av"):
    collect_ignore = ["test_commands.py", "test_decoding.py", "test_encoding.py"]
