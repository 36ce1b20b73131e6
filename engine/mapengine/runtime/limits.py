"""Resource limits. They are far above real use, and reject an oversized file or an unbounded template early."""

MEGABYTE = 1 << 20

# The size of a file that is read into memory whole. JSON Lines files are streamed, and only RECORD_BYTES applies.
FILE_BYTES = 2000 * MEGABYTE
RECORD_BYTES = 256 * MEGABYTE
# The ratio of decompressed to compressed size, for content that exceeds RECORD_BYTES.
COMPRESSION_RATIO = 50
MAPPING_BYTES = MEGABYTE
# The depth of nested arrays and objects.
NESTING_DEPTH = 100
# The longest path segment that common file systems accept.
FILE_NAME_BYTES = 255
# The number of values that YAML aliases or pickle references can add, beyond one for each byte of the file.
REPEATED_VALUES = 1_000_000
# The timeout of one regex operation. It grows by one second for each megabyte of text.
REGEX_SECONDS = 2
# A conversion stops once its rules have had this many regex timeouts in one process.
REGEX_TIMEOUT_COUNT = 10
# The product of the lengths of nested template loops.
TEMPLATE_ITERATIONS = 1_000_000
# The number of characters in a string that a template or a function builds.
TEXT_LENGTH = 64 * MEGABYTE
# The number of columns in a CSV output, which is the most that spreadsheet programs open.
CSV_COLUMNS = 16_384
# The number of errors that are listed individually for one block of JSON Lines.
LINE_ERRORS = 100
# The number of cells in one row of a CSV input.
CSV_ROW_CELLS = 1_000_000
