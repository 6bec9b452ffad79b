"""Bounds on what pinbot reads. Input past one is refused; docs/promises.md lists them."""

MB = 1_000_000

INI_BYTES = 2 * MB
KEY_LENGTH = 256
INTERPOLATION_DEPTH = 10
VALUE_LENGTH = 4096
VARIANTS_PER_RECIPE = 1000
IMAGES = 10_000
INHERITANCE_DEPTH = 20
DATA_BYTES = 1 * MB
DATA_DEPTH = 50
DATA_VALUES = 50_000  # in a file, or in what a query makes of it
QUERY_STEPS = 1_000_000
DOCKERFILE_BYTES = 1 * MB
DOCKERFILE_WORK = 5_000_000  # about a character read, as often as it is read

# Past one of these, an image's inputs widen instead.
EXPANSION_LENGTH = 65_536
EXPANSION_DEPTH = 50
IGNORE_RULES_LENGTH = 30_000
SOURCE_SEARCHES = 500

MANIFEST_BYTES = 4 * MB
DOCUMENT_BYTES = 32 * MB
INDEX_DEPTH = 4
INDEX_ENTRIES = 1000
TAG_PAGES = 1000
REDIRECTS = 5

# Past one of these, a program or library counts as damaged.
ELF_TABLE_BYTES = 4 * MB  # its headers, and the names of its libraries and versions
ELF_HELD_BYTES = 80 * MB  # what is held of it at once, compressed

IMAGE_LAYERS = 500
IMAGE_FILES = 2_000_000  # in one layer, and in all together
LAYER_BYTES = 200_000 * MB  # unpacked
LAYER_RATIO = 200  # times its compressed size, beside the spare bytes
LAYER_SPARE_BYTES = 4000 * MB
LAYER_TABLE_BYTES = 500 * MB  # of names, xattrs and compressed records
PATH_LENGTH = 4096
TAR_HEADER_BYTES = 1 * MB
TABLE_CACHE_BYTES = 1000 * MB  # past these two, the oldest tables are deleted
TABLE_CACHE_FILES = 10_000

LOADER_STEPS = 20_000_000  # a step is a need, or a path that is tried for one

REPORT_BYTES = 500 * MB
REPORT_TESTS = 500_000
REPORT_DEPTH = 100
REPORT_TAG_BYTES = 10 * MB  # text between tags is streamed, but a tag is held whole
METRIC_PATTERN_LENGTH = 4096
METRIC_REPEATS = 1000
METRIC_SECONDS = 5  # for one regex on one piece of output
LOG_BYTES = 100 * MB

DOCTOR_SECONDS = 50
COSIGN_SECONDS = 300
HELPER_SECONDS = 60  # for a program that gives a credential; a person may have to unlock a keychain
