"""What the user asks for again and again, found by counting and quoted in their own words."""
