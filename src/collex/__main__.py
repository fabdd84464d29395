"""The program's entry. It imports next to nothing, so that Ctrl-C is handled from the start."""

import signal
import sys


def main() -> None:
    """Run the command line, and exit with its code."""
    interruptions = []

    def interrupt(number: int, frame: object) -> None:
        interruptions.append(number)
        raise KeyboardInterrupt

    # Being terminated cleans up just as Ctrl-C does.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    try:
        from collex.cli import prepare_process, run

        prepare_process()
        code = run(sys.argv[1:])
    except BaseException:
        if not interruptions:  # a library that is interrupted as it loads may raise anything
            raise
        print("Interrupted. No output was left half-written.", file=sys.stderr)
        code = 130
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(code)


if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # `python -m` puts the current folder there, whose files are no code of ours
    main()
