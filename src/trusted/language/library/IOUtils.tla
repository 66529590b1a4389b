---- MODULE IOUtils ----
\* Files, environment variables, and numbers as text.
\* The bodies before atoi are placeholders: in a model, tlacert does what the comment says.
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE SequencesExt

\* A record of the variables that --env names. The certificate stores them.
IOEnv == CHOOSE variables \in [STRING -> STRING] : TRUE

\* Reads a file in the format "TXT": its text is in stdout, or exitValue is 1 if it is missing.
Deserialize(file, settings) == CHOOSE outcome : TRUE

\* Writes a file in the format "TXT" or "NDJSON". It appears when the search ends.
Serialize(content, file, settings) ==
    CHOOSE outcome \in [exitValue : Int, stdout : STRING, stderr : STRING] : TRUE

\* These two are refused: tlacert does not read or write TLC's binary files.
IODeserialize(file, zipped) == CHOOSE content : TRUE
IOSerialize(content, file, zipped) == TRUE

\* These four are refused: tlacert never runs a program.
IOExec(words) == CHOOSE outcome \in [exitValue : Int, stdout : STRING, stderr : STRING] : TRUE

IOEnvExec(variables, words) ==
    CHOOSE outcome \in [exitValue : Int, stdout : STRING, stderr : STRING] : TRUE

IOExecTemplate(patterns, fillers) ==
    CHOOSE outcome \in [exitValue : Int, stdout : STRING, stderr : STRING] : TRUE

IOEnvExecTemplate(variables, patterns, fillers) ==
    CHOOSE outcome \in [exitValue : Int, stdout : STRING, stderr : STRING] : TRUE

\* The integer that a decimal numeral stands for. A model parses the text.
atoi(numeral) == CHOOSE number \in Int : ToString(number) = numeral

\* The numeral of a natural number, with zeros in front if it has fewer than size digits.
zeroPadN(number, size) ==
    LET numeral == ToString(number)
        missing == size - Len(numeral)
        filler == [k \in 1 .. missing |-> "0"]
    IN  FoldLeft(LAMBDA text, digit : text \o digit, "", filler) \o numeral
====
