"""The program: entry point, command line, main window, project file and reports."""
