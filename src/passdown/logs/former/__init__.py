"""How version 0.1.0 read notes. Links name the ids that it minted, so its rules never change."""
