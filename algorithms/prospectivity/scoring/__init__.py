"""The models fitted to the whole area: their maps, and why they score as they do."""
