"""Looking ahead over the visible cards of Spider, Scorpion and Wasp, in compiled code."""
