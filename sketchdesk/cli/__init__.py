"""The command line: one module for each command. Each imports its machinery only when run, so help is instant."""
