"""For each assignment, answers that students give: wrong ones, and right ones in other forms."""
