"""The methods that find terms, keywords and collocations. Each runs on either engine."""
