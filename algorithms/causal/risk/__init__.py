"""An expert's risk model: importance, sensitivity, cut sets, scenarios, barriers and doubt."""
