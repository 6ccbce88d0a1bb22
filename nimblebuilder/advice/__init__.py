"""What a player could do next: options and what they would change, comparisons, and choosing for them."""
