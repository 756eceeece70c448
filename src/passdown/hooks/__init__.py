"""What runs inside an agent's session: `python -I -m passdown.hooks`, with a payload on stdin."""
