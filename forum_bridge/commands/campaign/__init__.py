"""The rows for what is kept between battles: counters, Hx, improvements and sessions."""
