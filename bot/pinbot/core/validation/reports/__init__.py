"""The formats that `results` can name."""

from pinbot.core.validation.reports.bazel import Bazel
from pinbot.core.validation.reports.format import ReportFormat
from pinbot.core.validation.reports.junit import JUnit

FORMATS: dict[str, ReportFormat] = {
    "junit": JUnit(),
    "bazel": Bazel(),
}
