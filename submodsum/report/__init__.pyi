from .content import Report as Report
from .page import report_html as report_html
from .page import write_report as write_report
from .plots import plot_accumulation as plot_accumulation
from .plots import plot_agreement as plot_agreement
from .plots import plot_front as plot_front
from .plots import plot_measures as plot_measures
from .plots import plot_timeline as plot_timeline
