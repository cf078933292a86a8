"""Blood Bowl's rules, as far as they decide the odds of a roll."""
