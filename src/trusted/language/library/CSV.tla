---- MODULE CSV ----
\* Text files with a row on each line. What is written appears when the search ends.
\* The bodies are placeholders: in a model, tlacert does what the comment says.
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers

\* A sequence with a record of strings for each line, keyed by fields. Quotes mean nothing.
CSVRead(fields, separator, path) == TRUE

\* The number of lines, which is 0 for a missing file.
CSVRecords(path) == CHOOSE lines : lines \in Nat

\* Adds a line: the pattern, with the items in place of %1$s, %2$s and so on.
CSVWrite(pattern, items, path) == TRUE

\* Adds a line of the row's values, after a line of its field names if withNames is TRUE.
CSVWriteRecord(row, separator, withNames, path) == TRUE
====
