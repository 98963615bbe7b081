"""The page on which a person decides about an audit's suspects."""
