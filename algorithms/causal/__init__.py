"""The causal method."""
