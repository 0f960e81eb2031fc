"""The network, drawn and edited."""
