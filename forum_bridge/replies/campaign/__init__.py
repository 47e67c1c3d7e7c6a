"""The words for what is kept between battles."""
