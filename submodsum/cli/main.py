"""The `submodsum` command: finds the subcommands, and turns errors into short messages."""

import atexit
import gc
import importlib
import io
import logging
import pkgutil
import signal
import sys
import threading
import warnings
from typing import Any

import click

from submodsum import __version__
from submodsum.cli import commands
from submodsum.errors import SubmodsumError, SubmodsumWarning


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(m.name.replace("_", "-") for m in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}").command

    def invoke(self, ctx: click.Context) -> Any:
        warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")  # dropped after Ctrl-C
        with warnings.catch_warnings():
            warnings.simplefilter("always", SubmodsumWarning)
            warnings.showwarning = lambda text, *_, **__: click.echo(f"Warning: {text}", err=True)
            try:
                return super().invoke(ctx)
            except SubmodsumError as error:
                raise click.ClickException(str(error)) from error
            except BrokenPipeError:
                raise  # click ends quietly, as `| head` expects
            except OSError as error:
                place = f"{error.filename}: " if error.filename else ""
                raise click.ClickException(f"{place}{error.strerror or error}.") from error
            except MemoryError as error:
                raise click.ClickException("Out of memory. Try a smaller input.") from error


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="submodsum")
def main() -> None:
    """Generate, evaluate and learn from video summaries."""
    # Imports make most of a short run's objects. Looking for garbage among them is wasted time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the terminal cannot show is no fault
        sys.stdout.reconfigure(errors="backslashreplace")
    if threading.current_thread() is threading.main_thread():
        # A job scheduler's request to stop is taken as Ctrl-C, which clears scratch files away.
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)
        click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, before))
    log = logging.getLogger("submodsum")
    log.setLevel(logging.INFO)
    log.handlers = [_Notices()]
