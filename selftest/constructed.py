#!/usr/bin/env python3
"""Prints the capture of a constructed device."""

from support import constructed

constructed.main()
