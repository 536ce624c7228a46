"""The ``lastseen`` command. Subcommands import their work lazily, so that help returns at once."""

import atexit
import gc

import click

from lastseen._version import __version__
from lastseen.cli.assess import assess
from lastseen.cli.book import book, students
from lastseen.cli.hindcast import hindcast
from lastseen.cli.iucn import iucn
from lastseen.errors import LastSeenError


class _ErrorReportingGroup(click.Group):
    """A group that reports an expected error in one line, without a traceback."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click exits quietly when the other end of standard output is closed
        except LastSeenError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(cause) from None


@click.group(
    cls=_ErrorReportingGroup,
    commands=[assess, book, hindcast, iucn, students],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="lastseen")
def main() -> None:
    """What sightings, and silence, say about a population."""
    # Otherwise the interpreter spends a tenth of a second collecting pandas' objects at exit.
    atexit.register(gc.freeze)
