"""The options that run.py, scaling.py and sweep.py share."""

import argparse
import os

import devices
from analytics import ANALYTICS


def add_device(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--device",
        choices=("cuda", "cpu"),
        default="cuda" if devices.HAS_GPU else "cpu",
        help="default: cuda if CuPy finds a GPU",
    )
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: every core")
    add("--repeats", type=int, default=3, help="warm runs, default 3; 0 times one cold run")


def add_shared(parser: argparse.ArgumentParser) -> None:
    add_device(parser)
    add = parser.add_argument
    add("--analytic", choices=ANALYTICS, action="append", help="run only this; may be repeated")
    add("--samples", type=int, default=256, help="the sources of betweenness; default 256")


def check_device(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    if arguments.threads < 1 or arguments.repeats < 0:
        parser.error("--threads must be above 0, and --repeats at least 0")
    if arguments.device == "cuda" and not devices.HAS_GPU:
        parser.error("CuPy is not installed or finds no GPU; use --device cpu")


def check_shared(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    check_device(parser, arguments)
    if arguments.samples < 2:
        parser.error("--samples must be at least 2")
