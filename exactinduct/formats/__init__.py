"""The files that users bring: sequences, chains and problems. Each reader loads on first use."""

lazy from exactinduct.formats.chains import read_chain, write_chain
lazy from exactinduct.formats.problems import read_problem
lazy from exactinduct.formats.sequence_writers import write_sequence
lazy from exactinduct.formats.sequences import read_sequence, read_sequences

__all__ = ["read_chain", "read_problem", "read_sequence", "read_sequences", "write_chain", "write_sequence"]
