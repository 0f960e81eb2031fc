"""What the window may use of the risk model."""

from algorithms.causal.risk.assessment import Assessment
from algorithms.causal.risk.frames import root_frame
from algorithms.causal.risk.node_tables import table_frame

__all__ = ["Assessment", "root_frame", "table_frame"]
