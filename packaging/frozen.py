"""The frozen application's entry point."""

from multiprocessing import freeze_support

from sketchdesk.__main__ import main

if __name__ == "__main__":
    freeze_support()  # training on a GPU makes its pages in other processes
    main()
